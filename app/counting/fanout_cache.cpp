#include "app/counting/fanout_cache.h"

#include <cmath>
#include <ranges>

namespace joinwatch {
namespace {

constexpr size_t mostKeysOfferedPerRound = 50'000;
constexpr size_t fewestKeysWorthSorting = 1000;

} // namespace

FanoutCache::FanoutCache(LookUps &lookUps, const CountingSettings &settings, PreciseTime seenFrom, bool keepsHistory)
    : m_lookUps(lookUps)
    , m_settings(settings)
    , m_keepsHistory(keepsHistory)
    , m_plan(lookUps.plan())
    , m_statistics(m_plan->roles.size())
    , m_firstSettledAt(settings.hasSnapshots || keepsHistory ? PreciseTime() : seenFrom)
{
    for (int role = 0; role < std::ssize(m_plan->roles); ++role) {
        m_subtrees.push_back(m_plan->subtreeOf(role));
    }
    refreshPlan();
    forgetKeys(seenFrom);
}

bool FanoutCache::refreshPlan()
{
    for (int role = 0; role < std::ssize(m_statistics); ++role) {
        const std::shared_ptr<const JoinStatistics> old = std::exchange(m_statistics[role], m_lookUps.statistics(role));
        m_version += old == m_statistics[role] ? 0 : 1;
        m_primaryGrowth = role == 0 && old != m_statistics[role] ? 0 : m_primaryGrowth;
    }
    const std::shared_ptr<const JoinPlan> old = std::exchange(m_plan, m_lookUps.plan());
    if (old == m_plan) {
        return true;
    }
    const auto shardCount = [](const PlannedRole &role) {
        return role.tables.size();
    };
    if (!std::ranges::equal(old->roles, m_plan->roles, {}, shardCount, shardCount)) {
        // A look-up made after a shard appeared, but before the reader knew, has left that shard's rows out.
        for (const Round &round : std::exchange(m_rounds, {})) {
            for (const Answer &answer : round.answers) {
                table(answer.role).askAgain(answer.key);
            }
        }
    }
    const auto countedAlike = [](const PlannedRole &before, const PlannedRole &after) {
        return before.keyParts == after.keyParts && (before.indexed == after.indexed || !after.indexed);
    };
    return std::ranges::equal(old->roles, m_plan->roles, countedAlike);
}

qint64 FanoutCache::documents() const
{
    return std::max<qint64>(statistics(0).documents + std::max<qint64>(m_primaryGrowth, 0), 1);
}

bool FanoutCache::isFull() const
{
    size_t keys = 0;
    for (const auto &table : m_tables) {
        keys += table->size();
    }
    for (const JoinFamily &family : m_families) {
        keys += family.parkedKeys();
    }
    return keys > m_settings.maxKeys;
}

void FanoutCache::forgetKeys(PreciseTime seenFrom)
{
    m_rounds.clear();
    m_tables.clear();
    m_families.clear();
    m_familyOfRole.assign(m_plan->roles.size(), 0);
    for (int role = 0; role < std::ssize(m_plan->roles); ++role) {
        m_tables.push_back(std::make_unique<KeyTable>(m_plan->roles[role].hasIntegerKey(), seenFrom));
        const int parent = m_plan->pipeline.roles[role].parent;
        if (parent == 0) {
            m_familyOfRole[role] = m_families.size();
            m_families.emplace_back(*m_plan, role, m_tables, m_keepsHistory);
        } else if (parent > 0) {
            m_familyOfRole[role] = m_familyOfRole[parent];
        }
    }
}

void FanoutCache::prepare(const Batch &batch)
{
    m_now = m_lookUps.now();
    if (std::ranges::none_of(m_families, &JoinFamily::needsLookUps)) {
        return;
    }
    std::vector<std::vector<Step>> byFamily(m_families.size());
    for (ByteReader steps(batch.steps); !steps.atEnd();) {
        const Step step = takeStep(steps);
        if ((step.isChange() || step.kind == Step::Kind::Move) && familyOf(step.role).needsLookUps()) {
            byFamily[m_familyOfRole[step.role]].push_back(step);
        }
    }
    for (size_t family = 0; family < m_families.size(); ++family) {
        if (!byFamily[family].empty()) {
            m_families[family].prepare(byFamily[family], *m_plan, m_lookUps);
        }
    }
}

void FanoutCache::want(int role, KeyTable::Key key, LogEnd end)
{
    familyOf(role).noteChange();
    if (isIndexed(role)) {
        table(role).want(key, end, m_now);
    }
}

void FanoutCache::applyMoves(const Step &step, LogEnd end, PreciseTime visible)
{
    if (step.kind == Step::Kind::Move) [[likely]] {
        familyOf(step.role).move(step.key, step.count, end, visible, m_now);
    } else if (step.kind == Step::Kind::Relink) {
        relink(step, end, visible);
    } else {
        addDrift(step.role, step.count == Step::anyNumber ? documents() : step.count, end, visible);
    }
}

void FanoutCache::addDrift(int role, qint64 documents, LogEnd end, PreciseTime visible)
{
    // Documents that leave or join a first-level key change no route.
    const bool mayChangeRoutes = end == LogEnd::Later && (role == 0 || isDeep(role));
    for (const int below : m_subtrees[role]) {
        table(below).addDrift(end, documents, visible);
        if (mayChangeRoutes && isDeep(below)) {
            familyOf(below).forgetRoutes(below, std::nullopt, visible);
        }
    }
}

void FanoutCache::relink(const Step &step, LogEnd end, PreciseTime visible)
{
    // The row takes its own N along. That has seldom been counted yet, so the statistics stand in for it.
    const int parent = m_plan->pipeline.roles[step.role].parent;
    const std::optional<KeyTable::Key> key = step.key.empty() ? std::nullopt : table(parent).keyOf(step.key);
    qint64 documents = std::llround(std::ceil(statistics(parent).meanFanout));
    if (key) {
        documents = std::max({documents, statistics(parent).fanoutIfLarge(table(parent).canonicalOf(*key)),
                              static_cast<qint64>(table(parent)[*key].counted)});
    }
    for (const int below : m_subtrees[step.role]) {
        table(below).addDrift(end, std::max<qint64>(documents, 1), visible);
        if (end == LogEnd::Later) {
            familyOf(below).forgetRoutes(below, isDeep(parent) ? std::nullopt : key, visible);
        }
    }
}

void FanoutCache::detachHistory()
{
    for (const auto &table : m_tables) {
        table->detachHistory();
    }
}

void FanoutCache::endStretch(PreciseTime seenFrom)
{
    for (const auto &table : m_tables) {
        table->endStretch(seenFrom);
    }
    std::ranges::for_each(m_families, &JoinFamily::endStretch);
    m_isInStretch = false;
    anchorRounds();
    adoptPassesOfCensus();
    ++m_version;
}

bool FanoutCache::hasQueuedKeys() const
{
    return std::ranges::any_of(m_tables, [](const auto &table) { return !table->queue().empty(); });
}

bool FanoutCache::hasLookUpsDue(bool isUrgent) const
{
    return hasQueuedKeys() && m_lookUps.mayCount(isUrgent) && m_lookUps.now() > m_firstSettledAt;
}

bool FanoutCache::awaitsPass() const
{
    for (int role = 1; role < std::ssize(m_tables); ++role) {
        if (!isIndexed(role) && !table(role).pass()) {
            return true;
        }
    }
    return false;
}

LogPosition FanoutCache::routedUpTo() const
{
    LogPosition position;
    for (const JoinFamily &family : m_families) {
        position = std::max(position, family.routedUpTo());
    }
    return position;
}

qint64 FanoutCache::lookUp(LogPosition read, bool isUrgent)
{
    m_read = read;
    m_now = m_lookUps.now();
    // The server's clock may have been set back since the start.
    m_firstSettledAt = std::min(m_firstSettledAt, m_now + m_settings.visibilityMargin);
    adoptPassesOfCensus();
    if (!m_lookUps.mayCount(isUrgent)) {
        return 0;
    }
    for (int role = 1; role < std::ssize(m_tables); ++role) {
        table(role).queueDueKeys(m_now);
        if (!isIndexed(role)) {
            table(role).queue().clear(); // Its index has just been dropped.
        }
    }
    return hasLookUpsDue(isUrgent) ? countQueuedKeys() : 0;
}

qint64 FanoutCache::countQueuedKeys()
{
    std::vector<WantedKey> wanted;
    std::vector<KeyTable::Key> keys;
    for (int role = 1; role < std::ssize(m_tables); ++role) {
        if (table(role).queue().size() >= fewestKeysWorthSorting) {
            table(role).sortQueue();
        }
        for (const KeyTable::Key key : table(role).queue() | std::views::take(mostKeysOfferedPerRound)) {
            wanted.push_back({role, table(role).spellingOf(key), table(role).canonicalOf(key)});
            keys.push_back(key);
        }
    }
    CountedKeys counted = m_lookUps.count(m_plan, wanted, m_read);
    if (counted.counts.empty()) {
        return 0;
    }

    Round round{.position = counted.position, .passes = std::move(counted.passes)};
    std::vector<bool> isAnswered(wanted.size());
    qint64 firstAnswers = 0;
    for (const CountedKeys::Count &count : counted.counts) {
        const Answer &answer = round.answers.emplace_back(Answer{wanted[count.wanted].role, keys[count.wanted], count});
        firstAnswers += table(answer.role)[answer.key].counted < 0 ? 1 : 0;
        table(answer.role).noteAnswer(answer.key, count.documents, m_now);
        isAnswered[count.wanted] = true;
    }
    for (const WantedKey &key : wanted) {
        table(key.role).queue().pop_front();
    }
    for (size_t index = wanted.size(); index-- > 0;) {
        if (!isAnswered[index]) {
            table(wanted[index].role).queue().push_front(keys[index]);
        }
    }
    // A snapshot can lie before the end of the log as an earlier round saw it.
    const auto place = std::ranges::upper_bound(m_rounds, round.position, {}, &Round::position);
    m_rounds.insert(place, std::move(round));
    ++m_version;
    if (!m_isInStretch) {
        anchorRounds();
    }
    return firstAnswers;
}

void FanoutCache::anchorRounds()
{
    for (; !m_rounds.empty() && m_rounds.front().position <= m_read; m_rounds.pop_front()) {
        const Round &round = m_rounds.front();
        for (int role = 0; role < std::ssize(round.passes); ++role) {
            if (round.passes[role]) {
                table(role).adopt(round.passes[role], true);
            }
        }
        for (const Answer &answer : round.answers) {
            table(answer.role).anchor(answer.key, answer.count);
        }
        ++m_version;
    }
}

void FanoutCache::adoptPassesOfCensus()
{
    for (int role = 1; role < std::ssize(m_tables); ++role) {
        const std::shared_ptr<const FullPass> &pass = statistics(role).pass;
        const FullPass *anchored = table(role).anchoredPass();
        if (!pass || !familyOf(role).tracksAllKeys() || (anchored && anchored->started >= pass->started)) {
            continue;
        }
        const bool hasPassedIt = m_read >= pass->endedAt;
        if (hasPassedIt || !table(role).pass()) {
            table(role).adopt(pass, hasPassedIt);
            ++m_version;
        }
    }
}

} // namespace joinwatch
