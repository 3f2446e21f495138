#include "app/fanout/fanout_cache.h"

#include "app/fanout/key_queries.h"

namespace joinwatch {
namespace {

template <typename Function>
void inChunks(std::span<const Bytes> spellings, size_t parts, const Function &function)
{
    const size_t size = maxKeysPerQuery / parts;
    for (size_t first = 0; first < spellings.size(); first += size) {
        function(spellings.subspan(first, std::min(size, spellings.size() - first)));
    }
}

void makeDistinct(std::vector<Bytes> &spellings)
{
    std::ranges::sort(spellings);
    spellings.erase(std::unique(spellings.begin(), spellings.end()), spellings.end());
}

} // namespace

FanoutCache::FanoutCache(WatchedServer &server, Session &session, PreciseTime seenFrom,
                         Milliseconds leastLookUpInterval)
    : m_server(server)
    , m_session(session)
    , m_plan(server.plan())
    , m_lookUps(server, session, m_tables, leastLookUpInterval)
{
    forgetKeys(seenFrom);
}

bool FanoutCache::refreshPlan()
{
    const std::shared_ptr<const JoinPlan> old = std::exchange(m_plan, m_server.plan());
    const auto shardCount = [](const PlannedRole &role) {
        return role.tables.size();
    };
    if (!std::ranges::equal(old->roles, m_plan->roles, {}, shardCount, shardCount)) {
        // A look-up made after a shard appeared, but before the reader knew, has left that shard's rows out.
        m_lookUps.askAgain();
    }
    return old == m_plan
           || std::ranges::equal(old->roles, m_plan->roles, {}, &PlannedRole::keyParts, &PlannedRole::keyParts);
}

bool FanoutCache::isFull() const
{
    size_t keys = 0;
    for (const auto &table : m_tables) {
        keys += table->size();
    }
    return keys > maxKeys;
}

void FanoutCache::forgetKeys(PreciseTime visible)
{
    m_lookUps.forgetAnswers();
    m_tables.clear();
    m_joins.assign(m_plan->roles.size(), {});
    for (int role = 0; role < std::ssize(m_plan->roles); ++role) {
        m_tables.push_back(std::make_unique<KeyTable>(KeyQueries::spellingsAreCanonical(m_plan->roles[role]), visible));
        const int parent = m_plan->pipeline.roles[role].parent;
        m_joins[role].first = parent > 0 ? m_joins[parent].first : role;
        if (parent > 0) {
            m_joins[m_joins[role].first].routes.push_back({.role = role});
        }
    }
}

bool FanoutCache::ignoresMove(int role, PreciseTime visible) const
{
    // Only moves between a change and its look-up count, or those so near a look-up that they unsettle it.
    return visible < m_recently && !m_joins[role].hasChanged;
}

void FanoutCache::prepare(const Batch &batch)
{
    m_recently = m_server.now();
    bool needsServer = false;
    for (int role = 1; role < std::ssize(m_joins); ++role) {
        // A pass is under way from the start, so every move can be near it.
        m_joins[m_joins[role].first].hasChanged |= !isIndexed(role);
        needsServer |= !m_joins[role].routes.empty() || !KeyQueries::spellingsAreCanonical(m_plan->roles[role]);
    }
    if (!needsServer) {
        return;
    }

    std::vector<std::vector<Bytes>> unknown(m_joins.size());
    std::vector<std::vector<Bytes>> moved(m_joins.size());
    for (ByteReader steps(batch.steps); !steps.atEnd();) {
        const Step step = takeStep(steps);
        if (step.kind == Step::Kind::Break) {
            const std::vector<int> broken = m_plan->subtreeOf(step.role);
            for (Join &join : m_joins) {
                for (Routes &routes : join.routes) {
                    routes.targets.resize(std::ranges::count(broken, routes.role) > 0 ? 0 : routes.targets.size());
                }
            }
        } else if (step.kind == Step::Kind::Move) {
            moved[step.role].push_back(step.key);
        } else if (step.kind != Step::Kind::UnknownChanges) {
            m_joins[m_joins[step.role].first].hasChanged = true;
            unknown[step.role].push_back(step.key);
        }
    }

    const PreciseTime latestVisible = batch.latest + visibilityMargin(m_server.settings());
    try {
        for (int role = 1; role < std::ssize(m_joins); ++role) {
            if (ignoresMove(role, latestVisible)) {
                moved[role].clear();
            }
            makeDistinct(moved[role]);
            std::ranges::copy(moved[role], std::back_inserter(unknown[role]));
            std::erase_if(unknown[role], [&](Bytes spelling) { return !table(role).needsCanonicalForm(spelling); });
            makeDistinct(unknown[role]);
            m_session.use([&](Connection &connection) {
                learnSpellings(connection, role, unknown[role]);
                for (Routes &routes : m_joins[role].routes) {
                    learnRoutes(connection, role, routes, moved[role]);
                }
            });
        }
    } catch (const MysqlError &error) {
        // Keys that stay unknown count with the mean N, and their moves break the epoch.
        if (error.isConnectionLost()) {
            throw;
        }
    }
}

void FanoutCache::learnSpellings(Connection &connection, int role, std::span<const Bytes> spellings)
{
    inChunks(spellings, m_plan->roles[role].keyParts.size(), [&](std::span<const Bytes> chunk) {
        const std::vector<std::string> forms = KeyQueries(*m_plan, role).canonicalForms(connection, chunk);
        for (size_t index = 0; index < chunk.size(); ++index) {
            table(role).learnSpelling(chunk[index], forms.at(index));
        }
    });
}

void FanoutCache::learnRoutes(Connection &connection, int role, Routes &routes, std::span<const Bytes> spellings)
{
    KeyTable &first = table(role);
    const PlannedRole &planned = m_plan->roles[role];
    const bool canSeek = std::ranges::none_of(planned.keyParts, &Comparing::convertsKey)
                         && std::ranges::all_of(planned.tables, [&](const TableSchema &shard) {
                                return shard.indexOn(planned.key) != nullptr;
                            });
    if (!canSeek || m_server.isBusy()) {
        return;
    }
    std::vector<Bytes> unrouted;
    for (const Bytes spelling : spellings) {
        const KeyTable::Key key = *first.keyOf(spelling);
        routes.targets.resize(first.size(), Routes::unknown);
        if (routes.targets[key] == Routes::unknown) {
            unrouted.push_back(spelling);
        }
    }
    inChunks(unrouted, planned.keyParts.size(), [&](std::span<const Bytes> chunk) {
        absl::flat_hash_map<KeyTable::Key, KeyTable::Key> found;
        KeyQueries(*m_plan, routes.role).route(connection, chunk, [&](Bytes from, Bytes to) {
            if (const std::optional<KeyTable::Key> key = first.findCanonical(from)) {
                const auto [route, isNew] = found.emplace(*key, table(routes.role).keyOfCanonical(to));
                route->second = isNew ? route->second : Routes::unknown; // The key is not unique.
            }
        });
        for (const Bytes spelling : chunk) {
            const KeyTable::Key key = *first.keyOf(spelling);
            routes.targets[key] = found.contains(key) ? found[key] : Routes::nowhere;
        }
    });
}

void FanoutCache::move(const Step &step, PreciseTime visible)
{
    KeyTable &first = table(step.role);
    const Join &join = m_joins[step.role];
    const bool isIgnored = ignoresMove(step.role, visible);
    const std::optional<KeyTable::Key> key = isIgnored ? first.findSpelling(step.key) : first.keyOf(step.key);
    if (!key) {
        if (!isIgnored) {
            breakJoins(step.role, visible);
        }
        return;
    }
    first.move(*key, step.count, visible);
    for (const Routes &routes : join.routes) {
        const KeyTable::Key target = *key < routes.targets.size() ? routes.targets[*key] : Routes::unknown;
        if (target == Routes::unknown) {
            table(routes.role).breakEpoch(visible);
        } else if (target != Routes::nowhere) {
            table(routes.role).move(target, step.count, visible);
        }
    }
}

void FanoutCache::breakJoins(int role, PreciseTime visible)
{
    for (const int broken : m_plan->subtreeOf(role)) {
        table(broken).breakEpoch(visible);
    }
}

void FanoutCache::adoptPasses(LogPosition read)
{
    for (int role = 1; role < std::ssize(m_tables); ++role) {
        const std::shared_ptr<const FullPass> pass = isIndexed(role) ? nullptr : m_server.fullPass(role);
        if (pass && table(role).anchoredPass() != pass.get()) {
            const bool hasPassedIt = read >= pass->endedAt;
            if (hasPassedIt || !table(role).pass()) {
                table(role).adopt(pass, hasPassedIt);
            }
        }
    }
}

} // namespace joinwatch
