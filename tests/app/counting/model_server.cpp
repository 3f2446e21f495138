#include "tests/app/counting/model_server.h"

#include "app/binlog/value.h"
#include "models/causes/counting_cause.h"

namespace joinwatch::test {
namespace {

constexpr int itemIds = 24;
constexpr int keysPerJoin = 5;

std::string canonicalOf(int role, int key)
{
    std::string packed;
    const char letter = static_cast<char>('a' + key);
    appendKeyPart(packed,
                  role == Brands ? Value{.form = Value::Form::Binary, .text = {&letter, 1}} : Value{.integer = key});
    return packed;
}

int keyOf(Bytes spelling)
{
    const Value value = keyParts(spelling).front();
    return value.isInteger() ? static_cast<int>(value.integer) : std::tolower(value.text.front()) - 'a';
}

std::shared_ptr<const JoinPlan> modelPlan()
{
    auto plan = std::make_shared<JoinPlan>();
    plan->pipeline.roles = {{.table = "items"},
                            {.table = "sellers", .parent = Items},
                            {.table = "cities", .parent = Sellers},
                            {.table = "links", .parent = Items},
                            {.table = "tags", .parent = Links},
                            {.table = "brands", .parent = Items}};
    plan->roles.assign(ModelRoleCount, {.keyParts = {Comparing()}});
    plan->roles[Brands].keyParts.front().as = Comparing::As::Text;
    return plan;
}

} // namespace

std::set<int> ModelShop::keysReachedFrom(int firstKey, int role) const
{
    std::set<int> keys;
    if (role == Cities && cityOfSeller.contains(firstKey)) {
        keys.insert(cityOfSeller.at(firstKey));
    } else if (role == Tags) {
        for (auto [link, end] = tagsOfItem.equal_range(firstKey); link != end; ++link) {
            keys.insert(link->second);
        }
    } else if (role != Cities) {
        keys.insert(firstKey);
    }
    return keys;
}

int ModelShop::fanout(int role, int key) const
{
    return static_cast<int>(std::ranges::count_if(items, [&](const auto &entry) {
        const auto &[id, item] = entry;
        const int firstKey = role == Brands ? item.brand : role == Sellers || role == Cities ? item.seller : id;
        return keysReachedFrom(firstKey, role).contains(key);
    }));
}

class ModelServer::Queries : public LookUps
{
public:
    explicit Queries(ModelServer &server)
        : m_server(server)
    {}

    PreciseTime now() const override { return m_server.m_now; }
    SteadyClock::time_point steadyNow() const override { return SteadyClock::time_point(now().time_since_epoch()); }
    std::shared_ptr<const JoinPlan> plan() const override { return m_server.m_plan; }
    std::shared_ptr<const JoinStatistics> statistics(int) const override { return m_server.m_statistics; }
    bool mayCount(bool) const override { return true; }
    Cause problem() const override { return m_hasFailed ? Cause(CountingCause::LookUpTimedOut) : Cause(); }

    std::vector<std::string> canonicalForms(const JoinPlan &, int role, std::span<const Bytes> spellings) override
    {
        std::vector<std::string> forms;
        for (const Bytes spelling : spellings) {
            forms.push_back(canonicalOf(role, keyOf(spelling)));
        }
        return forms;
    }

    std::optional<Routes> routes(const JoinPlan &, int role, std::span<const Bytes> firstSpellings) override
    {
        if (m_server.m_habits.relinks && fails()) {
            return std::nullopt;
        }
        Routes routes;
        for (const Bytes spelling : firstSpellings) {
            m_server.passQueryTime();
            for (const int key : m_server.shopAfter(m_server.visibleCommits()).keysReachedFrom(keyOf(spelling), role)) {
                routes.canonicalPairs.emplace_back(spelling, canonicalOf(role, key));
            }
        }
        routes.position = positionOf(m_server.m_log.size());
        return routes;
    }

