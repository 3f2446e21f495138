#include "app/fanout/census.h"

#include "app/counting/distinct.h"
#include "app/fanout/cascade_census.h"
#include "app/fanout/index_walk.h"
#include "app/fanout/join_signature.h"
#include "app/fanout/key_queries.h"
#include "app/fanout/pacer.h"
#include "app/fanout/watched_pipeline.h"
#include "app/mysql/comparing.h"

#include <cmath>
#include <numeric>

namespace joinwatch {
namespace {

constexpr Seconds progressInterval{1};
constexpr size_t maxRowsPerRange = 200'000;
/// What opening a shard costs the server, in rows read.
constexpr size_t rowsPerShard = 80;
/// About what a look-back needs to open a stream, after which it wants the connection again.
constexpr int roundTripsGivenWay = 10;
constexpr int mostTimesGivenWay = 4;

/// Even the smallest piece of a join's census takes longer than a query may.
struct TooCostly : std::exception
{
};

qint64 rowsIn(Connection &connection, const JoinPlan &plan, int role, std::span<const TableRange> ranges)
{
    QByteArrayList selects;
    for (const TableRange &range : ranges) {
        // For COUNT(*) of a whole table MySQL 8 starts threads, which costs far more than reading a small shard.
        selects.append("SELECT SUM(1) FROM " + range.tableSql + " WHERE " + range.condition
                       + syncedSql(plan, role, "t0"));
    }
    qint64 rows = 0;
    for (const QByteArrayList &row : connection.rows(selects.join(" UNION ALL "))) {
        rows += row.first().toLongLong();
    }
    return rows;
}

/// The keys of some synced rows of a secondary table.
struct RangeOfKeys
{
    std::vector<std::string> spellings;
    absl::flat_hash_map<std::string, qint64> rowsOfKey; ///< By canonical form, where a key can have many.
    qint64 rows = 0;
};

/// The mean N of its rows is then not the primary table's size over its own.
bool hasOneToManyOnPath(const PlannedRole &role)
{
    return role.hasManyKeys || role.isOneToMany();
}

Census estimateOf(const JoinPlan &plan, int role)
{
    const PlannedRole &planned = plan.roles[role];
    return {.role = role,
            .primaryRows = plan.roles.front().estimatedRows(),
            .secondaryRows = planned.estimatedRows(),
            .indexed = planned.indexed,
            .isFromMany = !planned.hasUniqueForeignKey,
            .isToMany = planned.isOneToMany(),
            .documentsPerRow = hasOneToManyOnPath(planned) ? std::optional(plan.estimatedRatio(role)) : std::nullopt};
}

class CensusTaker
{
public:
    CensusTaker(WatchedPipeline &watched, CensusFindings &findings, const std::function<void(double)> &onProgress)
        : m_watched(watched)
        , m_findings(findings)
        , m_plan(watched.plan())
        , m_onProgress(onProgress)
        , m_pacer(Pacer::Urgency::Background, std::bind_front(&WatchedPipeline::isBusy, &watched),
                  [&watched](Milliseconds duration) {
                      if (!watched.sleep(duration)) {
                          throw Error({});
                      }
                  })
    {}

    void run();

private:
    /// Returns the rows that it covered. Must keep nothing if it throws, since a smaller range is then tried.
    using RangeHandler = std::function<qint64(Connection &, std::span<const TableRange>)>;

    void useConnection(const std::function<void(Connection &)> &work);
    /// Rests, and runs one step. Returns false if it ran too long.
    bool step(size_t rows, ChunkSize &size, const std::function<qint64(Connection &)> &work);
    void walk(IndexWalk walk, ChunkSize &size, const RangeHandler &onRanges);
    /// Takes many small shards in one query, so that their number does not matter far from the server.
    void walkShards(std::vector<IndexWalk> walks, const RangeHandler &onRanges);
    void tally(Bytes canonical, qint64 documents);
    bool prefersPass(int role) const;
    qint64 countRows(int role);
    void setPrimaryRows(qint64 rows);
    RangeOfKeys readKeys(Connection &connection, int role, const TableRange &range) const;
    void countByIndex(Census &census);
    std::shared_ptr<const FullPass> countByPass(Census &census);
    void take(int role);
    void count(int role, const QByteArray &signature);
    std::optional<KeySizes> countChildren(const CascadeSource::Target &target);
    Census withFrequencies(Census census) const;
    void publish(const Census &census);

