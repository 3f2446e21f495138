#pragma once

#include "app/plan/target.h"

namespace joinwatch {

/// SQL for what an UPDATE would leave in the columns of one table, to be selected in place of running it.
class NewValues
{
public:
    /// With `inOrder`, each assignment sees those before it.
    NewValues(const VettedStatement &statement, const Target &target, bool inOrder);

    /// In the column's own type. For a column that is not assigned to, the column.
    QByteArray valueOf(const QString &column) const;
    /// Whether the row would differ. The server neither writes nor logs one that does not.
    QByteArray changesSql() const;
    /// Differs between two matches of one row that would give it different values.
    QByteArray checksumSql() const;

private:
    QByteArray withEarlierValues(const VettedStatement &statement, const sql::Expression &value) const;
    QByteArray asStored(int position, const sql::Expression &value, const QByteArray &sql) const;
    QByteArray oldValueOf(const QString &column) const;

    const Target &m_target;
    std::map<int, QByteArray> m_values; ///< By position.
};

} // namespace joinwatch
