#include "app/recording/seam.h"
#include "models/timeline/timeline.h"
#include "tests/support/made_up_history.h"
#include "tests/support/suite.h"

#include <QTest>

namespace joinwatch::test {

class SeamTest : public QObject
{
    Q_OBJECT

private slots:
    void init()
    {
        m_seam = {};
        m_timeline = Timeline(1);
    }

    void aNewRecordingLeavesTheWatchAsItIs()
    {
        const Watch watch = m_seam.resume({}, {});
        QVERIFY(!watch.from && !watch.resumeFrom);
        QVERIFY(!m_seam.firstHole(at(0)));
    }

    void theTwoPartsOfTheCheckpointsSecondAddUp()
    {
        recorded(tenRowsEachSecond(0, 100));
        recorded({.changes = {{at(100), {{.updates = 4}}}}});
        QCOMPARE(m_seam.resume({}, checkpointAt(100)).resumeFrom->time, at(100));

        reported({.changes = {{at(100), {{.updates = 6}}}}, .coverage = {{{at(100), at(101)}}}});
        QCOMPARE(m_timeline.at({}, at(100)), 10);
        QCOMPARE(m_timeline.coverage().at(at(100)), Quality::Measured);
    }

    void lookingFurtherBackAddsOnlyWhatTheRecordingLacks()
    {
        recorded(tenRowsEachSecond(20, 40));
        recorded(tenRowsEachSecond(60, 100));
        recorded({.changes = {{at(100), {{.updates = 4}}}}});
        m_seam.resume({}, checkpointAt(100));
        reported({.changes = {{at(100), {{.updates = 6}}}}, .coverage = {{{at(100), at(101)}}}});
        QCOMPARE(m_seam.firstHole(at(30)), at(40));

        m_seam.prepareToLookBack();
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
        const Watch watch = m_seam.resume({}, Checkpoint());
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
        m_seam.resume({}, checkpointAt(5003));
        QCOMPARE(m_seam.firstHole(at(6000)), at(20));

        m_seam.prepareToLookBack();
        reported(tenRowsEachSecond(20, 5003));
        QCOMPARE(m_timeline.values({}, {at(0), at(5003)}), std::vector<qint64>(5003, 10));
        QCOMPARE(m_timeline.coverage().spans({at(0), at(5003)}).size(), 1U);
    }

    void changesCountedPastACheckpointVoidIt()
    {
        m_seam.admit({.checkpoint = checkpointAt(50)});
        QVERIFY(!m_seam.admit(tenRowsEachSecond(0, 51)).checkpoint);
        QVERIFY(!m_seam.admit({.changes = {{at(51), {{.triggered = -3}}}}}).checkpoint);

        const std::optional<Checkpoint> voided = m_seam.admit(tenRowsEachSecond(51, 52)).checkpoint;
        QVERIFY(voided && voided->file.isEmpty());
    }

    void aWatchWithNoLivePartVoidsTheRecordingsCheckpoint()
    {
        for (const std::optional<Time> from : {std::optional<Time>(), std::optional(at(5000))}) {
            init();
            recorded(tenRowsEachSecond(0, 100));
            m_seam.resume({.from = from, .liveFor = Seconds(0)}, checkpointAt(100));
            QVERIFY(!m_seam.admit({.mysql = MysqlHealth()}).checkpoint);

            const ChangeSample onlyBytes{from.value_or(at(100)), {}, 300};
            const std::optional<Checkpoint> voided = m_seam.admit({.changes = {onlyBytes}}).checkpoint;
            QVERIFY(voided && voided->file.isEmpty());
        }
    }

    void aCatchUpLeavesTheLiveCheckpointAlone()
    {
        recorded(tenRowsEachSecond(0, 100));
        m_seam.resume({}, checkpointAt(100));
        m_seam.admit({.checkpoint = checkpointAt(200)});
        QVERIFY(!m_seam.admit(tenRowsEachSecond(100, 200)).checkpoint);
    }

    void anEstimateDoesNotReplaceAFinishedCensus()
    {
        recorded({.censuses = {{.role = 1, .finished = true}, {.role = 2}}});
        const Update estimates = m_seam.admit({.censuses = {{.role = 1}, {.role = 2}}});
        QCOMPARE(estimates.censuses.size(), 1U);
        QCOMPARE(estimates.censuses.front().role, 2);
        QCOMPARE(m_seam.admit({.censuses = {{.role = 1, .finished = true}}}).censuses.size(), 1U);
    }

    void aLaterStartThanTheRecordingsEndIsKept()
    {
        recorded(tenRowsEachSecond(0, 100));
        const Watch watch = m_seam.resume({.from = at(5000)}, checkpointAt(100));
        QCOMPARE(watch.from, at(5000));
        QVERIFY(!watch.resumeFrom);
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
        m_seam.note(update);
        m_timeline.apply(update);
    }

    void reported(const Update &update) { m_timeline.apply(m_seam.admit(update)); }

    Seam m_seam;
    Timeline m_timeline{1};
};

JOINWATCH_SUITE(SeamTest)

} // namespace joinwatch::test

#include "seam_test.moc"
