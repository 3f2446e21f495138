#include "app/fanout/census.h"

#include "app/fanout/index_walk.h"
#include "app/fanout/key_queries.h"
#include "app/fanout/pacing.h"
#include "app/fanout/watched_server.h"

namespace joinwatch {
namespace {

constexpr int restPerWork = 2;
constexpr Seconds restWhenBusy{2};
constexpr Seconds progressInterval{1};
constexpr size_t maxRowsPerRange = 200'000;

/// Even the smallest piece of a join's census takes longer than a query may.
struct TooCostly : std::exception
{
};

class CensusTaker
{
public:
    CensusTaker(WatchedServer &server, const std::function<void(double)> &onProgress)
        : m_server(server)
        , m_plan(server.plan())
        , m_onProgress(onProgress)
    {}

    void run();

private:
    /// Returns the rows that it covered. Must keep nothing if it throws, since a smaller range is then tried.
    using RangeHandler = std::function<qint64(Connection &, const QByteArray &range)>;

    void walk(IndexWalk walk, ChunkSize &size, const RangeHandler &onRange);
    qint64 countRows(int role);
    void countByIndex(Census &census);
    std::shared_ptr<const FullPass> countByPass(Census &census);
    void take(int role);
    void publish(const Census &census);
    Census estimate(int role) const;

