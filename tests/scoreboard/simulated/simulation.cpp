#include "tests/scoreboard/simulated/simulation.h"

#include "tests/scoreboard/judge/readings_text.h"
#include "tests/scoreboard/simulated/binlog_feed.h"
#include "tests/scoreboard/simulated/looks.h"

namespace joinwatch::scoreboard {
namespace {

constexpr int secondsOfACheck = 5;
constexpr int bytesPerDocument = 300;

/// As its DBA would write it, knowing neither the sync's speed nor its ways.
Pipeline pipelineOf(const Scenario &scenario)
{
    Pipeline pipeline{.name = "scoreboard"};
    for (int table = Products; table < scenario.tables; ++table) {
        Role role{.table = nameOf(Table(table)), .columns = {"version"}};
        if (table != Products) {
            role.parent = table == Regions ? Sellers : Products;
            role.foreignKey = QStringList{role.table + "_id"};
        }
        pipeline.roles.push_back(role);
    }
    pipeline.limits.enforced = scenario.sync == SyncKind::Throttled;
    pipeline.limits.combinedTps = scenario.combinedLimit;
    pipeline.limits.triggeredTps = scenario.triggeredLimit;
    pipeline.limits.delayWarningSeconds = scenario.warningDelay();
    if (scenario.hasSearchSide) {
        pipeline.search = SearchSettings{.index = "products"};
    }
    return pipeline;
}

/// One JoinWatch, opened now. It gets the whole binlog, but knows of search only from here on.
class SimulatedWatch
{
public:
    explicit SimulatedWatch(const World &world)
        : m_world(world)
        , m_observation(pipelineOf(world.scenario()))
        , m_probe(world.scenario().tables, {})
        , m_looks(looksInto(world))
        , m_writes(world.index().writes())
        , m_noOps(world.index().noOps())
    {
        Update opening{.censuses = censusesOf(world.database())};
        opening.mysql = MysqlHealth{.state = ConnectionState::Live, .method = Method::Binlog};
        opening.lookBack = LookBackProgress();
        m_observation.apply(opening);
    }

    /// Call it once for each second that the world has run.
    void catchUp(bool isLast)
    {
        Update update = binlogSince(m_world, std::exchange(m_reported, static_cast<int>(m_world.now())));
        if (m_world.scenario().hasSearchSide) {
            for (const RowChange &change : update.rowChanges) {
                m_probe.add(change);
            }
            update.readings = m_readings = m_probe.round(m_looks, isLast);
            update.deliveries.push_back(takeDelivery());
            update.search = searchHealth();
        }
        m_observation.apply(update);
    }

    const Observation &observation() const { return m_observation; }

    Answer answer(Seconds shown, bool keepsReadings) const
    {
        Answer answer = answerOf(m_observation, simulatedOrigin, preciseTimeOf(m_world.now()), shown);
        answer.remarks = keepsReadings ? textOf(m_readings) + u' ' + answer.remarks : QString();
        return answer;
    }

private:
    DeliverySample takeDelivery()
    {
        const Time now = simulatedOrigin + Seconds(m_reported);
        const SearchIndex &index = m_world.index();
        return {.range = {now - Seconds(1), now},
                .delivered = index.writes() - std::exchange(m_writes, index.writes()),
                .noOps = index.noOps() - std::exchange(m_noOps, index.noOps())};
    }

    SearchHealth searchHealth() const
    {
        const qint64 documents = std::ssize(m_world.database().liveProducts());
        SearchHealth health{.state = ConnectionState::Live,
                            .lastReply = preciseTimeOf(m_world.now()),
                            .documents = documents,
                            .bytes = documents * bytesPerDocument,
                            .refreshInterval = Seconds(m_world.scenario().refreshInterval)};
        for (const Role &role : m_observation.pipeline.roles) {
            health.joins.push_back({.fields = {{"version", role.table + "_version"}}});
        }
        return health;
    }

    const World &m_world;
    Observation m_observation;
    FreshnessProbe m_probe;
    ProbeLooks m_looks;
    std::vector<JoinReading> m_readings;
    int m_reported = 0;
    qint64 m_writes;
    qint64 m_noOps;
};

} // namespace

Observation watchUntil(World &world, int second)
{
    SimulatedWatch watch(world);
    while (world.now() < second) {
        world.runUntil(static_cast<int>(world.now()) + 1);
        watch.catchUp(false);
    }
    return watch.observation();
}

Outcome simulate(const Scenario &scenario, bool keepsReadings)
{
    World world(scenario);
    world.runUntil(scenario.opened);
    SimulatedWatch window(world);
    std::optional<SimulatedWatch> check;
    std::vector<Answer> answers;
    std::optional<Answer> checkAnswer;

    for (int second = scenario.opened + 1; second <= scenario.closed; ++second) {
        world.runUntil(second);
        window.catchUp(false);
        answers.push_back(window.answer(std::chrono::minutes(15), keepsReadings));

        if (second == scenario.checked) {
            check.emplace(world);
        } else if (check && second < scenario.checked + secondsOfACheck) {
            check->catchUp(false);
        } else if (check) {
            check->catchUp(true);
            checkAnswer = check->answer(std::chrono::hours(1), keepsReadings);
            check.reset();
        }
    }
    return judge(world, answers, checkAnswer);
}

} // namespace joinwatch::scoreboard
