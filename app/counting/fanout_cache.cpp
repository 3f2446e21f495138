#include "app/counting/fanout_cache.h"

#include "app/counting/distinct.h"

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
    const std::shared_ptr<const CascadeSizes> oldSizes = std::exchange(m_cascadeSizes, m_lookUps.cascadeSizes());
    m_version += oldSizes == m_cascadeSizes ? 0 : 1;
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
            for (int role = 1; role < std::ssize(round.byRole); ++role) {
                for (const KeyTable::Answer &answer : round.byRole[role].keys) {
                    table(role).askAgain(answer.key);
                }
            }
        }
        std::ranges::for_each(tracedJoins(), &TracedJoin::askAgain);
    }
    const auto countedAlike = [](const PlannedRole &before, const PlannedRole &after) {
        return before.keyParts == after.keyParts && (before.indexed == after.indexed || !after.indexed)
               && before.hasManyKeys == after.hasManyKeys && before.hasManyPaths == after.hasManyPaths;
    };
    return std::ranges::equal(old->roles, m_plan->roles, countedAlike);
}

qint64 FanoutCache::documents() const
{
    return std::max<qint64>(statistics(0).documents + std::max<qint64>(m_primaryGrowth, 0), 1);
}

qint64 FanoutCache::mostDocuments(int role, std::optional<KeyTable::Key> key) const
{
    const JoinStatistics &counted = statistics(role);
    if (m_plan->roles[role].hasOneDocumentPerKey) {
        return 1;
    }
    if (!counted.sizes || !key) {
        return counted.sizes ? counted.sizes->mostOfAnyKey() : documents();
    }
    const qint64 atCensus = counted.sizes->mostOf(table(role).canonicalOf(*key));
    const RunningSum<qint32> &moved = table(role).moves()[*key].sum;
    return atCensus + std::abs(moved.later) + std::abs(moved.atStartOfStretch());
}

Cascade FanoutCache::noteCascade(const Step &step, LogEnd end, PreciseTime visible)
{
    m_hasSeenCascade = true;
    Cascade cascade{.source = static_cast<size_t>(step.count), .key = std::string(step.key), .visible = visible};
    const int join = cascade.source < m_plan->cascades.size() ? m_plan->joinTo(m_plan->cascades[cascade.source]) : -1;
    if (join > 0 && !step.key.empty()) {
        const KeyTable::Key key = table(join).keyOfCanonical(step.key);
        cascade.gained = std::max(table(join).moves()[key].sum.at(end), 0);
        if (const qint64 large = statistics(join).fanoutIfLarge(step.key) + cascade.gained; large > 0) {
            addDrift(0, large, end, visible);
        }
    }
    return cascade;
}

qint64 FanoutCache::mostOfCascade(const Cascade &cascade) const
{
    const size_t sources = m_plan->cascades.size();
    if (!m_cascadeSizes || m_cascadeSizes->bySource.size() != sources || cascade.source >= sources) {
        return documents();
    }
    const std::optional<KeySizes> &sizes = m_cascadeSizes->bySource[cascade.source];
    if (!sizes) {
        return documents();
    }
    // Nothing tells how many children a row had that the census came too late for: its largest must stand in.
    const bool wasCounted = !cascade.key.empty() && cascade.visible > m_cascadeSizes->counted;
    return (wasCounted ? sizes->mostOf(cascade.key) : sizes->mostOfAnyKey()) + cascade.gained;
}

bool FanoutCache::isFull() const
{
    size_t keys = 0;
    size_t tracedBytes = 0;
    for (int role = 1; role < std::ssize(m_tables); ++role) {
        keys += table(role).size() + (m_direct[role] ? m_direct[role]->parkedKeys() : 0);
        tracedBytes += m_traced[role] ? m_traced[role]->bytes() : 0;
    }
    return keys > m_settings.maxKeys || tracedBytes > m_settings.maxTracedBytes;
}

void FanoutCache::forgetKeys(PreciseTime seenFrom)
{
    const size_t roles = m_plan->roles.size();
    m_rounds.clear();
    m_traced.resize(roles);
    m_direct.resize(roles);
    m_tables.clear();
    for (const PlannedRole &role : m_plan->roles) {
        m_tables.push_back(std::make_unique<KeyTable>(role.hasIntegerKey(), seenFrom));
    }
    m_isAdoptingPass.assign(roles, false);
    for (int role = 1; role < std::ssize(m_tables); ++role) {
        if (m_plan->dependsOnOtherJoins(role)) {
            beginTrace(role, seenFrom);
        } else {
            m_direct[role] = std::make_unique<DirectJoin>(m_plan->roles[role], table(role), m_keepsHistory);
        }
    }
    for (const CascadeSource &source : m_plan->cascades) {
        // What a key gains after the census adds to what its cascade can reach.
        if (const int join = m_plan->joinTo(source); join > 0 && m_direct[join]) {
            m_direct[join]->noteChange();
        }
    }
}

