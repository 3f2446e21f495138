#include "app/fanout/last_writes.h"

#include "app/mysql/connection.h"

namespace joinwatch {

LastWrites readLastWrites(Connection &connection, const JoinPlan &plan)
{
    constexpr qsizetype maxInspectedTables = 64;
    QByteArrayList selects;
    for (int role = 0; role < std::ssize(plan.roles); ++role) {
        for (const TableSchema &table : plan.roles[role].tables) {
            selects.append("SELECT " + QByteArray::number(plan.pipeline.tableOf(role))
                           + ", UNIX_TIMESTAMP(UPDATE_TIME) FROM information_schema.TABLES"
                             " WHERE ENGINE = 'InnoDB' AND UPDATE_TIME IS NOT NULL AND "
                           + patternCondition({table.database, table.name}, "TABLE_SCHEMA", "TABLE_NAME"));
        }
    }
    if (selects.size() > maxInspectedTables) {
        return {};
    }
    LastWrites lastWrites(plan.pipeline.tables().size());
    try {
        for (const QByteArrayList &row : connection.rows(selects.join(" UNION ALL "))) {
            std::optional<Time> &latest = lastWrites.at(row[0].toUInt());
            latest = std::max(latest.value_or(Time()), Time(Seconds(qRound64(row[1].toDouble()))));
        }
    } catch (const MysqlError &error) {
        if (error.isConnectionLost()) {
            throw;
        }
    }
    return lastWrites;
}

} // namespace joinwatch
