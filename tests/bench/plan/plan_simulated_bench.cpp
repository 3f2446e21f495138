#include "models/plan/change_plan.h"
#include "tests/scoreboard/simulated/binlog_feed.h"
#include "tests/scoreboard/simulated/simulation.h"
#include "tests/support/suite.h"

#include <QTest>

namespace joinwatch::scoreboard {

/// Plans against the scoreboard's five syncs. An earlier burst shows the sync's speed, and in half of the runs part of
/// it is still queued. The same world is then played twice more: with the statement as it is, and with its script.
class PlanSimulatedBench : public QObject
{
    Q_OBJECT

    struct Trial
    {
        double delayError = 0;
        bool isPaced = false;
        bool breaches = false;
        double usedShare = 0;
        double longestWait = 0;
        double busiestRate = 0; ///< Triggered writes a second, over ten seconds.
    };

    struct Statement
    {
        int at = 0;
        Table table = Sellers;
        std::vector<int> keys;
    };

    static double triggeredSpeedOf(const Scenario &scenario)
    {
        return scenario.sync == SyncKind::Throttled ? scenario.triggeredLimit : scenario.speed;
    }

    /// The keys are those that the burst leaves alone, less any that no pace could help.
    static std::shared_ptr<Price> chooseKeys(const World &world, double documents, Statement &statement)
    {
        auto price = std::make_shared<Price>();
        for (int key = 0; key < world.database().keys(statement.table) && price->work.triggered < documents; ++key) {
            const auto fanout = static_cast<double>(world.database().productsOf(statement.table, key).size());
            if (fanout <= world.scenario().largestOrdinaryFanout / 2.0) {
                price->addRow({.combined = 1, .triggered = fanout}, {});
                statement.keys.push_back(key);
            }
        }
        return price;
    }

    static double longestWaitAsItIs(const Scenario &scenario, const Statement &statement)
    {
        World world(scenario);
        world.runUntil(statement.at);
        for (const int key : statement.keys) {
            world.update(statement.table, key);
        }
        const qsizetype end = std::ssize(world.database().log());
        double longest = 0;
        do {
            world.runUntil(static_cast<int>(world.now()) + 1);
            longest = std::max(longest, world.truths().back().queuedFor);
        } while (world.truths().back().queue.oldest < end);
        return longest;
    }

    /// The triggered writes of the seconds from `from` on.
    static double triggeredIn(const Database &database, double from, double length)
    {
        double documents = 0;
        for (qsizetype place = database.placeAt(from); place < database.placeAt(from + length); ++place) {
            documents += database.log()[place].table == Products ? 0 : database.log()[place].documents;
        }
        return documents;
    }

    /// A breach is a wait above the warning threshold, or ten seconds above an enforced limit.
    static void playScript(const Scenario &scenario, const Statement &statement, const PacedChange &paced, Trial &trial)
    {
        World world(scenario);
        world.runUntil(statement.at);
        const double start = statement.at + paced.chunks.front().after.count();
        const double end = statement.at + paced.duration.count();
        auto key = statement.keys.begin();
        double documents = 0;
        for (const Chunk &chunk : paced.chunks) {
            while (world.now() < statement.at + chunk.after.count()) {
                world.work();
                world.endStep(true);
            }
            for (qint64 row = 0; row < chunk.rows; ++row) {
                world.update(statement.table, *key++);
            }
            documents += chunk.work.triggered;
        }
        world.runUntil(static_cast<int>(end) + 30);

        const Database &database = world.database();
        for (int second = static_cast<int>(start) + 1; second < world.now(); ++second) {
            const Truth &truth = world.truths()[second];
            const bool isOwnWait = second - truth.queuedFor >= start;
            trial.longestWait = std::max(trial.longestWait, isOwnWait ? truth.queuedFor : 0);
            trial.busiestRate = std::max(trial.busiestRate, triggeredIn(database, second, 10) / 10);
        }
        trial.breaches = trial.longestWait > scenario.warningDelay()
                         || (scenario.sync == SyncKind::Throttled && trial.busiestRate > scenario.triggeredLimit);
        const auto asked = static_cast<double>(database.askedFrom(database.placeAt(start))
                                               - database.askedFrom(database.placeAt(end)));
        const double free =
            std::min(scenario.speed * (end - start) - (asked - documents),
                     scenario.triggeredLimit * (end - start) - (triggeredIn(database, start, end - start) - documents));
        trial.isPaced = true;
        trial.usedShare = documents / free;
    }