    WatchedServer &m_server;
    const std::shared_ptr<const JoinPlan> m_plan;
    const std::function<void(double)> &m_onProgress;
    std::map<qint64, qint64> m_keysByFanout;
    std::optional<qint64> m_primaryRows;
    double m_rowsWalked = 0;
    double m_rowsToWalk = 1;
    SteadyClock::time_point m_lastPublished;
};

void CensusTaker::walk(IndexWalk walk, ChunkSize &size, const RangeHandler &onRange)
{
    if (walk.isOneLargeRange()) {
        throw TooCostly();
    }
    while (!walk.isDone()) {
        while (m_server.isBusy() && m_server.sleep(restWhenBusy)) {
        }
        const size_t rows = size.value();
        SteadyClock::duration took{};
        qint64 covered = 0;
        m_server.background().use([&](Connection &connection) {
            const auto started = SteadyClock::now();
            try {
                covered = onRange(connection, walk.nextRange(connection, rows));
                walk.advance();
            } catch (const MysqlError &error) {
                if (!error.ranTooLong()) {
                    throw;
                }
                if (rows == 1) {
                    throw TooCostly();
                }
            }
            took = SteadyClock::now() - started;
        });
        size.adaptTo(rows, took);
        m_rowsWalked += static_cast<double>(covered);
        m_onProgress(std::min(m_rowsWalked / m_rowsToWalk, 0.99));
        if (!m_server.sleep(std::chrono::floor<Milliseconds>(took * restPerWork))) {
            throw Error({});
        }
    }
}

qint64 CensusTaker::countRows(int role)
{
    const PlannedRole &planned = m_plan->roles[role];
    ChunkSize size(2000, maxRowsPerRange);
    qint64 total = 0;
    for (const TableSchema &table : planned.tables) {
        // The index of a join is far smaller than the table, and the look-ups need it in memory anyway.
        const QStringList foreignKey = role == 0 ? m_plan->pipeline.roles[1].foreignKey : QStringList();
        const IndexSchema *index =
            foreignKey.size() == 1 && planned.filter.empty() ? table.indexOn(foreignKey) : nullptr;
        const IndexWalk ranges = index ? IndexWalk(table, index, foreignKey) : IndexWalk::ofPrimaryKey(table);
        walk(ranges, size, [&](Connection &connection, const QByteArray &range) {
            const QByteArray sql =
                "SELECT COUNT(*) FROM " + ranges.tableSql() + " WHERE " + range + filterSql(planned, "t0");
            const qint64 rows = connection.rows(sql).at(0).at(0).toLongLong();
            total += rows;
            return rows;
        });
    }
    return total;
}

void CensusTaker::countByIndex(Census &census)
{
    const PlannedRole &planned = m_plan->roles[census.role];
    const KeyQueries queries(*m_plan, census.role);
    const double keysInFirstRange = std::clamp(20'000 / (m_plan->estimatedRatio(census.role) + 1), 1.0, 16.0);
    ChunkSize size(static_cast<size_t>(keysInFirstRange), maxKeysPerQuery * 8);
    qint64 rowsSeen = 0;
    for (const TableSchema &table : planned.tables) {
        const IndexWalk ranges = IndexWalk::ofPrimaryKey(table);
        const QByteArray select = "SELECT " + keyColumnsSql(table, planned.key) + " FROM " + ranges.tableSql();
        walk(ranges, size, [&](Connection &connection, const QByteArray &range) {
            StringPool keys;
            qint64 rowsInRange = 0;
            connection.query(select + " WHERE " + range + filterSql(planned, "t0"), [&](auto fields) {
                ++rowsInRange;
                if (const std::string key = keyFromResult(table, planned.key, fields); !key.empty()) {
                    keys.add(key);
                }
            });
            absl::flat_hash_map<std::string, qint64> counts;
            std::vector<Bytes> spellings;
            for (quint32 key = 0; key < keys.size(); ++key) {
                spellings.push_back(keys[key]);
                if (spellings.size() == maxKeysPerQuery || key + 1 == keys.size()) {
                    queries.count(connection, std::exchange(spellings, {}),
                                  [&](Bytes canonical, qint64 rows) { counts[std::string(canonical)] += rows; });
                }
            }
            qint64 joinedRows = 0;
            for (const auto &[key, rows] : counts) {
                ++m_keysByFanout[rows];
                joinedRows += rows;
            }
            rowsSeen += rowsInRange;
            census.progress =
                std::min(static_cast<double>(rowsSeen) / static_cast<double>(census.secondaryRows + 1), 0.99);
            publish(census);
            return joinedRows;
        });
    }
    census.secondaryRows = rowsSeen;
}

std::shared_ptr<const FullPass> CensusTaker::countByPass(Census &census)
{
    // Commits from just before the watch began must be visible, since no reader has seen them.
    m_server.sleep(visibilityMargin(m_server.settings()) + Milliseconds(100));
    auto pass = std::make_shared<FullPass>();
    pass->started = m_server.now();
    const KeyQueries queries(*m_plan, census.role);
    ChunkSize size(2000, maxRowsPerRange);
    for (const TableSchema &table : m_plan->roles.front().tables) {
        walk(IndexWalk::ofPrimaryKey(table), size, [&](Connection &connection, const QByteArray &range) {
            std::vector<std::pair<std::string, qint64>> counts;
            queries.countRows(connection, table, range,
                              [&](Bytes canonical, qint64 rows) { counts.emplace_back(canonical, rows); });
            qint64 joinedRows = 0;
            for (const auto &[canonical, rows] : counts) {
                joinedRows += rows;
                pass->add(canonical, rows);
            }
            return joinedRows;
        });
    }
    pass->endedAt = m_server.background().read(readPositionIfPermitted);
    for (const qint32 rows : pass->counts) {
        ++m_keysByFanout[rows];
    }
    census.secondaryRows = countRows(census.role);
    return pass;
}

Census CensusTaker::estimate(int role) const
{
    return {.role = role,
            .primaryRows = m_plan->roles.front().estimatedRows(),
            .secondaryRows = m_plan->roles[role].estimatedRows(),
            .indexed = m_plan->roles[role].indexed};
}

void CensusTaker::publish(const Census &census)
{
    // A repeated census must not replace a finished one with a partial one.
    if (!census.finished
        && (m_server.hasCensus(census.role) || SteadyClock::now() < m_lastPublished + progressInterval)) {
        return;
    }
    m_lastPublished = SteadyClock::now();
    Update update{.censuses = {census}};
    for (const auto &[fanout, keys] : m_keysByFanout) {
        update.censuses.front().frequencies.push_back({fanout, keys});
    }
    m_server.publish(std::move(update));
}

void CensusTaker::take(int role)
{
    Census census = estimate(role);
    m_keysByFanout.clear();
    std::shared_ptr<const FullPass> pass;
    if (census.indexed) {
        countByIndex(census);
    } else {
        pass = countByPass(census);
    }
    double joinedRows = 0;
    for (const auto &[fanout, keys] : m_keysByFanout) {
        joinedRows += static_cast<double>(fanout * keys);
    }
    m_server.storeCensus(role, joinedRows / static_cast<double>(std::max<qint64>(census.secondaryRows, 1)), pass);

    if (!m_primaryRows) {
        m_primaryRows = countRows(0);
    }
    census.primaryRows = *m_primaryRows;
    census.finished = !pass || pass->isComplete;
    census.progress = 1;
    publish(census);
}

void CensusTaker::run()
{
    std::vector<int> roles;
    Update estimates;
    for (int role = 1; role < std::ssize(m_plan->roles); ++role) {
        if (!m_server.hasCensus(role)) {
            estimates.censuses.push_back(estimate(role));
        }
        if (m_plan->pipeline.mysql.census || !m_plan->roles[role].indexed) {
            roles.push_back(role);
        }
    }
    m_server.publish(std::move(estimates));
    if (roles.empty()) {
        return;
    }
    // Counts wait for the passes, so those come first.
    std::ranges::stable_partition(roles, [this](int role) { return !m_plan->roles[role].indexed; });
    m_rowsToWalk += static_cast<double>(m_plan->roles.front().estimatedRows()) * static_cast<double>(roles.size() + 1);

    for (const int role : roles) {
        try {
            take(role);
        } catch (const TooCostly &) {
            continue; // Its figures stay the server's estimates.
        }
    }
}

} // namespace

void FullPass::add(Bytes canonical, qint64 rows)
{
    if (keys.size() == maxKeys && !keys.find(canonical)) {
        isComplete = false;
        return;
    }
    const quint32 key = keys.add(canonical);
    counts.resize(keys.size());
    counts[key] += static_cast<qint32>(rows);
}

void takeCensus(WatchedServer &server, const std::function<void(double)> &onProgress)
{
    CensusTaker(server, onProgress).run();
}

} // namespace joinwatch