    WatchedPipeline &m_watched;
    CensusFindings &m_findings;
    const std::shared_ptr<const JoinPlan> m_plan;
    const std::function<void(double)> &m_onProgress;
    Pacer m_pacer;
    PieceOutcome m_lastStep;
    std::map<qint64, qint64> m_keysByFanout;
    JoinStatistics m_statistics;
    KeySizes m_sizes;
    qint64 m_documentsOfRows = 0; ///< The sum of N over the join's rows.
    std::optional<qint64> m_primaryRows;
    double m_rowsWalked = 0;
    double m_rowsToWalk = 1;
    SteadyClock::time_point m_lastPublished;
    bool m_isAwaited = false; ///< Counts depend on the pass that is being made.
    qint64 m_statementsAfterLastStep = 0;
};

/// The look-back shares the connection, and far from the server each step would hold it up for several round trips.
void CensusTaker::useConnection(const std::function<void(Connection &)> &work)
{
    for (int timesGivenWay = 0;; ++timesGivenWay) {
        std::optional<Milliseconds> pause;
        m_watched.background().use([&](Connection &connection) {
            const bool isInDemand = connection.statementCount() != m_statementsAfterLastStep;
            if (isInDemand && !m_isAwaited && timesGivenWay < mostTimesGivenWay) {
                pause = std::chrono::floor<Milliseconds>(connection.roundTrip() * roundTripsGivenWay);
            } else {
                work(connection);
            }
            m_statementsAfterLastStep = connection.statementCount();
        });
        if (!pause) {
            return;
        }
        m_watched.sleep(*pause);
    }
}

bool CensusTaker::step(size_t rows, ChunkSize &size, const std::function<qint64(Connection &)> &work)
{
    m_pacer.rest(m_lastStep.work);
    useConnection([&](Connection &connection) {
        try {
            m_lastStep = tryPiece(size, 1, std::bind_front(trafficOf, std::cref(connection)), [&](size_t) {
                m_rowsWalked += static_cast<double>(work(connection));
                return rows;
            });
        } catch (const MysqlError &error) {
            if (error.ranTooLong()) {
                throw TooCostly();
            }
            throw;
        }
    });
    m_onProgress(std::min(m_rowsWalked / m_rowsToWalk, 0.99));
    return m_lastStep.isDone;
}

void CensusTaker::walk(IndexWalk walk, ChunkSize &size, const RangeHandler &onRanges)
{
    if (walk.isOneLargeRange()) {
        throw TooCostly();
    }
    while (!walk.isDone()) {
        const size_t rows = size.value();
        step(rows, size, [&](Connection &connection) {
            const TableRange range{&walk.table(), walk.tableSql(), walk.nextRange(connection, rows)};
            const qint64 covered = onRanges(connection, {&range, 1});
            walk.advance();
            return covered;
        });
    }
}

void CensusTaker::walkShards(std::vector<IndexWalk> walks, const RangeHandler &onRanges)
{
    ChunkSize size(2000, maxRowsPerRange);
    for (size_t next = 0; next < walks.size();) {
        std::vector<TableRange> whole;
        size_t rows = 0;
        for (const IndexWalk &shard : std::span(walks).subspan(next)) {
            const size_t rowsWithIt = rows + shard.table().estimatedRows + rowsPerShard;
            if (rowsWithIt > size.value()) {
                break;
            }
            rows = rowsWithIt;
            whole.push_back({&shard.table(), shard.tableSql(), "TRUE"});
        }
        if (whole.size() < 2) {
            walk(walks[next++], size, onRanges);
        } else if (step(rows, size, [&](Connection &connection) { return onRanges(connection, whole); })) {
            next += whole.size();
        }
    }
}

void CensusTaker::tally(Bytes canonical, qint64 documents)
{
    ++m_keysByFanout[documents];
    m_sizes.note(canonical, documents);
}

qint64 CensusTaker::countRows(int role)
{
    const PlannedRole &planned = m_plan->roles[role];
    std::vector<IndexWalk> walks;
    for (const TableSchema &table : planned.tables) {
        // The index of a join is far smaller than the table, and the look-ups need it in memory anyway.
        const QStringList foreignKey = role == 0 ? m_plan->pipeline.roles[1].foreignKey : QStringList();
        const IndexSchema *index =
            foreignKey.size() == 1 && planned.filter.empty() ? table.indexOn(foreignKey) : nullptr;
        walks.push_back(index ? IndexWalk(table, index, foreignKey) : IndexWalk::ofPrimaryKey(table));
    }
    qint64 total = 0;
    walkShards(std::move(walks), [&](Connection &connection, std::span<const TableRange> ranges) {
        const qint64 rows = rowsIn(connection, *m_plan, role, ranges);
        total += rows;
        return rows;
    });
    return total;
}

void CensusTaker::setPrimaryRows(qint64 rows)
{
    m_primaryRows = rows;
    m_findings.primaryRows[signatureOfRows(*m_plan, 0)] = rows;
    m_watched.statistics().store(*m_plan, 0, {.documents = rows});
}

RangeOfKeys CensusTaker::readKeys(Connection &connection, int role, const TableRange &range) const
{
    const PlannedRole &planned = m_plan->roles[role];
    QByteArray selected = keyColumnsSql(*range.table, planned.key);
    QByteArray tail = " FROM " + range.tableSql + " WHERE " + range.condition + syncedSql(*m_plan, role, "t0");
    if (planned.isOneToMany()) {
        const QByteArrayList key = keySql(*m_plan, role, "t0");
        for (qsizetype part = 0; part < key.size(); ++part) {
            selected += ", " + canonicalSql(planned.keyParts[part], key[part]);
        }
        selected += ", COUNT(*)";
        tail += " GROUP BY " + key.join(", ");
    }
    RangeOfKeys keys;
    connection.query("SELECT " + selected + tail, [&](std::span<const std::string_view> fields) {
        const qint64 rows = planned.isOneToMany() ? Value::ofDigits(fields.back()).integer : 1;
        keys.rows += rows;
        if (std::string spelling = keyFromResult(*range.table, planned.key, fields); !spelling.empty()) {
            keys.spellings.push_back(std::move(spelling));
            if (planned.isOneToMany()) {
                keys.rowsOfKey[canonicalFrom(planned, fields.subspan(planned.keyParts.size())).value_or("")] += rows;
            }
        }
    });
    return keys;
}

void CensusTaker::countByIndex(Census &census)
{
    const PlannedRole &planned = m_plan->roles[census.role];
    const KeyQueries queries(*m_plan, census.role);
    const double keysInFirstRange = std::clamp(20'000 / (m_plan->estimatedRatio(census.role) + 1), 1.0, 16.0);
    ChunkSize size(static_cast<size_t>(keysInFirstRange), maxKeysPerQuery * 8);
    qint64 rowsSeen = 0;
    for (const TableSchema &table : planned.tables) {
        // Ranges of the key itself keep the rows of one key together.
        const IndexWalk ranges =
            planned.isOneToMany() ? IndexWalk::ofIndexOn(table, planned.key) : IndexWalk::ofPrimaryKey(table);
        walk(ranges, size, [&](Connection &connection, std::span<const TableRange> range) {
            RangeOfKeys keys = readKeys(connection, census.role, range.front());
            makeDistinct(keys.spellings);
            const std::vector<Bytes> spellings(keys.spellings.begin(), keys.spellings.end());
            absl::flat_hash_map<std::string, qint64> counts;
            queries.readCounts(connection, queries.selectsOfKeys(spellings),
                               [&](Bytes canonical, qint64 rows) { counts[std::string(canonical)] += rows; });
            qint64 joinedRows = 0;
            for (const auto &[key, documents] : counts) {
                tally(key, documents);
                joinedRows += documents;
                m_documentsOfRows += documents * (planned.isOneToMany() ? keys.rowsOfKey[key] : 1);
            }
            rowsSeen += keys.rows;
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
    m_watched.sleep(visibilityMargin(m_watched.settings()) + Milliseconds(1100));
    auto pass = std::make_shared<FullPass>();
    pass->started = m_watched.now();
    const KeyQueries queries(*m_plan, census.role);
    std::vector<IndexWalk> walks;
    std::ranges::transform(m_plan->roles.front().tables, std::back_inserter(walks), IndexWalk::ofPrimaryKey);
    qint64 primaryRows = 0;
    walkShards(std::move(walks), [&](Connection &connection, std::span<const TableRange> ranges) {
        // Counted now, while the server has these shards open and their pages in memory.
        const qint64 rowsInRanges = m_primaryRows ? 0 : rowsIn(connection, *m_plan, 0, ranges);
        QByteArrayList selects;
        for (const TableRange &range : ranges) {
            selects += queries.selectsOfRange(range);
        }
        std::vector<std::pair<std::string, qint64>> counts;
        queries.readCounts(connection, selects,
                           [&](Bytes canonical, qint64 rows) { counts.emplace_back(canonical, rows); });
        qint64 joinedRows = 0;
        for (const auto &[canonical, rows] : counts) {
            joinedRows += rows;
            pass->add(canonical, rows);
        }
        primaryRows += rowsInRanges;
        return joinedRows + rowsInRanges;
    });
    if (!m_primaryRows) {
        setPrimaryRows(primaryRows);
    }
    pass->endedAt = m_watched.background().read(readPositionIfPermitted);
    for (quint32 key = 0; key < pass->keys.size(); ++key) {
        tally(pass->keys[key], pass->counts[key]);
    }
    census.secondaryRows = countRows(census.role);
    m_documentsOfRows = std::reduce(pass->counts.begin(), pass->counts.end(), qint64());
    if (m_plan->roles[census.role].isOneToMany() && !pass->counts.empty()) {
        // A pass does not see this table's rows, so they are taken to be spread evenly over the keys.
        m_documentsOfRows = std::llround(static_cast<double>(m_documentsOfRows) / pass->keys.size()
                                         * static_cast<double>(census.secondaryRows));
    }
    return pass;
}

Census CensusTaker::withFrequencies(Census census) const
{
    for (const auto &[fanout, keys] : m_keysByFanout) {
        census.frequencies.push_back({fanout, keys});
    }
    return census;
}

void CensusTaker::publish(const Census &census)
{
    // A repeated census must not replace a finished one with a partial one.
    if (!census.finished
        && (m_watched.statistics().hasCensus(census.role) || SteadyClock::now() < m_lastPublished + progressInterval)) {
        return;
    }
    m_lastPublished = SteadyClock::now();
    m_watched.publish({.censuses = {withFrequencies(census)}});
}

/// Looking each key up would cost a seek in every shard.
bool CensusTaker::prefersPass(int role) const
{
    const PlannedRole &planned = m_plan->roles[role];
    const bool isSharded = m_plan->shardCombinations(role) > 1 || planned.tables.size() > 1;
    const bool canWalkKeys = planned.hasUniqueKey || planned.hasIndexedKey;
    return !planned.indexed || !canWalkKeys || (isSharded && planned.estimatedRows() < FullPass::maxKeys);
}

void CensusTaker::take(int role)
{
    const QByteArray signature = signatureOfFanout(*m_plan, role) + signatureOfRows(*m_plan, role);
    const auto found = m_findings.joins.find(signature);
    if (found == m_findings.joins.end()) {
        count(role, signature);
        return;
    }
    Census census = found->second.census;
    census.role = role;
    m_watched.statistics().store(*m_plan, role, found->second.statistics);
    m_watched.publish({.censuses = {census}});
}

void CensusTaker::count(int role, const QByteArray &signature)
{
    Census census = estimateOf(*m_plan, role);
    m_keysByFanout.clear();
    m_statistics = {};
    m_sizes = {};
    m_documentsOfRows = 0;
    m_isAwaited = !census.indexed;
    if (prefersPass(role)) {
        m_statistics.pass = countByPass(census);
    } else {
        countByIndex(census);
    }
    census.finished = !m_statistics.pass || m_statistics.pass->isComplete;

    m_statistics.meanFanout =
        static_cast<double>(m_documentsOfRows) / static_cast<double>(std::max<qint64>(census.secondaryRows, 1));
    if (census.documentsPerRow) {
        census.documentsPerRow = m_statistics.meanFanout;
    }
    m_statistics.sizes = census.finished ? std::optional(std::move(m_sizes)) : std::nullopt;
    m_watched.statistics().store(*m_plan, role, m_statistics);

    if (!m_primaryRows) {
        setPrimaryRows(countRows(0));
    }
    census.primaryRows = *m_primaryRows;
    census.progress = 1;
    publish(census);
    if (census.finished) {
        m_findings.joins[signature] = {withFrequencies(census), std::move(m_statistics)};
    }
}

std::optional<KeySizes> CensusTaker::countChildren(const CascadeSource::Target &target)
{
    if (!target.table.indexOn(target.columns)) {
        return std::nullopt;
    }
    KeySizes sizes;
    ChunkSize size(2000, maxRowsPerRange);
    const auto countRange = [&](Connection &connection, std::span<const TableRange> range) {
        const QByteArray sql = "SELECT " + keyColumnsSql(target.table, target.columns) + ", COUNT(*) FROM "
                               + range.front().tableSql + " WHERE " + range.front().condition + " GROUP BY "
                               + quoteNames(target.columns).toUtf8();
        connection.query(sql, [&](std::span<const std::string_view> fields) {
            if (const std::string key = keyFromResult(target.table, target.columns, fields); !key.empty()) {
                sizes.note(key, Value::ofDigits(fields.back()).integer);
            }
        });
        return 0;
    };
    try {
        walk(IndexWalk::ofIndexOn(target.table, target.columns), size, countRange);
    } catch (const TooCostly &) {
        return std::nullopt;
    }
    return sizes;
}

void CensusTaker::run()
{
    std::vector<int> roles;
    for (int role = 1; role < std::ssize(m_plan->roles); ++role) {
        if (m_plan->pipeline.mysql.census || !m_plan->roles[role].indexed) {
            roles.push_back(role);
        }
    }
    if (const auto rows = m_findings.primaryRows.find(signatureOfRows(*m_plan, 0));
        rows != m_findings.primaryRows.end() && !roles.empty()) {
        setPrimaryRows(rows->second);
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
    CascadeSizes cascades;
    if (m_plan->pipeline.mysql.census) {
        cascades.bySource =
            sizeCascades(m_plan, m_watched.statistics(), std::bind_front(&CensusTaker::countChildren, this));
        cascades.counted = m_watched.now();
    }
    m_watched.statistics().store(std::move(cascades));
}

} // namespace

void publishEstimates(WatchedPipeline &watched)
{
    const std::shared_ptr<const JoinPlan> plan = watched.plan();
    Update estimates;
    for (int role = 1; role < std::ssize(plan->roles); ++role) {
        if (!watched.statistics().hasCensus(role)) {
            estimates.censuses.push_back(estimateOf(*plan, role));
        }
    }
    watched.publish(std::move(estimates));
}

void takeCensus(WatchedPipeline &watched, CensusFindings &findings, const std::function<void(double)> &onProgress)
{
    CensusTaker(watched, findings, onProgress).run();
}

} // namespace joinwatch
