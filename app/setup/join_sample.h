#pragma once

#include "app/mysql/join_plan.h"
#include "models/setup/join_choices.h"

namespace joinwatch {

/// Reads the first and last hundred rows of the table that refers, and looks their values up in the other by index.
/// It has no values if no index serves that, or the server takes over half a second. Throws MysqlError otherwise.
JoinSample sampleJoin(Connection &connection, const JoinPlan &plan, int role);

} // namespace joinwatch
