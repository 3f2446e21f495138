#include "app/fanout/unlogged_writes.h"

#include "app/mysql/connection.h"
#include "models/core/text.h"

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
        useFreshTableStatistics(connection);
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

UnloggedEffect effectOfUnloggedWrite(const JoinPlan &plan, int table)
{
    UnloggedEffect effect{.cause =
                              Text::tr("%1 was written to without a trace in the binlog: with sql_log_bin = 0, or by a "
                                       "statement that was undone.")
                                  .arg(plan.pipeline.tables().at(table))};
    for (int role = 0; role < std::ssize(plan.roles); ++role) {
        if (plan.pipeline.tableOf(role) != table) {
            continue;
        }
        effect.mayMoveFanout |= plan.subtreeOf(role).size() > 1;
        // An INSERT IGNORE that a second unique key refuses looks the same, and is too common to blind the dashboard.
        if (std::ranges::any_of(plan.roles[role].tables, &TableSchema::hasSecondUniqueKey)) {
            effect.quality = Quality::Estimated;
        }
    }
    return effect;
}

std::vector<UnloggedWrites::Found> UnloggedWrites::find(const LastWrites &lastWrites)
{
    std::vector<Found> found;
    for (int table = 0; table < std::ssize(lastWrites); ++table) {
        if (lastWrites[table] && *lastWrites[table] > m_lastLogged[table]) {
            m_lastLogged[table] = *lastWrites[table];
            found.push_back({table, *lastWrites[table]});
        }
    }
    return found;
}

} // namespace joinwatch
