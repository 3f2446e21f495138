#include "app/monitor/catch_up.h"
#include "app/monitor/deduplicator.h"
#include "models/timeline/timeline.h"
#include "tests/support/made_up_history.h"
#include "tests/support/suite.h"

#include <QTest>

namespace joinwatch::test {

class DeduplicatorTest : public QObject
{
    Q_OBJECT

private slots:
    void init()
    {
        m_deduplicator = Deduplicator();
        m_recorded.clear();
        m_timeline = Timeline(1);
    }

    void aNewRecordingLeavesTheWatchAsItIs()
    {
        const Watch watch = resume({}, {});
        QVERIFY(!watch.from && !watch.resumeFrom);
        QVERIFY(!m_deduplicator.firstHole(at(0)));
    }

    void theTwoPartsOfTheCheckpointsSecondAddUp()
    {
        recorded(tenRowsEachSecond(0, 100));
        recorded({.changes = {{at(100), {{.updates = 4}}}}});
        QCOMPARE(resume({}, checkpointAt(100)).resumeFrom->time, at(100));

        reported({.changes = {{at(100), {{.updates = 6}}}}, .coverage = {{{at(100), at(101)}}}});
        QCOMPARE(m_timeline.at({}, at(100)), 10);
        QCOMPARE(m_timeline.coverage().at(at(100)), Quality::Measured);
    }

    void lookingFurtherBackAddsOnlyWhatTheRecordingLacks()
    {
        recorded(tenRowsEachSecond(20, 40));
        recorded(tenRowsEachSecond(60, 100));
        recorded({.changes = {{at(100), {{.updates = 4}}}}});
        resume({}, checkpointAt(100));
        reported({.changes = {{at(100), {{.updates = 6}}}}, .coverage = {{{at(100), at(101)}}}});
        QCOMPARE(m_deduplicator.firstHole(at(30)), at(40));

        m_deduplicator.prepareToLookBack();
        Update further = tenRowsEachSecond(0, 101);
        further.changes.back().tables.front().updates = 4;
        reported(further);

        QCOMPARE(m_timeline.values({}, {at(0), at(101)}), std::vector<qint64>(101, 10));
        QCOMPARE(m_timeline.coverage().spans({at(0), at(101)}).size(), 1U);
    }

    void withoutACheckpointAPartlyRecordedSecondIsReadAgain()
    {
        recorded(tenRowsEachSecond(0, 100));
        recorded({.changes = {{at(100), {{.updates = 4}}}}});
        const Watch watch = resume({}, Checkpoint());
        QVERIFY(!watch.resumeFrom);

        reported(tenRowsEachSecond(90, 110));
        QCOMPARE(m_timeline.sum({}, {at(0), at(110)}), 1100);
        QCOMPARE(m_timeline.coverage().at(at(100)), Quality::Measured);
    }

    void aCatchUpThatWasCutShortIsMadeUpFor()
    {
        recorded(tenRowsEachSecond(0, 20));
        recorded({.changes = {{at(20), {{.updates = 4}}}}});
        Update live = tenRowsEachSecond(5000, 5003);
        live.changes.front().tables.front().updates = 7;
        recorded(live);
        resume({}, checkpointAt(5003));
        QCOMPARE(m_deduplicator.firstHole(at(6000)), at(20));

        m_deduplicator.prepareToLookBack();
        reported(tenRowsEachSecond(20, 5003));
        QCOMPARE(m_timeline.values({}, {at(0), at(5003)}), std::vector<qint64>(5003, 10));
        QCOMPARE(m_timeline.coverage().spans({at(0), at(5003)}).size(), 1U);
    }

    void changesCountedPastACheckpointVoidIt()
    {
        m_deduplicator.admit({.checkpoint = checkpointAt(50)});
        QVERIFY(!m_deduplicator.admit(tenRowsEachSecond(0, 51)).checkpoint);
        QVERIFY(!m_deduplicator.admit({.changes = {{at(51), {{.triggered = -3}}}}}).checkpoint);

        const std::optional<Checkpoint> voided = m_deduplicator.admit(tenRowsEachSecond(51, 52)).checkpoint;
        QVERIFY(voided && voided->file.isEmpty());
    }

    void aWatchWithNoLivePartVoidsTheRecordingsCheckpoint()
    {
        for (const std::optional<Time> from : {std::optional<Time>(), std::optional(at(5000))}) {
            init();
            recorded(tenRowsEachSecond(0, 100));
            resume({.from = from, .liveFor = Seconds(0)}, checkpointAt(100));
            QVERIFY(!m_deduplicator.admit({.mysql = MysqlHealth()}).checkpoint);

            const ChangeSample onlyBytes{from.value_or(at(100)), {}, 300};
            const std::optional<Checkpoint> voided = m_deduplicator.admit({.changes = {onlyBytes}}).checkpoint;
            QVERIFY(voided && voided->file.isEmpty());
        }
    }

    void aCatchUpLeavesTheLiveCheckpointAlone()
    {
        recorded(tenRowsEachSecond(0, 100));
        resume({}, checkpointAt(100));
        m_deduplicator.admit({.checkpoint = checkpointAt(200)});
        QVERIFY(!m_deduplicator.admit(tenRowsEachSecond(100, 200)).checkpoint);
    }

