#include "app/plan/row_finder.h"

#include "app/mysql/server_state.h"

namespace joinwatch {
namespace {

constexpr qint64 mostRowsAtOnce = 200'000;

std::vector<MatchedRow> rowsOf(Connection &connection, const RowQuery &query, const QByteArray &sql)
{
    std::vector<MatchedRow> rows;
    connection.query(sql, [&](std::span<const std::string_view> fields) { rows.push_back(query.rowFrom(fields)); });
    return rows;
}

/// Where an index serves the conditions, one short query finds what a walk would read a whole large table for.
/// EXPLAIN could tell, but it may run subqueries, and MySQL puts no time limit on it.
std::optional<std::vector<MatchedRow>> rowsAtOnce(Connection &connection, const RowQuery &query,
                                                  std::optional<qint64> limit)
{
    const qint64 most = std::min(limit.value_or(mostRowsAtOnce), mostRowsAtOnce);
    const QByteArray sql = connection.version().isMariaDb
                               ? QByteArray("SET STATEMENT max_statement_time = 1 FOR " + query.selectSql("TRUE", most))
                               : query.selectSql("TRUE", most, "/*+ MAX_EXECUTION_TIME(1000) */ ");
    try {
        if (std::vector<MatchedRow> rows = rowsOf(connection, query, sql); std::ssize(rows) < mostRowsAtOnce) {
            return rows;
        }
    } catch (const MysqlError &error) {
        // MySQL has an error of its own for a sort that the time limit ends.
        constexpr unsigned sortAborted = 1028;
        if (!error.ranTooLong() && error.code() != sortAborted) {
            throw;
        }
    }
    return std::nullopt;
}

} // namespace

void findRows(GentleReader &reader, const Target &target, const RowQuery &query, std::optional<qint64> limit,
              const MatchHandler &onRows)
{
    Connection &connection = reader.connection();
    if (target.table.estimatedRows > mostRowsAtOnce && !query.rangeColumns().isEmpty() && !isServerBusy(connection)) {
        if (const std::optional<std::vector<MatchedRow>> rows = rowsAtOnce(connection, query, limit)) {
            onRows(*rows, 1);
            return;
        }
    }
    IndexWalk ranges(target.table, nullptr, query.rangeColumns());
    ranges.setAlias(target.qualifier);
    std::vector<MatchedRow> rows;
    reader.walk(
        ranges, [&](const QByteArray &range) { rows = rowsOf(connection, query, query.selectSql(range, limit)); },
        [&](double share) {
            onRows(rows, share);
            return !limit || (*limit -= std::ssize(rows)) > 0;
        });
}

} // namespace joinwatch
