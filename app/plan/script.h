#pragma once

#include "models/plan/change_plan.h"

namespace joinwatch {

/// The paced change as input for the mysql client. Throws Error that says why, if there can be none.
QByteArray scriptOf(const ChangePlan &plan);

} // namespace joinwatch