    void anEstimateDoesNotReplaceAFinishedCensus()
    {
        m_deduplicator = Deduplicator({.censuses = {{.role = 1, .finished = true}, {.role = 2}}});
        const Update estimates = m_deduplicator.admit({.censuses = {{.role = 1}, {.role = 2}}});
        QCOMPARE(estimates.censuses.size(), 1U);
        QCOMPARE(estimates.censuses.front().role, 2);
        QCOMPARE(m_deduplicator.admit({.censuses = {{.role = 1, .finished = true}}}).censuses.size(), 1U);
    }

    void aLaterStartThanTheRecordingsEndIsKept()
    {
        recorded(tenRowsEachSecond(0, 100));
        const Watch watch = resume({.from = at(5000)}, checkpointAt(100));
        QCOMPARE(watch.from, at(5000));
        QVERIFY(!watch.resumeFrom);
    }

    void aGuessWhoseCorrectionNeverCameIsReadAgain()
    {
        recorded(tenRowsEachSecond(0, 50));
        recorded({.changes = {{at(50), {{.updates = 2, .triggered = 16, .guessed = 16}}}},
                  .coverage = {{{at(50), at(51)}, Quality::Provisional}}});
        recorded(tenRowsEachSecond(51, 100));
        resume({}, checkpointAt(100));
        QCOMPARE(m_deduplicator.firstHole(at(0)), at(50));

        m_deduplicator.prepareToLookBack();
        reported({.changes = {{at(50), {{.updates = 2, .triggered = 40'000}}}}, .coverage = {{{at(50), at(51)}}}});
        QCOMPARE(m_timeline.at({}, at(50)), 2);
        QCOMPARE(m_timeline.at({Metric::Triggered}, at(50)), 40'000);
        QCOMPARE(m_timeline.coverage().at(at(50)), Quality::Measured);
    }

    void aCorrectionOutlivesALookFurtherBack()
    {
        recorded(tenRowsEachSecond(0, 100));
        recorded({.changes = {{at(100), {{.updates = 4}}}}});
        resume({}, checkpointAt(100));
        reported({.changes = {{at(100), {{.updates = 6, .triggered = 48}}}}});

        m_deduplicator.prepareToLookBack();
        reported({.changes = {{at(100), {{.updates = 4}}}}});
        reported({.changes = {{at(100), {{.triggered = -18}}}}});
        QCOMPARE(m_timeline.at({}, at(100)), 10);
        QCOMPARE(m_timeline.at({Metric::Triggered}, at(100)), 30);
    }

    void anOldHoleIsFilledOnlyWhileTheRecordingOwesIt()
    {
        recorded(tenRowsEachSecond(0, 20));
        recorded(tenRowsEachSecond(1000, 9000));
        resume({}, checkpointAt(9000));
        QVERIFY(!m_deduplicator.firstHole(at(5400)));

        resume({}, checkpointAt(9000), {at(20), at(9000)});
        QCOMPARE(m_deduplicator.firstHole(at(5400)), at(20));
    }

    void aBackfillIsOwedUntilALookBackRunsToItsEnd()
    {
        const TimeRange owed{at(20), at(9000)};
        CatchUp catchUp(owed);
        const auto backfillAfter = [&catchUp](const LookBackProgress &progress) {
            Update report{.lookBack = progress};
            catchUp.track(report);
            return report.backfill;
        };
        QCOMPARE(backfillAfter({.running = true}), owed);
        QVERIFY(!backfillAfter({.hasOlderLog = true, .note = "Cancelled."}));
        QCOMPARE(backfillAfter({.limitedByBudget = true, .hasOlderLog = true, .note = "Too much."}), TimeRange());
    }

private:
    static Time at(int second) { return historyStart + Seconds(second); }
    static Checkpoint checkpointAt(int second) { return {"server", "binlog.000001", 4711, at(second)}; }

    static Update tenRowsEachSecond(int first, int end)
    {
        Update update{.coverage = {{{at(first), at(end)}}}};
        for (int second = first; second < end; ++second) {
            update.changes.push_back({at(second), {{.updates = 10}}});
        }
        return update;
    }

    void recorded(const Update &update)
    {
        m_recorded.push_back(update);
        m_timeline.apply(update);
    }

    Watch resume(const Watch &watch, const std::optional<Checkpoint> &checkpoint, TimeRange backfill = {})
    {
        m_deduplicator = Deduplicator({.checkpoint = checkpoint, .backfill = backfill});
        for (const Update &update : m_recorded) {
            m_deduplicator.note(update);
        }
        return m_deduplicator.resume(watch);
    }

    void reported(const Update &update) { m_timeline.apply(m_deduplicator.admit(update)); }

    std::vector<Update> m_recorded;
    Deduplicator m_deduplicator;
    Timeline m_timeline{1};
};

JOINWATCH_SUITE(DeduplicatorTest)

} // namespace joinwatch::test

#include "deduplicator_test.moc"
