#pragma once

#include "app/plan/new_values.h"

namespace joinwatch {

/// SQL for about how many bytes the change of one row takes in the binlog. `newValues` is null for a DELETE.
QByteArray loggedBytesSql(const Target &target, const NewValues *newValues, bool logsWholeRows);

} // namespace joinwatch
