#include "models/timeline/timeline.h"
#include "tests/support/scenario.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>
#include <QTest>

#include <numeric>

namespace joinwatch {

using namespace std::chrono_literals;

class TimelineTest : public QObject
{
    Q_OBJECT

    static constexpr Time start = test::Scenario::start;

    static TimeRange seconds(int from, int to) { return {start + Seconds(from), start + Seconds(to)}; }

private slots:
    void sumsAndPeaksMatchAPlainArrayInAnyOrder()
    {
        QRandomGenerator random(3);
        std::vector<qint64> truth(9000);
        Timeline timeline(2);
        for (int sample = 0; sample < 20'000; ++sample) {
            const int second = random.bounded(9000);
            qint64 count = sample % 500 == 0 ? random.bounded(1LL << 40) : random.bounded(50);
            count = sample % 7 == 0 ? -truth[second] / 2 : count;
            truth[second] += count;
            timeline.apply({.changes = {{start + Seconds(second), {{}, {.triggered = count}}}}});
        }
        for (int query = 0; query < 300; ++query) {
            const int from = random.bounded(8999);
            const int to = std::min(9000, from + 1 + random.bounded(query % 2 == 0 ? 100 : 9000));
            const std::vector<qint64> part(truth.begin() + from, truth.begin() + to);
            QCOMPARE(timeline.values({Metric::Triggered, 1}, seconds(from, to)), part);
            QCOMPARE(timeline.sum({Metric::Demand}, seconds(from, to)), std::accumulate(part.begin(), part.end(), 0LL));
            const auto highest = std::ranges::max_element(part);
            const Peak peak = timeline.peak({Metric::Triggered}, seconds(from, to));
            QCOMPARE(peak.value, static_cast<double>(*highest));
            QCOMPARE(peak.time, start + Seconds(from + (highest - part.begin())));
        }
    }

    void coverageTakesTheLaterQualityInAnyOrder()
    {
        QRandomGenerator random(5);
        std::vector<Quality> truth(500, Quality::Gap);
        CoverageMap coverage;
        for (int report = 0; report < 100; ++report) {
            const int from = random.bounded(480);
            const int to = from + random.bounded(20);
            const int rank = random.bounded(5);
            coverage.add({seconds(from, to), static_cast<Quality>(rank), QString::number(rank)});
            for (int second = from; second < to; ++second) {
                truth[second] = std::max(truth[second], static_cast<Quality>(rank));
            }
        }
        std::vector<Quality> tiled;
        for (const Coverage &span : coverage.spans(seconds(0, 500))) {
            tiled.insert(tiled.end(), span.range.length().count(), span.quality);
            QVERIFY(span.quality == Quality::Gap
                    || describe(span.cause) == QString::number(static_cast<int>(span.quality)));
        }
        QCOMPARE(tiled, truth);
        QCOMPARE(coverage.seenLength(seconds(0, 500)), Seconds(500 - std::ranges::count(truth, Quality::Gap)));
    }

    void neighbouringCoverageBecomesOneSpan()
    {
        CoverageMap coverage;
        for (const int second : {2, 0, 1}) {
            coverage.add({seconds(second, second + 1)});
        }
        QCOMPARE(coverage.spans(seconds(0, 3)).size(), 1U);
    }

    void spreadsDeliveriesWithoutLosingAny()
    {
        Timeline timeline(1);
        timeline.apply({.deliveries = {{seconds(0, 3), 10}, {seconds(3, 3), 5}}});
        QCOMPARE(timeline.values({Metric::Delivered}, seconds(0, 4)), (std::vector<qint64>{3, 3, 4, 5}));
        QCOMPARE(timeline.deliveryCoverage().at(start + 4s), Quality::Gap);
    }

    void keepsOneReadingOfEachJoinASecondInTimeOrder()
    {
        Timeline timeline(2);
        timeline.apply({.readings = {{.time = start + 3s, .role = 1, .compared = 1},
                                     {.time = start + 1s, .compared = 2},
                                     {.time = start + 3s, .compared = 3},
                                     {.time = start + 3s, .role = 1, .compared = 4},
                                     {.time = start + 30s}}});
        QList<int> compared;
        std::ranges::transform(timeline.readings(seconds(0, 30)), std::back_inserter(compared), &JoinReading::compared);
        QCOMPARE(compared, (QList{2, 4, 3}));
    }

