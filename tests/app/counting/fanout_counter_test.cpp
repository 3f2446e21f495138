#include "models/causes/counting_cause.h"
#include "tests/app/counting/model_server.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace joinwatch;
using namespace joinwatch::test;

namespace {

/// The sum of what counters have reported.
struct ReportedCounts
{
    std::map<Time, std::array<TableCounts, ModelRoleCount>> counts;
    std::map<Time, Quality> qualities;
    std::vector<Cause> causes;

    void take(FanoutCounter &counter)
    {
        const Update update = counter.takeUpdate().value_or(Update());
        for (const ChangeSample &sample : update.changes) {
            for (size_t table = 0; table < ModelRoleCount; ++table) {
                counts[sample.time][table] += sample.tables[table];
            }
        }
        for (const Coverage &coverage : update.coverage) {
            causes.push_back(coverage.cause);
            for (Time second = coverage.range.from; second < coverage.range.to; second += Seconds(1)) {
                qualities[second] = std::max(qualities[second], coverage.quality);
            }
        }
    }

    TableCounts total(int table) const
    {
        TableCounts sum;
        for (const auto &[second, tables] : counts) {
            sum += tables[table];
        }
        return sum;
    }
};

/// A watch that is opened on a server with some history, and whose parts take turns in a random order.
class RandomWatch
{
public:
    RandomWatch(ModelServer &server, quint32 seed, size_t maxKeys)
        : m_server(server)
        , m_random(seed)
        , m_stretchStart(server.log().size())
        , m_nextEarlier(m_stretchStart)
        , m_stretchEnd(m_stretchStart)
        , m_stretchStartSecond(secondOf(server.now()))
    {
        const LogPosition origin = ModelServer::positionOf(m_stretchStart);
        const CountedSpan span{.from = m_stretchStartSecond, .start = origin, .file = "model.000001"};
        CountedSpan live = span;
        live.isLive = true;
        CountedSpan history = span;
        history.until = origin;
        history.untilSecond = span.from;
        history.isTraceOnly = history.waitsForAnswers = true;
        m_readers[0] = {server.makeCounter(live, maxKeys), m_stretchStart};
        m_readers[1] = {server.makeCounter(history, maxKeys), m_stretchStart};
    }

    void takeTurn()
    {
        Reader &reader = m_readers[m_random.bounded(2)];
        switch (m_random.bounded(6)) {
        case 0:
        case 1:
            readLater(reader);
            break;
        case 2:
            readEarlier();
            break;
        case 3:
            reader.counter->lookUp();
            break;
        case 4:
            reader.counter->add(m_server.mark());
            break;
        default:
            m_server.wait(Milliseconds(m_random.bounded(400)));
        }
        reported.take(*reader.counter);
    }

    void end() { m_readers[0].counter->endAt(m_server.mark().position, secondOf(m_server.now())); }
    bool hasReadAll() const
    {
        return m_stretchEnd == 0 && m_readers[0].next == m_server.log().size()
               && m_readers[1].next == m_readers[0].next;
    }
    bool isSettled() const { return m_readers[0].counter->isSettled() && m_readers[1].counter->isSettled(); }

    ReportedCounts reported;

private:
    struct Reader
    {
        std::unique_ptr<FanoutCounter> counter;
        size_t next = 0;
    };

    size_t someMore(size_t from, size_t end) { return std::min(from + 1 + m_random.bounded(8), end); }

    void readLater(Reader &reader)
    {
        if (const size_t end = someMore(reader.next, m_server.log().size()); end > reader.next) {
            reader.counter->add(m_server.batchOf(std::exchange(reader.next, end), end));
        }
    }

    void readEarlier()
    {
        FanoutCounter &history = *m_readers[1].counter;
        if (m_stretchEnd == 0) {
            return;
        }
        if (m_stretchStart == m_stretchEnd) {
            m_nextEarlier = m_stretchStart -= std::min<size_t>(m_stretchStart, 1 + m_random.bounded(25));
            const Time first = secondOf(m_server.log()[m_stretchStart].time);
            history.beginEarlier({.from = first + Seconds(m_stretchStart == 0 ? 0 : 1),
                                  .until = ModelServer::positionOf(m_stretchEnd),
                                  .untilSecond = std::exchange(m_stretchStartSecond, first),
                                  .countsFrom = first});
        } else if (m_nextEarlier < m_stretchEnd) {
            const size_t end = someMore(m_nextEarlier, m_stretchEnd);
            history.addEarlier(m_server.batchOf(std::exchange(m_nextEarlier, end), end));
        } else {
            history.endEarlier();
            m_stretchEnd = m_stretchStart;
        }
    }

    ModelServer &m_server;
    QRandomGenerator m_random;
    std::array<Reader, 2> m_readers; ///< The live stream, and the history.
    size_t m_stretchStart;
    size_t m_nextEarlier;
    size_t m_stretchEnd;
    Time m_stretchStartSecond;
};

} // namespace

