#pragma once

#include "app/mysql/connection.h"
#include "models/setup/finding.h"

/// Who runs the server decides how a setting is changed: a cloud's accounts have no SUPER, and no option file.
namespace joinwatch::doctor {

enum class Hosting { Unknown, AmazonRds, AmazonAurora, AlibabaRds, AlibabaPolarDb };

Hosting readHosting(Connection &connection, const Login &login);
/// By the server's variables or, failing that, its host name, which a tunnel hides.
Hosting hostingOf(const QString &host, const Connection::Record &variables);

// Each gives the finding its advice and fix.

Finding withVariableFix(Finding finding, Hosting hosting, const ServerVersion &version, const QString &assignment);
Finding withBinlogOnFix(Finding finding, Hosting hosting, quint32 serverId);
/// For binlogs that something other than the server's own expiry removes.
Finding withPurgingFix(Finding finding, Hosting hosting);

} // namespace joinwatch::doctor
