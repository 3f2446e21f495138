#pragma once

#include "app/mysql/join_plan.h"

namespace joinwatch {

/// Throws Error if the two columns cannot be joined.
Comparing planComparing(Connection &connection, const ColumnSchema &foreignKey, const ColumnSchema &key);
/// Throws Error if the constant or the operator does not suit the column.
PlannedCondition planCondition(Connection &connection, const ColumnSchema &column, const Condition &condition);

/// SQL that turns a value into the type and collation of the comparison.
QByteArray convertedSql(const Comparing &comparing, const QByteArray &value);
/// SQL that gives the same bytes for exactly those values that compare equal.
QByteArray canonicalSql(const Comparing &comparing, const QByteArray &value);

} // namespace joinwatch
