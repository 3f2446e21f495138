#pragma once

#include "models/import/imported_layout.h"
#include "models/import/sync_config.h"

namespace joinwatch {

class Connection;

// These block, and throw Error. The server is asked only for the definitions of tables and views.

/// A file that the configuration names is looked for from `folder`, and else by its name alone in that folder.
importing::SyncConfig readSyncConfig(const QByteArray &file, const QString &folder);

ImportedLayout importConfig(Connection &connection, const importing::SyncConfig &config, const MysqlSettings &mysql);
/// For "view" or "database.view".
ImportedLayout importView(Connection &connection, const QString &name, const MysqlSettings &mysql);

} // namespace joinwatch
