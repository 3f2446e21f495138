#pragma once

#include "app/binlog/open_work.h"
#include "app/binlog/statement.h"
#include "app/mysql/join_plan.h"

namespace joinwatch {

/// Notes what DDL, or DML logged as text, does to the watched tables. Returns whether their schema may have changed.
bool noteStatementEffects(const Statement &statement, const QString &defaultDatabase, const JoinPlan &plan,
                          OpenWork &work);

} // namespace joinwatch