void FanoutCache::beginTrace(int role, PreciseTime seenFrom)
{
    m_traced[role] = std::make_unique<TracedJoin>(*m_plan, role, m_tables,
                                                  std::bind_front(&FanoutCache::mostDocuments, this), seenFrom);
}

void FanoutCache::prepare(const Batch &batch)
{
    m_now = m_lookUps.now();
    if (std::ranges::all_of(m_plan->roles, &PlannedRole::hasIntegerKey)) {
        return;
    }
    std::vector<std::vector<Bytes>> spellings(m_tables.size());
    std::vector<std::vector<Bytes>> moved(m_tables.size());
    std::vector<bool> isChanged(m_tables.size());
    for (ByteReader steps(batch.steps); !steps.atEnd();) {
        const Step step = takeStep(steps);
        if (step.isChange()) {
            spellings[step.role].push_back(step.key);
            isChanged[step.role] = true;
        } else if (step.kind == Step::Kind::Move && !step.key.empty()) {
            moved[step.role].push_back(step.key);
        } else if (step.kind == Step::Kind::Row) {
            const Relinking row = Relinking::unpack(step.key);
            for (const auto &join : tracedJoins()) {
                join->addSpellings(step.role, row, spellings);
            }
        }
    }
    for (int role = 1; role < std::ssize(m_tables); ++role) {
        DirectJoin *direct = m_direct[role].get();
        const bool unparks = direct && isChanged[role] && !direct->tracksAllKeys();
        if (unparks) {
            direct->addParkedSpellings(spellings[role], m_now);
        }
        if (unparks || (direct && direct->tracksAllKeys())) {
            std::ranges::copy(moved[role], std::back_inserter(spellings[role]));
        }
        learnSpellings(role, std::move(spellings[role]));
        if (unparks) {
            direct->unpark(m_now);
        }
    }
}

void FanoutCache::learnSpellings(int role, std::vector<Bytes> spellings)
{
    std::erase_if(spellings, [&](Bytes spelling) { return !table(role).needsCanonicalForm(spelling); });
    if (spellings.empty()) {
        return;
    }
    makeDistinct(spellings);
    const std::vector<std::string> forms = m_lookUps.canonicalForms(*m_plan, role, spellings);
    for (size_t index = 0; index < forms.size(); ++index) {
        table(role).learnSpelling(spellings[index], forms[index]);
    }
}

void FanoutCache::want(int role, KeyTable::Key key, LogEnd end)
{
    if (m_direct[role]) {
        m_direct[role]->noteChange();
    }
    if (isIndexed(role)) {
        table(role).want(key, end, m_now);
    }
}

void FanoutCache::applyMoves(const Step &step, LogEnd end, PreciseTime visible)
{
    if (step.kind == Step::Kind::Move) {
        m_direct[step.role]->move(step.key, step.count, end, visible, m_now);
    } else if (step.kind == Step::Kind::Row) {
        const Relinking row = Relinking::unpack(step.key);
        for (const auto &join : tracedJoins()) {
            join->addRow(step.role, row, step.count, end, visible);
        }
    } else {
        addDrift(step.role, step.count == Step::anyNumber ? documents() : step.count, end, visible);
    }
}

void FanoutCache::addDrift(int role, qint64 documents, LogEnd end, PreciseTime visible)
{
    for (int other = 1; other < std::ssize(m_tables); ++other) {
        if (m_traced[other] && m_traced[other]->dependsOn(role)) {
            m_traced[other]->addUnseen(documents, end, visible);
        } else if (role == 0 || role == other) {
            table(other).addDrift(end, documents, visible);
        }
    }
}

void FanoutCache::detachHistory()
{
    for (int role = 1; role < std::ssize(m_tables); ++role) {
        m_traced[role] ? m_traced[role]->detachHistory() : table(role).detachHistory();
    }
}

void FanoutCache::endStretch(PreciseTime seenFrom)
{
    for (int role = 1; role < std::ssize(m_tables); ++role) {
        if (m_traced[role]) {
            m_traced[role]->endStretch(seenFrom);
        } else {
            table(role).endStretch(seenFrom);
            m_direct[role]->endStretch();
        }
    }
    m_isInStretch = false;
    anchorRounds();
    adoptPassesOfCensus();
    ++m_version;
}

void FanoutCache::atReader(int role, std::function<void()> action)
{
    m_traced[role] ? m_traced[role]->atReader(std::move(action)) : action();
}