    void givesBackEveryFieldOfAReading()
    {
        QRandomGenerator random(5);
        const auto any = [&random] {
            const std::array<int, 6> values{0, 1, 100, -1, random.bounded(1000), static_cast<int>(random.generate())};
            return values.at(random.bounded(6));
        };
        const auto witnesses = [&any] {
            return JoinReading::Witnesses{any(), Milliseconds(any() * 4'000'000'000LL)};
        };
        const auto fieldsOf = [](const JoinReading &one) {
            return std::tuple(one.time, one.role, one.period, one.arrived.count, one.arrived.age, one.waiting.count,
                              one.waiting.age, one.passedOver.count, one.passedOver.age, one.delay, one.compared,
                              one.differing, one.lost.count, one.lost.age, one.passedOverPercent);
        };
        Update update;
        for (int second = 0; second < 4000; ++second) {
            const auto delay = second % 3 == 0 ? std::nullopt : std::optional(Milliseconds(any()));
            update.readings.push_back({start + Seconds(second), any(), Seconds(any()), witnesses(), witnesses(),
                                       witnesses(), delay, any(), any(), witnesses(), any()});
        }
        Timeline timeline(2);
        timeline.apply(update);
        QVERIFY(std::ranges::equal(timeline.readings(seconds(0, 4000)), update.readings, {}, fieldsOf, fieldsOf));
    }

    void aTransactionThatIsReadAgainKeepsItsAuthor()
    {
        const Transaction unnamed{.time = start, .position = "binlog.000001:4", .parts = {{1, 5, 500}}};
        Transaction named = unnamed;
        named.author = Author{"batch", "10.0.0.7"};
        Timeline timeline(2);
        timeline.apply({.transactions = {unnamed, named, unnamed}});
        const std::vector<Transaction> kept = timeline.largestTransactions(seconds(0, 1), 5);
        QCOMPARE(kept.size(), 1U);
        QCOMPARE(describe(kept.front().author), "batch@10.0.0.7");
    }

    void aHotKeyOutlastsACrowdOfSmallOnes()
    {
        Timeline timeline(2);
        for (int second = 0; second < 180; ++second) {
            Update update{.keys = {{start + Seconds(second), 1, "hot", 1, 100}}};
            for (int key = 0; key < 30; ++key) {
                update.keys.push_back({start + Seconds(second), 1, QString::number(second * 30 + key), 1, 8});
            }
            timeline.apply(update);
        }
        const KeyLoad hottest = timeline.hotKeys(seconds(0, 180), 1).at(0);
        QCOMPARE(hottest.key, "hot");
        QCOMPARE(hottest.documents, 18'000);
        QVERIFY(timeline.hotKeys(seconds(0, 180), 10'000).size() <= 60);
    }

    void keepsEachTablesLargestTransaction()
    {
        Timeline timeline(2);
        timeline.apply({.transactions = {{.time = start, .position = "small", .parts = {{0, 3, 3}}}}});
        for (int size = 100; size < 200; ++size) {
            timeline.apply(
                {.transactions = {{.time = start, .position = QString::number(size), .parts = {{1, 1, size}}}}});
        }
        QCOMPARE(timeline.largestTransactionByTable(seconds(0, 1))[0]->position, "small");
        QCOMPARE(timeline.largestTransactions(seconds(0, 1), 100).size(), 6U);
        timeline.apply({.transactions = {{.time = start, .position = "199", .parts = {{1, 1, 500}}}}});
        const std::vector<Transaction> largest = timeline.largestTransactions(seconds(0, 1), 2);
        QCOMPARE(documentsOf(largest[0]), 500);
        QCOMPARE(documentsOf(largest[1]), 198);
    }

    void hoursDroppedForRoomBecomeGaps()
    {
        Timeline timeline(1);
        for (Time time = start; time < start + Timeline::capacity + 10h; time += 1h) {
            timeline.apply({.changes = {{time, {{.inserts = 1}}}}, .coverage = {{{time, time + 1h}}}});
        }
        QCOMPARE(timeline.coverage().at(start), Quality::Gap);
        QCOMPARE(timeline.counts(0, timeline.extent()).inserts, Timeline::capacity.count());
        QVERIFY(timeline.sawEarlierThan(timeline.extent().from));
    }

    void absurdTimesAndTablesDoNoHarm()
    {
        Timeline timeline(1);
        timeline.apply({.changes = {{start, {{.inserts = 1}, {.inserts = 9}}}}, .coverage = {{seconds(0, 1)}}});
        for (const Time time : {Time::min(), Time(), start + 24h * 365 * 70, Time::max()}) {
            timeline.apply({.changes = {{time, {{.inserts = 1}}}},
                            .deliveries = {{{time, start}, 0}},
                            .keys = {{start, 7, "key", 1, 1}},
                            .transactions = {{.time = start, .parts = {{-1, 1, 1}}}}});
        }
        QCOMPARE(timeline.extent(), seconds(0, 1));
        QCOMPARE(timeline.sum({Metric::Rows}, timeline.extent()), 1);
        QVERIFY(timeline.hotKeys(seconds(0, 1), 5).empty() && timeline.largestTransactions(seconds(0, 1), 5).empty());
    }
};

JOINWATCH_SUITE(TimelineTest)

} // namespace joinwatch

#include "timeline_test.moc"