    static Trial trialOf(quint64 seed)
    {
        Scenario scenario = scenarioOf(seed);
        Dice dice(seed);
        const double speed = triggeredSpeedOf(scenario);
        const double burstSeconds = dice.between(60, 90);
        const double documents = speed * dice.between(40, 150);
        scenario.fault = {FaultKind::Burst, Sellers, 120, 121, speed * burstSeconds};
        scenario.products = std::max(scenario.products, static_cast<int>(1.5 * (documents + scenario.fault.size)));
        Statement statement{.at = 120 + static_cast<int>(burstSeconds * (dice.chance(0.5) ? 0.7 : 3))};

        World world(scenario);
        world.runUntil(90);
        const Observation observation = watchUntil(world, statement.at);
        const Time now = simulatedOrigin + Seconds(statement.at);
        const ChangePlan plan =
            planChange(chooseKeys(world, documents, statement), analyse(observation, {simulatedOrigin, now}, now));

        const double truth = longestWaitAsItIs(scenario, statement);
        Trial trial{.delayError = plan.asItIs.delay.count() / truth - 1};
        if (plan.paced) {
            playScript(scenario, statement, *plan.paced, trial);
        }
        if (qEnvironmentVariableIsSet("JOINWATCH_TRACE")) {
            qInfo("seed %llu %s: speed %.0f, taken as %.0f; load %.0f, taken as %.0f; backlog %.0f; delay %.0f s, "
                  "predicted %.0f s; used %.2f; script: wait %.1f s, busiest %.0f/s%s",
                  seed, qPrintable(nameOf(scenario.sync)), scenario.speed, plan.capacity.high, world.ordinaryDemand(),
                  documentsOf(plan.load.value_or(Load())), plan.backlog.value_or(-1), truth, plan.asItIs.delay.count(),
                  trial.usedShare, trial.longestWait, trial.busiestRate, trial.breaches ? "; breach" : "");
        }
        return trial;
    }

private slots:
    void delayAndScript()
    {
        const int first = qEnvironmentVariable("JOINWATCH_FIRST_SEED", "1000000").toInt();
        const int seeds = qEnvironmentVariable("JOINWATCH_SEEDS", "200").toInt();
        std::map<SyncKind, std::vector<Trial>> trials;
        for (int seed = first; seed < first + seeds; ++seed) {
            trials[scenarioOf(seed).sync].push_back(trialOf(seed));
        }
        for (auto &ofSync : trials) {
            std::vector<Trial> &all = ofSync.second;
            const auto count = [&all](const auto &holds) {
                return static_cast<int>(std::ranges::count_if(all, holds));
            };
            const auto errorOf = [](const Trial &trial) {
                return std::abs(trial.delayError);
            };
            std::ranges::sort(all, {}, errorOf);
            qInfo("%-12s %zu runs. Delay within 15%%: %d (median error %.0f%%, worst %+.0f%%). Scripts: %d, with no "
                  "breach: %d, using 70%% of what is free: %d",
                  qPrintable(nameOf(ofSync.first)), all.size(),
                  count([&](const Trial &trial) { return errorOf(trial) <= 0.15; }), 100 * errorOf(all[all.size() / 2]),
                  100 * all.back().delayError, count(std::mem_fn(&Trial::isPaced)),
                  count([](const Trial &trial) { return trial.isPaced && !trial.breaches; }),
                  count([](const Trial &trial) { return trial.usedShare >= 0.7; }));
        }
    }
};

JOINWATCH_SUITE(PlanSimulatedBench)

} // namespace joinwatch::scoreboard

#include "plan_simulated_bench.moc"