    CountedKeys count(const std::shared_ptr<const JoinPlan> &, std::span<const WantedKey> keys,
                      LogPosition read) override
    {
        m_hasFailed = m_server.m_isLocked || fails();
        if (m_hasFailed) {
            m_server.wait(Seconds(1));
            return {};
        }
        const PreciseTime started = now();
        const size_t snapshot = m_server.visibleCommits();
        const bool isSnapshot = m_server.m_habits.hasSnapshots && positionOf(snapshot) >= read;
        const auto fanout = [&](int role, int key) {
            m_server.passQueryTime();
            return m_server.shopAfter(isSnapshot ? snapshot : m_server.visibleCommits()).fanout(role, key);
        };

        CountedKeys counted;
        for (size_t index = 0; index < keys.size(); ++index) {
            if (!fails()) {
                const std::pair key(keys[index].role, keyOf(keys[index].spelling));
                counted.counts.push_back({index, fanout(key.first, key.second), started, isSnapshot});
                m_server.m_repeatedCounts += m_server.m_countedKeys.insert(key).second ? 0 : 1;
            }
        }
        auto pass = std::make_shared<FullPass>();
        if (const int role = keys.front().role; fails()) {
            for (int key = 0; key < itemIds; ++key) {
                if (const int documents = fanout(role, key)) {
                    pass->add(canonicalOf(role, key), documents);
                }
            }
            counted.passes.resize(ModelRoleCount);
            counted.passes[role] = pass;
        }
        counted.position = pass->endedAt = positionOf(isSnapshot ? snapshot : m_server.m_log.size());
        pass->started = started;
        pass->isSnapshot = isSnapshot;
        return counted;
    }

private:
    bool fails() { return m_server.m_habits.failsLookUps && !m_server.m_isCalm && m_server.m_random.bounded(4) == 0; }