/// The counting core against a model of a server. The truth is a brute-force join over the model's rows.
class FanoutCounterTest : public QObject
{
    Q_OBJECT

    static ReportedCounts watch(ModelServer &server, quint32 seed, size_t maxKeys = 1000)
    {
        QRandomGenerator random(seed);
        for (int commits = 0; commits < 60; ++commits) {
            server.commit();
            server.wait(Milliseconds(random.bounded(600)));
        }
        RandomWatch watch(server, seed + 1, maxKeys);
        for (int turn = 0; turn < 300; ++turn) {
            random.bounded(6) == 0 ? server.commit() : watch.takeTurn();
        }
        server.calmDown();
        while (!watch.hasReadAll()) {
            watch.takeTurn();
        }
        watch.end();
        for (int turn = 0; turn < 5000 && !watch.isSettled(); ++turn) {
            watch.takeTurn();
        }
        for (int turn = 0; turn < 30; ++turn) {
            watch.takeTurn();
        }
        return watch.reported;
    }

    struct Score
    {
        int seconds = 0;
        int measured = 0;
    };

    /// Every second must be declared and final, with every row, and right if it is called measured.
    static void compareWithTruth(const ModelServer &server, ReportedCounts reported, Score &score)
    {
        std::map<Time, std::array<TableCounts, ModelRoleCount>> truth;
        for (const ModelServer::Commit &commit : server.log()) {
            truth[secondOf(commit.time)][commit.table] += {.updates = 1, .triggered = commit.documents};
        }
        for (Time second = truth.begin()->first; second <= truth.rbegin()->first; second += Seconds(1)) {
            const Quality quality = reported.qualities[second];
            QVERIFY(quality == Quality::Measured || quality == Quality::Estimated);
            ++score.seconds;
            score.measured += quality == Quality::Measured ? 1 : 0;
            for (size_t table = 0; table < ModelRoleCount; ++table) {
                const TableCounts &counts = reported.counts[second][table];
                QCOMPARE(counts.updates, truth[second][table].updates);
                if (quality == Quality::Measured) {
                    QCOMPARE(counts.triggered, truth[second][table].triggered);
                    QCOMPARE(counts.guessed + counts.atMostMore, 0);
                }
            }
        }
    }

    static qint64 trueDocuments(const ModelServer &server, int table)
    {
        qint64 documents = 0;
        for (const ModelServer::Commit &commit : server.log()) {
            documents += commit.table == table ? commit.documents : 0;
        }
        return documents;
    }

    static quint32 seeds() { return std::max(qEnvironmentVariableIntValue("JOINWATCH_SEEDS"), 40); }

    /// A live counter that has read everything, after so much time in which it could look keys up.
    static void runLive(ModelServer &server, FanoutCounter &counter, Milliseconds duration, ReportedCounts &reported)
    {
        for (const PreciseTime end = server.now() + duration; server.now() < end; server.wait(Milliseconds(100))) {
            counter.add(server.mark());
            counter.lookUp();
            reported.take(counter);
        }
    }

private slots:
    void neverCallsAWrongCountMeasured_data()
    {
        QTest::addColumn<ModelServer::Habits>("habits");
        QTest::addColumn<int>("maxKeys");
        QTest::addColumn<double>("leastMeasured");
        const auto rows = [](const char *name, ModelServer::Habits habits, double leastMeasured, int maxKeys = 1000) {
            QTest::addRow("%s", name) << habits << maxKeys << leastMeasured;
            habits.hasSnapshots = true;
            QTest::addRow("%s, with snapshots", name) << habits << maxKeys << leastMeasured;
        };
        rows("plain", {}, 0.97);
        rows("time-outs", {.failsLookUps = true}, 0.9);
        rows("relinks", {.relinks = true}, 0.95);
        rows("random layouts", {.failsLookUps = true, .hasRandomLayout = true, .relinks = true}, 0.75);
        rows("unseen rows", {.hasRandomLayout = true, .relinks = true, .refusesRows = true, .hidesMoves = true}, 0.1);
        // Where every look-up can be placed in the log, nothing is left to estimate.
        QTest::addRow("random layouts, all seen") << ModelServer::Habits{.hasSnapshots = true,
                                                                         .showsCommitsLate = false,
                                                                         .hasRandomLayout = true,
                                                                         .relinks = true}
                                                  << 1000 << 1.0;
        rows("partial row images", {.hidesMoves = true}, 0.3);
        rows("DDL", {.failsLookUps = true, .replacesTable = true}, 0.3);
        rows("too many keys", {}, 0.2, 30);
    }

