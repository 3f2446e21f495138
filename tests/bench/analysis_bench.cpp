#include "models/analysis/what_if.h"
#include "tests/support/scenario.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>
#include <QTest>

#include <ctime>

namespace joinwatch {

/// CPU time of the analysis, with 24 h of one-second history on 11 tables.
class AnalysisBench : public QObject
{
    Q_OBJECT

    static constexpr int tableCount = 11;
    static constexpr TimeRange day{test::Scenario::start, test::Scenario::start + std::chrono::hours(24)};

    static Observation dayOfTraffic(int meanFanout)
    {
        Pipeline pipeline = test::Scenario::shop();
        while (pipeline.roles.size() < tableCount) {
            pipeline.roles.push_back({.table = QString::number(pipeline.roles.size()), .parent = 0});
        }
        Observation observation(pipeline);
        QRandomGenerator random(1);
        for (Time time = day.from; time < day.to; time += Seconds(1)) {
            const TimeRange second{time, time + Seconds(1)};
            Update update{.changes = {{time, {{5, random.bounded(300, 500), 5}}, 300'000}},
                          .coverage = {{second}},
                          .deliveries = {{second, 1400}}};
            // The probe reports each join every second while it is behind, and every five while it is not.
            const bool isBehind = meanFanout > 20;
            for (int role = 0; role < tableCount && (isBehind || (time - day.from) % 5 == Seconds()); ++role) {
                const Seconds age = isBehind && role > 0 ? (time - day.from) / 3 : Seconds(1);
                update.readings.push_back(
                    {time, role, Seconds(isBehind ? 1 : 5), {3, age + Seconds(1)}, {3, age}, {}, age});
            }
            for (int table = 1; table < tableCount; ++table) {
                const qint64 triggered = random.bounded(10 * meanFanout);
                update.changes.front().tables.push_back({1, 3, 1, triggered, 1});
                update.keys.push_back({time, table, QString::number(random.bounded(30'000)), 1, triggered});
                update.transactions.push_back({.time = time, .parts = {{table, 5, triggered}}});
            }
            observation.apply(update);
        }
        return observation;
    }

    static void measure(const char *name, int rounds, const std::function<void()> &work)
    {
        const std::clock_t before = std::clock();
        for (int round = 0; round < rounds; ++round) {
            work();
        }
        qInfo("%-22s %8.2f ms", name, 1000.0 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC / rounds);
    }

private slots:
    void aDayOnElevenTables_data()
    {
        QTest::addColumn<int>("meanFanout");
        QTest::newRow("within the limits") << 5;
        QTest::newRow("overloaded all day") << 30;
    }

    void aDayOnElevenTables()
    {
        QFETCH(int, meanFanout);
        std::optional<Observation> observation;
        measure("fill, second by second", 1, [&] { observation = dayOfTraffic(meanFanout); });
        const Timeline &timeline = observation->timeline;
        Analysis analysis;
        measure("analyse 5 min", 20,
                [&] { analysis = analyse(*observation, {day.to - Seconds(300), day.to}, day.to); });
        measure("analyse 24 h", 20, [&] { analysis = analyse(*observation, day, day.to); });
        measure("peaks of 1,000 steps", 20, [&] { timeline.peaks({Metric::Rows}, day, Seconds(87)); });
        measure("hot keys", 20, [&] { timeline.hotKeys(day, 50); });
        measure("largest transactions", 20, [&] { timeline.largestTransactions(day, 50); });
        measure("what-if curve", 5, [&] { whatIfCurve(*observation, analysis); });
    }
};

JOINWATCH_SUITE(AnalysisBench)

} // namespace joinwatch

#include "analysis_bench.moc"