    ModelServer &m_server;
    bool m_hasFailed = false;
};

ModelServer::ModelServer(quint32 seed, const Habits &habits)
    : m_random(seed)
    , m_habits(habits)
    , m_plan(modelPlan())
    , m_statistics(std::make_shared<JoinStatistics>(JoinStatistics{.meanFanout = 3, .documents = itemIds}))
{
    for (int id = 0; id < itemIds; ++id) {
        if (id % 3 != 0) {
            m_first.items[id] = {m_random.bounded(keysPerJoin), m_random.bounded(keysPerJoin)};
        }
        for (int links = m_random.bounded(4); links > 0; --links) {
            m_first.tagsOfItem.emplace(id, m_random.bounded(keysPerJoin));
        }
    }
    for (int seller = 1; seller < keysPerJoin; ++seller) {
        m_first.cityOfSeller[seller] = m_random.bounded(keysPerJoin);
    }
}

std::unique_ptr<FanoutCounter> ModelServer::makeCounter(const CountedSpan &span, size_t maxKeys)
{
    return std::make_unique<FanoutCounter>(std::make_unique<Queries>(*this),
                                           CountingSettings{"model", visibilityMargin, m_habits.hasSnapshots, maxKeys},
                                           span);
}

std::string ModelServer::spellingOf(int role, int key)
{
    if (role != Brands) {
        return canonicalOf(role, key);
    }
    std::string packed;
    const char letter = static_cast<char>((m_random.bounded(2) == 0 ? 'a' : 'A') + key);
    appendKeyPart(packed, {.form = Value::Form::Text, .text = {&letter, 1}, .charset = "ascii"});
    return packed;
}

void ModelServer::moveItem(Commit &commit, int id, int rows, bool isHidden)
{
    const ModelShop::Item &item = commit.after.items.at(id);
    for (const auto &[role, key] : {std::pair(Sellers, item.seller), {Links, id}, {Brands, item.brand}}) {
        appendStep(commit.steps, isHidden && role != Links ? Step{Step::Kind::UnseenMoves, role, {}}
                                                           : Step{Step::Kind::Move, role, spellingOf(role, key), rows});
    }
}

void ModelServer::changeItem(Commit &commit)
{
    const int id = m_random.bounded(itemIds);
    const bool existed = commit.after.items.contains(id);
    if (existed) {
        moveItem(commit, id, -1, m_habits.hidesMoves && m_random.bounded(8) == 0);
        commit.after.items.erase(id);
    }
    if (!existed || m_random.bounded(2) == 0) {
        commit.after.items[id] = {m_random.bounded(keysPerJoin), m_random.bounded(keysPerJoin)};
        moveItem(commit, id, 1, false);
    }
}

void ModelServer::addChange(Commit &commit, ModelRole role, int key)
{
    appendStep(commit.steps, {Step::Kind::Change, role, spellingOf(role, key)});
    commit.table = role;
    commit.documents += commit.after.fanout(role, key);
}

void ModelServer::relink(Commit &commit)
{
    const bool isSeller = m_random.bounded(2) == 0;
    const int key = m_random.bounded(isSeller ? keysPerJoin : itemIds);
    std::multimap<int, int> &links = commit.after.tagsOfItem;
    if (isSeller) {
        commit.after.cityOfSeller[key] = m_random.bounded(keysPerJoin);
    } else if (links.contains(key) && m_random.bounded(2) == 0) {
        links.erase(links.find(key));
    } else {
        links.emplace(key, m_random.bounded(keysPerJoin));
    }
    appendStep(commit.steps, {Step::Kind::Relink, isSeller ? Cities : Tags, spellingOf(Sellers, key)});
    addChange(commit, isSeller ? Sellers : Links, key);
}

void ModelServer::commit()
{
    Commit next{.after = shopAfter(m_log.size())};
    const int choice = m_random.bounded(100);
    if (choice < 1 && m_habits.replacesTable) {
        std::erase_if(next.after.items, [this](const auto &) { return m_random.bounded(2) == 0; });
        appendStep(next.steps, {Step::Kind::UnseenMoves, Items, {}, Step::anyNumber});
    } else if (choice < 4 && m_habits.relinks) {
        relink(next);
    } else if (choice < 40) {
        changeItem(next);
    } else {
        const auto role = static_cast<ModelRole>(m_random.bounded(static_cast<int>(Sellers), ModelRoleCount));
        const int first = m_random.bounded(role == Links ? itemIds : keysPerJoin);
        const int end = first + 1 + m_random.bounded(3);
        for (int key = first; key < end; ++key) {
            addChange(next, role, key);
        }
    }
    append(std::move(next));
}

void ModelServer::touch(ModelRole role, int key)
{
    Commit next{.after = shopAfter(m_log.size())};
    addChange(next, role, key);
    append(std::move(next));
}

void ModelServer::append(Commit commit)
{
    commit.time = m_now;
    const Milliseconds delay(m_random.bounded(static_cast<int>(visibilityMargin.count())));
    commit.visible = m_habits.showsCommitsLate ? m_now + delay : m_now;
    m_log.push_back(std::move(commit));
    wait(Milliseconds(1));
}

size_t ModelServer::visibleCommits() const
{
    return std::ranges::find_if(m_log, [this](const Commit &commit) { return commit.visible > m_now; }) - m_log.begin();
}

void ModelServer::passQueryTime()
{
    wait(Milliseconds(m_random.bounded(30)));
    if (!m_isCalm && m_random.bounded(12) == 0) {
        commit();
    }
}

Batch ModelServer::batchOf(size_t first, size_t end) const
{
    Batch batch{.file = "model.000001", .end = positionOf(end), .latest = m_log[end - 1].time};
    for (size_t index = first; index < end; ++index) {
        const Commit &commit = m_log[index];
        batch.transactions.push_back(
            {.committed = commit.time,
             .start = positionOf(index),
             .steps = {static_cast<quint32>(batch.steps.size()), static_cast<quint32>(commit.steps.size())},
             .rows = {static_cast<quint32>(batch.rows.size()), 1}});
        batch.steps += commit.steps;
        batch.rows.push_back({.table = commit.table, .updates = 1});
    }
    return batch;
}

} // namespace joinwatch::test