    void neverCallsAWrongCountMeasured()
    {
        QFETCH(ModelServer::Habits, habits);
        QFETCH(int, maxKeys);
        QFETCH(double, leastMeasured);
        Score score;
        for (quint32 seed = 0; seed < seeds(); ++seed) {
            ModelServer server(seed, habits);
            compareWithTruth(server, watch(server, seed, maxKeys), score);
            QVERIFY2(!QTest::currentTestFailed(), qPrintable(QString("seed %1").arg(seed)));
        }
        QVERIFY2(score.measured >= score.seconds * leastMeasured,
                 qPrintable(QString("%1 of %2 seconds").arg(score.measured).arg(score.seconds)));
    }

    /// A key that moves while it is counted can be off by a few more, so here every look-up has a snapshot.
    void keepsTheTruthWithinItsRange()
    {
        for (quint32 seed = 0; seed < seeds(); ++seed) {
            ModelServer server(seed, {.hasSnapshots = true,
                                      .showsCommitsLate = false,
                                      .hasRandomLayout = seed % 4 > 0,
                                      .relinks = seed % 8 > 0,
                                      .refusesRows = seed % 3 == 0,
                                      .hidesMoves = seed % 3 > 0,
                                      .replacesTable = seed % 5 == 0});
            const ReportedCounts reported = watch(server, seed);
            for (int table = Sellers; table < ModelRoleCount; ++table) {
                const TableCounts total = reported.total(table);
                const qint64 truth = trueDocuments(server, table);
                QVERIFY2(total.triggered - total.guessed <= truth && truth <= total.triggered + total.atMostMore,
                         qPrintable(QString("seed %1, table %2").arg(seed).arg(table)));
            }
        }
    }

    void asksForAKeyOnceHoweverManyStretchesChangeIt()
    {
        ModelServer server(1, {});
        for (int commits = 0; commits < 200; ++commits) {
            server.commit();
            server.wait(Milliseconds(300));
        }
        server.calmDown();
        RandomWatch watch(server, 1, 1000);
        while (!watch.hasReadAll()) {
            watch.takeTurn();
        }
        watch.end();
        while (!watch.isSettled()) {
            watch.takeTurn();
        }
        QCOMPARE(watch.reported.total(Tags).triggered, trueDocuments(server, Tags));
        QCOMPARE(server.repeatedCounts(), 0);
    }

    void showsDoubtWhileAKeyCannotBeCountedAndCorrectsItLater()
    {
        ModelServer server(1, {});
        server.calmDown();
        const Time second = secondOf(server.now());
        const auto counter = server.makeCounter({.from = second, .start = ModelServer::positionOf(0), .isLive = true});
        server.touch(Sellers);
        server.setLocked(true);
        counter->add(server.batchOf(0, 1));
        ReportedCounts reported;
        runLive(server, *counter, std::chrono::minutes(10), reported);
        QCOMPARE(reported.total(Sellers), (TableCounts{.updates = 1, .triggered = 3, .guessed = 3, .atMostMore = 21}));
        QCOMPARE(reported.qualities[second], Quality::Provisional);
        QVERIFY(std::ranges::count(reported.causes, Cause(CountingCause::LookUpTimedOut)) > 0);

        server.setLocked(false);
        runLive(server, *counter, Seconds(1), reported);
        QCOMPARE(reported.total(Sellers), (TableCounts{.updates = 1, .triggered = trueDocuments(server, Sellers)}));
        QCOMPARE(reported.qualities[second], Quality::Measured);
    }

    void showsNoDoubtUntilALookUpIsOverdue()
    {
        ModelServer server(1, {});
        const auto counter =
            server.makeCounter({.from = secondOf(server.now()), .start = ModelServer::positionOf(0), .isLive = true});
        server.touch(Sellers);
        counter->add(server.batchOf(0, 1));
        ReportedCounts reported;
        server.wait(Milliseconds(1500));
        reported.take(*counter);
        QCOMPARE(reported.total(Sellers), (TableCounts{.updates = 1, .triggered = 3}));
        server.wait(Milliseconds(600));
        reported.take(*counter);
        QCOMPARE(reported.total(Sellers).atMostMore, 21);
    }

    void doesNotTraceNAcrossAHole()
    {
        ModelServer server(1, {.hasSnapshots = true});
        server.calmDown();
        const Time second = secondOf(server.now());
        server.touch(Sellers);
        server.wait(Seconds(60));
        const LogPosition origin = ModelServer::positionOf(1);
        const Time now = secondOf(server.now());
        const auto counter = server.makeCounter(
            {.from = now, .start = origin, .until = origin, .untilSecond = now, .isTraceOnly = true});
        counter->beginEarlier({.from = second, .until = origin, .untilSecond = second, .isFollowedByHole = true});
        counter->addEarlier(server.batchOf(0, 1));
        counter->endEarlier();
        ReportedCounts reported;
        runLive(server, *counter, Seconds(1), reported);
        QCOMPARE(reported.total(Sellers).triggered, trueDocuments(server, Sellers));
        QVERIFY(reported.qualities == (std::map<Time, Quality>{{second, Quality::Estimated}}));
    }
};

JOINWATCH_SUITE(FanoutCounterTest)
#include "fanout_counter_test.moc"