void FanoutCache::advanceTraces()
{
    for (int role = 1; role < std::ssize(m_tables); ++role) {
        if (!m_traced[role]) {
            continue;
        }
        m_version += m_traced[role]->advance(m_now) ? 1 : 0;
        if (!m_keepsHistory && m_traced[role]->idleRows() > m_settings.maxIdleRows) {
            const PreciseTime lastDropped = m_traced[role]->lastVisible();
            table(role).addDrift(LogEnd::Later, documents(), lastDropped);
            beginTrace(role, lastDropped);
        }
    }
}

bool FanoutCache::hasQueuedKeys() const
{
    return std::ranges::any_of(m_tables, [](const auto &table) { return !table->queue().empty(); })
           || std::ranges::any_of(tracedJoins(), &TracedJoin::hasQueuedGroups);
}

bool FanoutCache::hasLookUpsDue(bool isUrgent) const
{
    return hasQueuedKeys() && m_lookUps.mayCount(isUrgent) && m_lookUps.now() > m_firstSettledAt;
}

bool FanoutCache::awaitsCensus() const
{
    for (int role = 1; role < std::ssize(m_tables); ++role) {
        if (!isIndexed(role) && !table(role).pass()) {
            return true;
        }
    }
    return m_hasSeenCascade && !hasCascadeSizes();
}

qint64 FanoutCache::lookUp(LogPosition read, bool isUrgent)
{
    m_read = read;
    m_now = m_lookUps.now();
    // The server's clock may have been set back since the start.
    m_firstSettledAt = std::min(m_firstSettledAt, m_now + m_settings.visibilityMargin);
    adoptPassesOfCensus();
    advanceTraces();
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
    std::vector<WantedRows> wantedRows;
    for (const auto &join : tracedJoins()) {
        join->addWantedRows(wantedRows);
    }
    const CountedKeys counted = m_lookUps.count(m_plan, wanted, wantedRows, m_read);
    if (counted.isEmpty()) {
        return 0;
    }

    Round round{counted.position, std::vector<Answers>(m_tables.size())};
    for (size_t role = 0; role < counted.passes.size(); ++role) {
        round.byRole[role].pass = counted.passes[role];
    }
    std::vector<bool> isAnswered(wanted.size());
    qint64 firstAnswers = 0;
    for (const CountedKeys::Count &count : counted.counts) {
        const int role = wanted[count.wanted].role;
        const KeyTable::Key key = keys[count.wanted];
        round.byRole[role].keys.push_back({key, count});
        firstAnswers += table(role)[key].counted < 0 ? 1 : 0;
        table(role).noteAnswer(key, count.documents, m_now);
        isAnswered[count.wanted] = true;
    }
    std::span<const FoundRows> found = counted.rows;
    for (const auto &join : tracedJoins()) {
        firstAnswers += join->takeRows(found, counted.position);
        join->takeCounts(round.byRole[join->firstJoin()].keys, counted.position);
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
    advanceTraces();
    return firstAnswers;
}

void FanoutCache::anchorRounds()
{
    for (; !m_rounds.empty() && m_rounds.front().position <= m_read; m_rounds.pop_front()) {
        for (int role = 1; role < std::ssize(m_tables); ++role) {
            Answers &answers = m_rounds.front().byRole[role];
            if (answers.keys.empty() && !answers.pass) {
                continue;
            }
            atReader(role, [&keys = table(role), found = std::move(answers)] {
                if (found.pass) {
                    keys.adopt(found.pass, true);
                }
                for (const KeyTable::Answer &answer : found.keys) {
                    keys.anchor(answer.key, answer.count);
                }
            });
        }
        ++m_version;
    }
    for (const auto &join : tracedJoins()) {
        join->anchorRows(m_read, m_now);
    }
}

void FanoutCache::adoptPassesOfCensus()
{
    for (int role = 1; role < std::ssize(m_tables); ++role) {
        const std::shared_ptr<const FullPass> &pass = statistics(role).pass;
        const FullPass *anchored = table(role).anchoredPass();
        const bool isParked = m_direct[role] && !m_direct[role]->tracksAllKeys();
        if (!pass || isParked || m_isAdoptingPass[role] || (anchored && anchored->started >= pass->started)) {
            continue;
        }
        if (m_read >= pass->endedAt) {
            m_isAdoptingPass[role] = true;
            atReader(role, [this, role, pass] {
                table(role).adopt(pass, true);
                m_isAdoptingPass[role] = false;
                ++m_version;
            });
        } else if (!table(role).pass()) {
            table(role).adopt(pass, false);
            ++m_version;
        }
    }
}

} // namespace joinwatch
