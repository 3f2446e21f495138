#include "app/fanout/join_counter.h"

namespace joinwatch {
namespace {

// Rough costs to the server, in seeks of one key in one shard. Many shards outgrow its cache of open tables.
constexpr size_t seeksPerSelect = 40;
constexpr qint64 rowsPerSeek = 5;

constexpr size_t mostSeeksPerStatement = 30'000;
constexpr double rowsInFirstStatement = 50'000;
constexpr size_t fewestKeysAcrossShards = 200;
constexpr qint64 mostRowsCountedAtOnce = 1'000'000;
constexpr Seconds restOfHopelessKeys{600};

} // namespace

void JoinCounter::beginRound(int role, const JoinStatistics &statistics, const Round &round)
{
    m_role = role;
    if (std::exchange(m_plan, round.plan) != round.plan) {
        m_pieces.reset();
    }
    if (!m_seeks) {
        const auto shards = static_cast<double>(m_plan->shardCombinations(role));
        const double seeks = rowsInFirstStatement * shards / std::max(statistics.meanFanout, 1.0);
        m_seeks.emplace(static_cast<size_t>(std::clamp(seeks, 1.0, 2000.0)), mostSeeksPerStatement);
    }
    m_unasked.clear();
    m_large.clear();
    bool hasKeys = false;
    for (size_t index = 0; index < round.keys.size(); ++index) {
        const WantedKey &key = round.keys[index];
        if (key.role != role) {
            continue;
        }
        hasKeys = true;
        if (statistics.fanoutIfLarge(key.canonical) > mostRowsCountedAtOnce
            || m_suspects.contains(absl::string_view(key.canonical.data(), key.canonical.size()))) {
            m_large.push_back(index);
        } else {
            m_unasked.push_back(index);
        }
    }
    if (!hasKeys) {
        m_backoff.forgetProblem();
    }
    if (m_large.empty()) {
        m_pieces.reset();
    }
}

bool JoinCounter::hasMoreToAsk() const
{
    return !m_backoff.isResting()
           && (!m_unasked.empty() || (!m_large.empty() && SteadyClock::now() >= m_piecesRestUntil));
}

void JoinCounter::askOnce(Connection &connection, Round &round)
{
    m_backoff.attempt([&] {
        if (!m_unasked.empty()) {
            isCheaperToCountAll(*m_plan) ? countAll(connection, round) : countChunk(connection, round);
        }
        if (!m_large.empty() && SteadyClock::now() >= m_piecesRestUntil) {
            countPiece(connection, round);
        }
    });
    if (m_pieces && m_pieces->isHopeless()) {
        m_pieces.reset();
        m_piecesRestUntil = SteadyClock::now() + restOfHopelessKeys;
    }
}

void JoinCounter::run(Connection &connection, const KeyQueries &queries, const QByteArrayList &selects,
                      size_t seeksEach, const KeyQueries::CountHandler &onCount)
{
    for (qsizetype first = 0; first < selects.size();) {
        const auto fitting = static_cast<qsizetype>(std::max<size_t>(m_seeks->value() / seeksEach, 1));
        const QByteArrayList some = selects.mid(first, fitting);
        const qint64 statementsBefore = connection.statementCount();
        const auto started = SteadyClock::now();
        queries.readCounts(connection, some, onCount);
        const qint64 statements = connection.statementCount() - statementsBefore;
        m_seeks->adaptTo(some.size() * seeksEach, SteadyClock::now() - started, statements * connection.roundTrip());
        first += some.size();
    }
}

bool JoinCounter::isCheaperToCountAll(const JoinPlan &plan) const
{
    // How many more keys will be wanted is not known. Counting all once the seeks have cost as much at most doubles
    // the least possible cost.
    const auto shards = static_cast<qint64>(plan.shardCombinations(m_role));
    const qint64 rows = plan.roles.front().estimatedRows();
    const auto seeks = shards * static_cast<qint64>(m_unasked.size() + seeksPerSelect);
    return m_mayCountAll && shards > 1 && rows <= mostRowsCountedAtOnce
           && m_seeksSinceCountingAll + seeks >= rows / rowsPerSeek;
}

void JoinCounter::countAll(Connection &connection, Round &round)
{
    const KeyQueries queries(*m_plan, m_role);
    const QByteArrayList selects = queries.selectsOfAllKeys();
    const size_t seeksEach = seeksPerSelect + m_plan->roles.front().estimatedRows() / rowsPerSeek / selects.size();
    auto pass = std::make_shared<FullPass>();
    pass->started = round.started;
    pass->isSnapshot = round.isSnapshot;
    try {
        run(connection, queries, selects, seeksEach, [&](Bytes canonical, qint64 rows) { pass->add(canonical, rows); });
    } catch (const MysqlError &error) {
        m_mayCountAll = !error.ranTooLong(); // The server's estimates were far too low.
        throw;
    }
    m_seeksSinceCountingAll = 0;
    m_mayCountAll = pass->isComplete;
    std::erase_if(m_unasked, [&](size_t index) {
        const std::optional<qint32> documents = pass->find(round.keys[index].canonical);
        if (documents) {
            round.counted.counts.push_back({index, *documents, round.started, round.isSnapshot});
        }
        return documents.has_value();
    });
    round.counted.passes[m_role] = pass;
    round.passes.push_back(pass);
}

void JoinCounter::countChunk(Connection &connection, Round &round)
{
    // Each shard costs a select however few the keys, so they are not spread thin.
    const size_t shards = m_plan->shardCombinations(m_role);
    const size_t count =
        std::min(m_unasked.size(), std::max(m_seeks->value() / shards, shards > 1 ? fewestKeysAcrossShards : 1));
    std::vector<Bytes> spellings;
    absl::flat_hash_map<Bytes, qint32> documents; // By canonical form.
    documents.reserve(count);
    for (size_t index = 0; index < count; ++index) {
        spellings.push_back(round.keys[m_unasked[index]].spelling);
        documents.emplace(round.keys[m_unasked[index]].canonical, 0);
    }

    const KeyQueries queries(*m_plan, m_role);
    const QByteArrayList selects = queries.selectsOfKeys(spellings);
    const size_t seeksEach = count * shards / selects.size() + (shards > 1 ? seeksPerSelect : 0);
    try {
        run(connection, queries, selects, seeksEach, [&](Bytes canonical, qint64 rows) {
            if (const auto asked = documents.find(canonical); asked != documents.end()) {
                asked->second += static_cast<qint32>(rows);
            }
        });
    } catch (const MysqlError &error) {
        if (error.ranTooLong()) {
            for (const auto &[canonical, partial] : documents) {
                m_suspects.emplace(canonical);
            }
        }
        throw;
    }
    m_seeksSinceCountingAll += static_cast<qint64>(shards * (count + seeksPerSelect));
    for (size_t answered = 0; answered < count; ++answered, m_unasked.pop_front()) {
        const size_t index = m_unasked.front();
        round.counted.counts.push_back(
            {index, documents[round.keys[index].canonical], round.started, round.isSnapshot});
    }
}

void JoinCounter::countPiece(Connection &connection, Round &round)
{
    if (!m_pieces) {
        std::vector<WantedKey> keys;
        for (size_t index = 0; index < std::min(m_large.size(), maxKeysPerQuery); ++index) {
            keys.push_back(round.keys[m_large[index]]);
        }
        m_pieces.emplace(m_plan, keys, round.started);
    }
    m_pieces->countNextPiece(connection);
    if (!m_pieces->isDone()) {
        return;
    }
    std::erase_if(m_large, [&](size_t index) {
        const Bytes canonical = round.keys[index].canonical;
        const std::optional<qint64> documents = m_pieces->documentsOf(canonical);
        if (!documents) {
            return false;
        }
        round.counted.counts.push_back({index, static_cast<qint32>(*documents), m_pieces->started()});
        if (*documents <= KeySizes::largeFanout) {
            m_suspects.erase(std::string(canonical));
        }
        return true;
    });
    m_pieces.reset();
}

} // namespace joinwatch
