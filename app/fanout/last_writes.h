#pragma once

#include "app/counting/unlogged_writes.h"
#include "app/mysql/join_plan.h"

namespace joinwatch {

LastWrites readLastWrites(Connection &connection, const JoinPlan &plan);

} // namespace joinwatch
