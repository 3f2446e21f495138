#pragma once

#include "app/doctor/hosting.h"
#include "app/login/secrets.h"
#include "app/mysql/server_state.h"
#include "app/search/search_error.h"
#include "models/setup/finding.h"

/// The groups of checks behind runDoctor(). Those that take a connection throw Error when it fails them.
namespace joinwatch::doctor {

using Level = Finding::Level;

constexpr auto setClockCommand = "sudo timedatectl set-ntp true";

/// A server that has accepted the login.
struct CheckedServer
{
    Connection &connection;
    Login login;
    ServerSettings settings;
    Hosting hosting = Hosting::Unknown;
};

/// Explains why a login failed. Call it while that Error is being handled.
Finding explainFailedLogin(const Login &login);
Findings checkConnection(Connection &connection, const Login &login);
Findings checkClock(Connection &connection);

/// The grants and settings that counting needs, from the binlog or else from counters.
Findings checkCounting(const CheckedServer &server, const Pipeline &pipeline);
/// Asks for the binlog as a watch would, and sees how far back it goes.
Findings checkStream(const CheckedServer &server);

Findings checkTables(Connection &connection, const Pipeline &pipeline, const ServerSettings &settings);

Findings checkSearch(const Pipeline &pipeline, Secrets &secrets, bool canReadMysql, const std::stop_token &stop);
Finding explainSearchError(Level level, const SearchError &error, const SearchSettings &search);

/// `key = "value"`, for a pipeline file.
inline QString tomlSetting(const QString &key, QString value)
{
    return QStringLiteral("%1 = \"%2\"").arg(key, value.replace(u'\\', "\\\\").replace(u'"', "\\\""));
}

inline void append(Findings &findings, const Findings &more)
{
    findings.insert(findings.end(), more.begin(), more.end());
}

} // namespace joinwatch::doctor
