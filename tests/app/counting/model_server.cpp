#include "tests/app/counting/model_server.h"

#include "app/binlog/value.h"
#include "models/causes/counting_cause.h"

#include <bit>

namespace joinwatch::test {
namespace {

int keyOf(Bytes spelling)
{
    const Value value = keyParts(spelling).front();
    return value.isInteger() ? static_cast<int>(value.integer) : std::stoi(std::string(value.text.substr(1)));
}

} // namespace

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
    std::shared_ptr<const CascadeSizes> cascadeSizes() const override { return nullptr; }
    bool mayCount(bool) const override { return true; }
    Cause problem() const override { return m_hasFailed ? Cause(CountingCause::LookUpTimedOut) : Cause(); }

    std::vector<std::string> canonicalForms(const JoinPlan &, int role, std::span<const Bytes> spellings) override
    {
        std::vector<std::string> forms;
        for (const Bytes spelling : spellings) {
            forms.push_back(m_server.canonicalOf(role, keyOf(spelling)));
        }
        return forms;
    }

    CountedKeys count(const std::shared_ptr<const JoinPlan> &, std::span<const WantedKey> keys,
                      std::span<const WantedRows> rows, LogPosition read) override
    {
        m_hasFailed = m_server.m_isLocked || fails();
        if (m_hasFailed) {
            m_server.wait(Seconds(1));
            return {};
        }
        const PreciseTime started = now();
        const size_t snapshot = m_server.visibleCommits();
        const bool isSnapshot = m_server.m_habits.hasSnapshots && positionOf(snapshot) >= read;
        const auto queried = [&]() -> const ModelTables & {
            m_server.passQueryTime();
            return m_server.tablesAfter(isSnapshot ? snapshot : m_server.visibleCommits());
        };

        CountedKeys counted;
        for (size_t index = 0; index < keys.size(); ++index) {
            if (!fails()) {
                const std::pair key(keys[index].role, keyOf(keys[index].spelling));
                counted.counts.push_back({index, queried().fanout(key.first, key.second), started, isSnapshot});
                m_server.m_repeatedCounts += m_server.m_countedKeys.insert(key).second ? 0 : 1;
            }
        }
        for (const WantedRows &wanted : rows) {
            FoundRows &found = counted.rows.emplace_back(FoundRows{.started = started, .isInSnapshot = isSnapshot});
            if (!wanted.spellings.empty()) {
                findRows(queried(), wanted, found);
            }
        }
        auto pass = std::make_shared<FullPass>();
        if (!keys.empty() && fails()) {
            const int role = keys.front().role;
            for (int key = 0; key < m_server.m_first.keyCount(role); ++key) {
                if (const int documents = queried().fanout(role, key)) {
                    pass->add(m_server.canonicalOf(role, key), documents);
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

    void findRows(const ModelTables &tables, const WantedRows &wanted, FoundRows &found)
    {
        for (const Bytes spelling : wanted.spellings) {
            if (!found.isReadable.empty() && fails()) {
                return;
            }
            found.isReadable.push_back(!m_server.m_habits.refusesRows || m_server.m_random.bounded(10) > 0);
            for (const ModelRow &row : tables.rows(wanted.role) | std::views::values) {
                const bool hasNull = std::ranges::any_of(wanted.joins, [&](int join) { return row.keys[join] < 0; });
                if (found.isReadable.back() && row.passes && !hasNull
                    && row.keys[wanted.soughtJoin] == keyOf(spelling)) {
                    addRow(row, wanted, found);
                }
            }
        }
    }

    void addRow(const ModelRow &row, const WantedRows &wanted, FoundRows &found)
    {
        found.counts.push_back(1);
        for (const int join : wanted.joins) {
            found.keys.push_back(
                {m_server.spellingOf(join, row.keys[join]), m_server.canonicalOf(join, row.keys[join])});
        }
    }

    ModelServer &m_server;
    bool m_hasFailed = false;
};

ModelServer::ModelServer(quint32 seed, const Habits &habits)
    : m_random(seed)
    , m_habits(habits)
    , m_layout(habits.hasRandomLayout ? randomLayout(m_random) : shopLayout())
    , m_plan(planOf(m_layout))
    , m_statistics(std::make_shared<JoinStatistics>(JoinStatistics{.meanFanout = 3, .documents = ModelTables::itemIds}))
    , m_first(m_layout, m_random)
{}

std::unique_ptr<FanoutCounter> ModelServer::makeCounter(const CountedSpan &span, size_t maxKeys)
{
    return std::make_unique<FanoutCounter>(std::make_unique<Queries>(*this),
                                           CountingSettings{.serverIdentity = "model",
                                                            .visibilityMargin = visibilityMargin,
                                                            .hasSnapshots = m_habits.hasSnapshots,
                                                            .maxKeys = maxKeys,
                                                            .maxIdleRows = 8},
                                           span);
}

std::string ModelServer::canonicalOf(int join, int key) const
{
    std::string packed;
    const std::string text = 'k' + std::to_string(key);
    appendKeyPart(packed,
                  m_layout[join].hasTextKey ? Value{.form = Value::Form::Binary, .text = text} : Value{.integer = key});
    return packed;
}

std::string ModelServer::spellingOf(int join, int key)
{
    if (key == ModelRow::null || !m_layout[join].hasTextKey) {
        return key == ModelRow::null ? std::string() : canonicalOf(join, key);
    }
    std::string packed;
    const std::string text = (m_random.bounded(2) == 0 ? 'k' : 'K') + std::to_string(key);
    appendKeyPart(packed, {.form = Value::Form::Text, .text = text, .charset = "ascii"});
    return packed;
}

/// Makes the steps that a reader of the binlog would. Here an image is unset if it does not pass the filter.
void ModelServer::logRow(Commit &commit, int role, const Image &before, const Image &after)
{
    const bool hidesForeignKeys = m_habits.hidesMoves && m_random.bounded(8) == 0;
    const std::vector<int> children = m_plan->childrenOf(role);
    RelinkingWriter relinking;
    relinking.begin(before && after);
    for (const Image *image : {&before, &after}) {
        relinking.beginImage(*image ? Passes::Yes : Passes::No, *image ? children.size() + 1 : 0);
        if (!*image) {
            continue;
        }
        relinking.addKey(role == 0 ? std::string() : spellingOf(role, (*image)->keys[role]));
        for (const int child : children) {
            const bool isHidden = hidesForeignKeys && image == &before && !m_layout[child].refersToParentsId;
            const std::string spelling = isHidden ? std::string() : spellingOf(child, (*image)->keys[child]);
            relinking.addKey(isHidden ? RowKeys::Key() : spelling);
            if (!m_plan->dependsOnOtherJoins(child) && (isHidden || !spelling.empty())) {
                appendStep(commit.steps,
                           {Step::Kind::Move, static_cast<quint8>(child), spelling, image == &before ? -1 : 1});
            }
        }
    }
    const auto stepRole = static_cast<quint8>(role);
    appendStep(commit.steps, {Step::Kind::Row, stepRole, relinking.packed()});
    if (role > 0 && before) {
        appendStep(commit.steps, {Step::Kind::Change, stepRole, spellingOf(role, before->keys[role])});
    }
    if (role > 0 && after) {
        appendStep(commit.steps, {before ? Step::Kind::ChangeOfNewKey : Step::Kind::Change, stepRole,
                                  spellingOf(role, after->keys[role])});
    }
}

void ModelServer::change(Commit &commit, int role, int id, const Image &after)
{
    const auto ifPassing = [](const Image &image) {
        return image && image->passes ? image : std::nullopt;
    };
    logRow(commit, role, ifPassing(commit.after.find(role, id)), ifPassing(after));
    const quint32 heldBefore = role == 0 ? 0 : commit.after.documentsHolding(role, id);
    commit.after.set(role, id, after);
    commit.documents += role == 0 ? 0 : std::popcount(heldBefore | commit.after.documentsHolding(role, id));
    commit.table = role;
}

void ModelServer::changeAtRandom(Commit &commit, int role)
{
    const int first = m_random.bounded(m_first.idCount(role));
    const int end = std::min(first + 1 + m_random.bounded(3), m_first.idCount(role));
    for (int id = first; id < end; ++id) {
        const bool keepsKeys = role > 0 && (!m_habits.relinks || m_random.bounded(2) == 0);
        const Image changed = m_random.bounded(4) == 0 ? Image() : commit.after.randomRow(role, id, m_random);
        change(commit, role, id, keepsKeys ? commit.after.find(role, id) : changed);
    }
}

void ModelServer::commit()
{
    Commit next{.after = tablesAfter(m_log.size())};
    const int choice = m_random.bounded(100);
    if (choice < 1 && m_habits.replacesTable) {
        for (int id = 0; id < ModelTables::itemIds; ++id) {
            next.after.set(Items, id, m_random.bounded(2) == 0 ? Image() : next.after.find(Items, id));
        }
        appendStep(next.steps, {Step::Kind::UnseenMoves, Items, {}, Step::anyNumber});
    } else {
        changeAtRandom(next, choice < 30 ? Items : m_random.bounded(1, static_cast<int>(ModelRoleCount)));
    }
    append(std::move(next));
}

void ModelServer::touch(ModelRole role)
{
    Commit next{.after = tablesAfter(m_log.size())};
    const auto &[id, row] =
        *std::ranges::find(m_first.rows(role), true, [](const auto &one) { return one.second.passes; });
    change(next, role, id, row);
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
