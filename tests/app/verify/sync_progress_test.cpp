#include "app/verify/sync_progress.h"
#include "tests/support/suite.h"

#include <QTest>

namespace joinwatch::test {

using namespace std::chrono_literals;

/// Late or lost, for syncs whose every arrival is known. The limits are the default 10 s and 60 s.
class SyncProgressTest : public QObject
{
    Q_OBJECT

    static constexpr int never = 1'000'000;
    static constexpr int watchedFrom = 1000;

    /// In seconds, of a change of that role at that time.
    using ArrivesAt = std::function<int(int role, int changed)>;

    static PreciseTime at(int second) { return PreciseTime(1h + Seconds(second)); }
    static verify::LogMoment momentOf(int second) { return {{1, static_cast<quint64>(second)}, at(second)}; }

    /// Each of two roles changes once a second until `writtenUntil`. The first second at which the change is held lost.
    static int whenPassed(int role, int changed, const ArrivesAt &arrivesAt, int writtenUntil = never, int rows = never)
    {
        verify::SyncProgress progress(2, {});
        for (int now = 0; now < watchedFrom + 300; ++now) {
            for (int each = 0; each < 2 && now <= writtenUntil; ++each) {
                const QStringList key{QString::number(now % rows)};
                progress.noteChange(each, key, momentOf(now));
                progress.add({.committed = at(now), .role = each, .key = key}, momentOf(now));
            }
            if (now < watchedFrom) {
                continue;
            }
            const auto look = [&](std::span<const RowChange> changes) {
                std::vector<Arrival> arrivals;
                for (const RowChange &change : changes) {
                    const auto changedAt = static_cast<int>((change.committed - at(0)) / 1s);
                    const bool hasArrived = arrivesAt(change.role, changedAt) <= now;
                    arrivals.push_back(hasArrived ? Arrival::Arrived : Arrival::Waiting);
                }
                return arrivals;
            };
            progress.look(look, at(now));
            if (progress.hasPassed(role, momentOf(changed), at(now))) {
                return now;
            }
        }
        return never;
    }

private slots:
    void noChangeIsPassedBeforeItArrives_data()
    {
        QTest::addColumn<ArrivesAt>("arrivesAt");
        QTest::newRow("a steady lag") << ArrivesAt([](int, int changed) { return changed + 40; });
        QTest::newRow("a poll each minute") << ArrivesAt([](int, int changed) { return changed / 60 * 60 + 60; });
        QTest::newRow("a throttled join") << ArrivesAt([](int role, int changed) { return changed + 1 + role * 120; });
        QTest::newRow("a slow sync") << ArrivesAt(
            [](int, int changed) { return changed + std::max(changed - 850, 0) / 2; });
        QTest::newRow("hot rows that show early")
            << ArrivesAt([](int, int changed) { return changed + (changed % 3 == 0 ? 0 : 40); });
    }

    void noChangeIsPassedBeforeItArrives()
    {
        QFETCH(ArrivesAt, arrivesAt);
        for (const int changed : {940, 971, 995, 998}) {
            const int passed = whenPassed(1, changed, arrivesAt);
            QVERIFY2(passed >= arrivesAt(1, changed) && passed < never,
                     qPrintable(QString("%1 at %2").arg(changed).arg(passed)));
        }
    }

    void aLossBehindAHealthySyncIsKnownAtOnce()
    {
        QCOMPARE(whenPassed(1, 900, [](int, int changed) { return changed == 900 ? never : changed + 1; }),
                 watchedFrom);
    }

    void whatAStoppedSyncOwesIsLateButWhatItLostBeforeIsLost()
    {
        const ArrivesAt stopped = [](int, int changed) {
            return changed > 800 ? never : changed;
        };
        QCOMPARE(whenPassed(0, 900, stopped), never);
        QCOMPARE(whenPassed(0, 600, stopped), watchedFrom);
    }

    void flagsThatGoBackAndForthDoNotMakeAStoppedSyncSeemAlive()
    {
        // Every other round of changes gives ten rows the values that their documents still have.
        const ArrivesAt seems = [](int, int changed) {
            return changed < 800 || changed / 10 % 2 == 1 ? changed : never;
        };
        QCOMPARE(whenPassed(0, 905, seems, never, 10), never);
    }

    void aJoinThatNeverArrivesIsLostOnceItWasWatchedForAWhile()
    {
        QCOMPARE(whenPassed(1, 900, [](int role, int changed) { return role == 1 ? never : changed; }),
                 watchedFrom + 10);
    }

    void onAQuietDatabaseAStoppedSyncHasPassedNothingHoweverLongItWaits()
    {
        QCOMPARE(whenPassed(0, 490, [](int, int changed) { return changed >= 490 ? never : changed; }, 500), never);
        QCOMPARE(whenPassed(0, 500, [](int, int changed) { return changed >= 500 ? never : changed; }, 500), never);
    }

    void onAQuietDatabaseAChangeIsLostIfLaterOnesArrived()
    {
        QCOMPARE(
            whenPassed(0, 490, [](int, int changed) { return changed == 490 ? never : changed; }, 500), watchedFrom);
    }

    void aSyncThatStopsInsideATransactionHasPassedOnlyItsEarlierRows()
    {
        verify::SyncProgress progress(1, {});
        const auto momentOfRow = [](int row) {
            return verify::LogMoment{momentOf(1).position, at(1), row};
        };
        for (int row = 1; row <= 9; ++row) {
            progress.noteChange(0, {QString::number(row)}, momentOfRow(row));
        }
        progress.add({.key = {"5"}}, momentOf(1));
        progress.look([](std::span<const RowChange>) { return std::vector{Arrival::Arrived}; }, at(watchedFrom));
        QVERIFY(progress.hasPassed(0, momentOfRow(4), at(watchedFrom)));
        QVERIFY(!progress.hasPassed(0, momentOfRow(5), at(watchedFrom)));
        QVERIFY(!progress.hasPassed(0, momentOfRow(6), at(watchedFrom)));
    }

    void aPurgedChangeMayStillComeWhileLoggedOnesWait()
    {
        verify::SyncProgress progress(1, {});
        QVERIFY(!progress.owesNothingBefore(at(watchedFrom - 5), at(watchedFrom)));
        QVERIFY(progress.owesNothingBefore(at(0), at(watchedFrom)));
        progress.add({.key = {"1"}}, momentOf(1));
        progress.look([](std::span<const RowChange>) { return std::vector{Arrival::Waiting}; }, at(watchedFrom));
        QVERIFY(!progress.owesNothingBefore(at(0), at(watchedFrom)));
    }
};

JOINWATCH_SUITE(SyncProgressTest)

} // namespace joinwatch::test

#include "sync_progress_test.moc"
