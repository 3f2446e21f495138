#pragma once

#include "models/setup/setup_job.h"

namespace joinwatch {

class Connection;

// These throw Error.

/// Those that the account can see, without the server's own.
QStringList listDatabases(Connection &connection);

/// With shards merged, and without views.
SchemaOutline outlineSchema(Connection &connection, const QString &database);

/// By Pipeline::roles. A role that does not fit the schema gets its cause, and does not hide the others' facts.
/// Only this reads any rows: a sample for each join, for the first five seconds.
std::vector<JoinFacts> measureJoins(Connection &connection, const Pipeline &pipeline);

} // namespace joinwatch
