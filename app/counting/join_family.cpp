#include "app/counting/join_family.h"

namespace joinwatch {
namespace {

template <typename Item>
void makeDistinct(std::vector<Item> &items)
{
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

} // namespace

JoinFamily::JoinFamily(const JoinPlan &plan, int firstRole, KeyTables &tables, bool keepsHistory)
    : m_first(firstRole)
    , m_tables(tables)
    , m_keepsHistory(keepsHistory)
{
    for (const int role : plan.subtreeOf(firstRole)) {
        if (role != firstRole) {
            m_deeper.push_back({.role = role});
        }
        m_needsLookUps |= role != firstRole || !plan.roles[role].hasIntegerKey();
        // A pass is under way from the start, so every move can be near it.
        m_hasChanged |= !plan.roles[role].indexed;
    }
}

template <typename Function>
void JoinFamily::forEachTarget(Bytes spelling, const Function &function)
{
    const std::optional<KeyTable::Key> key = table(m_first).keyOf(spelling);
    function(table(m_first), key);
    for (const DeeperJoin &join : m_deeper) {
        const std::optional<Slice> route = key && *key < join.routeOf.size() ? join.routeOf[*key] : std::nullopt;
        if (!route) {
            function(table(join.role), std::optional<KeyTable::Key>());
            continue;
        }
        for (const KeyTable::Key target : route->of(join.targets)) {
            function(table(join.role), std::optional(target));
        }
    }
}

void JoinFamily::prepare(std::span<const Step> steps, const JoinPlan &plan, LookUps &lookUps)
{
    if (!m_hasChanged && std::ranges::none_of(steps, &Step::isChange)) {
        return;
    }
    std::vector<std::vector<Bytes>> spellings(m_tables.size());
    std::vector<Bytes> moved;
    for (const Step &step : steps) {
        (step.kind == Step::Kind::Move ? moved : spellings[step.role]).push_back(step.key);
    }
    std::vector<quint32> unparked;
    const PreciseTime now = lookUps.now();
    PreciseTime lastDropped;
    for (quint32 id = 0; id < m_parked->spellings.size(); ++id) {
        if (m_keepsHistory || m_parked->moves[id].lastVisible >= now) {
            unparked.push_back(id);
            moved.push_back(m_parked->spellings[id]);
        } else {
            lastDropped = std::max(lastDropped, m_parked->moves[id].lastVisible);
        }
    }
    makeDistinct(moved);
    std::ranges::copy(moved, std::back_inserter(spellings[m_first]));

    for (const int role : plan.subtreeOf(m_first)) {
        learnSpellings(role, std::move(spellings[role]), plan, lookUps);
        table(role).missMovesUntil(lastDropped);
    }
    for (DeeperJoin &join : m_deeper) {
        learnRoutes(join, moved, plan, lookUps);
    }

    for (const quint32 id : unparked) {
        const KeyMoves::Moved &parked = m_parked->moves[id];
        forEachTarget(m_parked->spellings[id], [&](KeyTable &keys, std::optional<KeyTable::Key> key) {
            if (key) {
                keys.moves().add(*key, parked);
            } else {
                keys.missMovesUntil(parked.lastVisible);
                keys.detachHistory();
            }
        });
    }
    if (!std::exchange(m_hasChanged, true)) {
        m_parked = std::make_unique<Parked>();
    }
}

void JoinFamily::learnSpellings(int role, std::vector<Bytes> spellings, const JoinPlan &plan, LookUps &lookUps)
{
    std::erase_if(spellings, [&](Bytes spelling) { return !table(role).needsCanonicalForm(spelling); });
    if (spellings.empty()) {
        return;
    }
    makeDistinct(spellings);
    const std::vector<std::string> forms = lookUps.canonicalForms(plan, role, spellings);
    for (size_t index = 0; index < forms.size(); ++index) {
        table(role).learnSpelling(spellings[index], forms[index]);
    }
}

void JoinFamily::learnRoutes(DeeperJoin &join, std::span<const Bytes> spellings, const JoinPlan &plan, LookUps &lookUps)
{
    const PreciseTime now = lookUps.now();
    if (now <= join.unsteadyUntil) {
        return;
    }
    absl::erase_if(join.unsteadyKeys, [now](const auto &unsteady) { return unsteady.second < now; });

    KeyTable &first = table(m_first);
    std::vector<Bytes> unrouted;
    absl::flat_hash_map<KeyTable::Key, std::vector<KeyTable::Key>> found;
    for (const Bytes spelling : spellings) {
        const std::optional<KeyTable::Key> key = first.keyOf(spelling);
        join.routeOf.resize(first.size());
        if (key && !join.routeOf[*key] && !join.unsteadyKeys.contains(*key) && found.try_emplace(*key).second) {
            unrouted.push_back(spelling);
        }
    }
    const std::optional<Routes> routes = unrouted.empty() ? std::nullopt : lookUps.routes(plan, join.role, unrouted);
    if (!routes) {
        return;
    }
    m_routedUpTo = std::max(m_routedUpTo, routes->position);
    for (const auto &[from, to] : routes->canonicalPairs) {
        if (const auto route = found.find(first.keyOfCanonical(from)); route != found.end()) {
            route->second.push_back(table(join.role).keyOfCanonical(to));
        }
    }
    for (auto &[key, targets] : found) {
        makeDistinct(targets); // A document counts once for a key, however many rows lead there.
        join.routeOf[key] = Slice{static_cast<quint32>(join.targets.size()), static_cast<quint32>(targets.size())};
        std::ranges::copy(targets, std::back_inserter(join.targets));
    }
}

void JoinFamily::move(Bytes spelling, qint32 documents, LogEnd end, PreciseTime visible, PreciseTime now)
{
    if (!m_hasChanged && !m_keepsHistory && visible < now) {
        table(m_first).missMovesUntil(visible);
        for (const DeeperJoin &join : m_deeper) {
            table(join.role).missMovesUntil(visible);
        }
    } else if (!tracksAllKeys()) {
        const quint32 id = m_parked->spellings.add(spelling);
        if (id == m_parked->moves.size()) {
            m_parked->moves.addKey();
        }
        m_parked->moves.move(id, end, documents, visible);
    } else {
        forEachTarget(spelling, [&](KeyTable &keys, std::optional<KeyTable::Key> key) {
            if (key) {
                keys.moves().move(*key, end, documents, visible);
            } else {
                keys.addDrift(end, std::max(std::abs(documents), 1), visible);
            }
        });
    }
}

void JoinFamily::forgetRoutes(int role, std::optional<KeyTable::Key> firstKey, PreciseTime visible)
{
    const auto join = std::ranges::find(m_deeper, role, &DeeperJoin::role);
    if (join == m_deeper.end()) {
        return;
    }
    if (!firstKey || !tracksAllKeys()) {
        *join = {.role = role, .unsteadyUntil = visible};
        return;
    }
    join->unsteadyKeys[*firstKey] = visible;
    if (*firstKey < join->routeOf.size()) {
        join->routeOf[*firstKey].reset();
    }
}

} // namespace joinwatch
