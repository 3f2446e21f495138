#pragma once

#include "app/mysql/join_plan.h"

namespace joinwatch {

// Where two signatures are equal, the server gives the same answers for both, whichever pipelines they are from.

/// For N of a join's keys.
QByteArray signatureOfFanout(const JoinPlan &plan, int role);
/// For the synced rows of a role, and their keys.
QByteArray signatureOfRows(const JoinPlan &plan, int role);

} // namespace joinwatch
