#include "models/views/plots.h"
#include "models/views/polyline.h"
#include "models/views/ticks.h"
#include "tests/support/suite.h"
#include "tests/support/synthetic_incident.h"

#include <QRandomGenerator>
#include <QTest>

#include <cmath>
#include <random>

namespace joinwatch::test {

using namespace std::chrono_literals;

class PlotsTest : public QObject
{
    Q_OBJECT

    static constexpr Time end = SyntheticIncident::end;

    static Plot plot(const Observation &observation, PlotKind kind, TimeRange range, int buckets = 400)
    {
        return plotOf(Scene(observation, range, std::nullopt, QTimeZone::utc(), Masking::Shown), kind, buckets);
    }

private slots:
    void aSimplifiedLinePassesNearEveryPoint()
    {
        QRandomGenerator random(3);
        QList<QPointF> points;
        for (int x = 0; x < 2000; ++x) {
            const double spike = random.bounded(50) == 0 ? random.bounded(20.0) : 0;
            points << QPointF(x, 10 * std::sin(x / 100.0) + random.bounded(0.5) + spike);
        }
        const QList<QPointF> line = simplified(points, 0.5);
        QVERIFY(line.size() < points.size() / 4);
        QCOMPARE(line.first(), points.first());
        QCOMPARE(line.last(), points.last());
        for (const QPointF &point : points.mid(1)) {
            const auto after = std::ranges::lower_bound(line, point.x(), {}, &QPointF::x);
            const QPointF before = *std::prev(after);
            const double drawn =
                std::lerp(before.y(), after->y(), (point.x() - before.x()) / (after->x() - before.x()));
            QVERIFY(std::abs(drawn - point.y()) <= 0.5);
        }
    }

    void everyBucketShowsItsBusiestSecondWhateverTheZoom()
    {
        const SyntheticIncident incident(manyLongNames());
        const Update update = incident.history(2h);
        Observation observation(incident.pipeline);
        observation.apply(update);
        std::map<Time, double> rows;
        for (const ChangeSample &sample : update.changes) {
            for (const TableCounts &table : sample.tables) {
                rows[sample.time] += static_cast<double>(table.inserts + table.updates);
            }
        }

        std::mt19937 random(7);
        for (int round = 0; round < 30; ++round) {
            const Time from = end - 2h + Seconds(random() % 7000);
            const TimeRange range{from, std::min(end, from + Seconds(1 + random() % 7200))};
            const int most = static_cast<int>(10 + random() % 600);
            const Plot drawn = plot(observation, PlotKind::Combined, range, most);
            QVERIFY(drawn.buckets.count() <= most);
            QCOMPARE(std::ssize(drawn.traces), 5);
            std::vector<double> busiest(drawn.buckets.count());
            for (Time time = range.from; time < range.to; time += 1s) {
                double &peak = busiest.at(drawn.buckets.indexOf(time));
                peak = std::max(peak, rows[time]);
            }
            for (int bucket = 0; bucket < drawn.buckets.count(); ++bucket) {
                QCOMPARE(drawn.heightAt(bucket), busiest[bucket]);
            }
        }
    }

    void aHugeBurstIsClippedAndKeepsItsValue()
    {
        const Plot drawn = plot(SyntheticIncident().observation(), PlotKind::Triggered, {end - 1h, end});
        QCOMPARE(drawn.top, 2000);
        QCOMPARE(std::ssize(drawn.clipped), 1);
        QVERIFY(drawn.clipped[0].value >= 2'700'000);
        QCOMPARE(drawn.clipped[0].ink.table, 2);
        QVERIFY(drawn.buckets.rangeOf(drawn.clipped[0].bucket).contains(SyntheticIncident::burst));
    }

    void aGapIsNeverZero()
    {
        const SyntheticIncident incident;
        Observation observation(incident.pipeline);
        observation.apply(incident.calm({end - 300s, end - 200s}));
        observation.apply(incident.calm({end - 100s, end}));
        for (const PlotKind kind : {PlotKind::Combined, PlotKind::Triggered, PlotKind::Backlog, PlotKind::Delivery}) {
            const Plot drawn = plot(observation, kind, {end - 300s, end});
            QCOMPARE(drawn.gaps, (std::vector<TimeRange>{{end - 200s, end - 100s}}));
            QVERIFY(!drawn.heightAt(drawn.buckets.indexOf(end - 150s)));
            QVERIFY(drawn.heightAt(drawn.buckets.indexOf(end - 50s)));
        }
        const Plot delivery = plot(observation, PlotKind::Delivery, {end - 300s, end});
        QVERIFY(std::ranges::none_of(delivery.traces.at(1).values, [](auto value) { return value.has_value(); }));
    }

    void aGapNarrowerThanABucketIsStillMarked()
    {
        const SyntheticIncident incident;
        Observation observation(incident.pipeline);
        observation.apply(incident.calm({end - 1h, end - 103s}));
        observation.apply(incident.calm({end - 102s, end}));
        QCOMPARE(std::ssize(plot(observation, PlotKind::Combined, {end - 1h, end}).gaps), 1);
    }

    void estimatesAreFlagged()
    {
        Observation observation = SyntheticIncident().observation();
        observation.apply({.coverage = {{{end - 50min, end - 40min}, Quality::Estimated}}});
        const Plot drawn = plot(observation, PlotKind::Triggered, {end - 1h, end});
        QCOMPARE(drawn.flagged, (std::vector<TimeRange>{{end - 50min, end - 40min}}));
    }

    void aDelayLastsUntilTheNextSampleUnlessThatIsOverdue()
    {
        const SyntheticIncident incident;
        Observation observation(incident.pipeline);
        observation.apply(incident.calm({end - 1200s, end}));
        QVERIFY(plot(observation, PlotKind::Freshness, {end - 1200s, end}).textWhenEmpty.startsWith("Not measured"));
        for (const Seconds before : {1190s, 1130s, 30s}) {
            observation.apply({.delays = {{end - before, Side::Secondary, 7s, false, 60s}}});
        }
        const Plot drawn = plot(observation, PlotKind::Freshness, {end - 1200s, end});
        QCOMPARE(drawn.heightAt(drawn.buckets.indexOf(end - 1160s)), 7);
        QVERIFY(!drawn.heightAt(drawn.buckets.indexOf(end - 150s)));
    }

    void ticksAreRoundInTheirZone()
    {
        const QTimeZone kathmandu(5 * 3600 + 45 * 60);
        QStringList labels;
        for (const TimeTick &tick : timeTicks({end - 6h, end}, kathmandu, 4)) {
            labels << tick.label;
        }
        QCOMPARE(labels, QStringList({"02:00", "04:00", "06:00"}));
    }

    void axisTopsAreRound()
    {
        QCOMPARE(roundAxisTop(0), 2);
        QCOMPARE(roundAxisTop(1875), 2000);
        QCOMPARE(roundAxisTop(2'700'200), 3'000'000);
        QCOMPARE(roundDurationTop(1198), 1200);
    }
};

JOINWATCH_SUITE(PlotsTest)

} // namespace joinwatch::test

#include "plots_test.moc"
