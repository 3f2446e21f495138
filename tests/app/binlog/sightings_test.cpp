#include "app/authors/sightings.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace joinwatch;
using namespace std::chrono_literals;

/// Cases that take exact timing, or servers that the lab does not have.
class SightingsTest : public QObject
{
    Q_OBJECT

    static constexpr Time noon{Seconds(1'798'891'200)};

    static Look lookAt(Time time, const std::vector<OpenTransaction> &open = {})
    {
        return {.time = time,
                .run = {.identity = "one", .serverId = 1, .started = noon - 1h},
                .open = open,
                .committed = open.empty() ? std::nullopt : std::optional(GtidSet::parse("0-1-41"))};
    }

    static Client clientOn(quint64 thread, const QString &user, quint64 query = 0)
    {
        return {.thread = thread, .author = Author{user, "10.0.0.7"}, .query = query};
    }

    /// Began at noon with the query 500.
    static Transaction commitBy(std::optional<quint32> thread)
    {
        return {.time = noon + 5s,
                .gtid = "0-1-42",
                .thread = thread,
                .origin = {.serverId = 1, .began = noon, .firstQuery = 500}};
    }

    static QString userOf(const std::optional<Author> &author) { return author ? author->user : "unknown"; }

private slots:
    void withoutAThreadIdOnlyASoleCandidateIsNamed_data()
    {
        QTest::addColumn<int>("otherStarted");
        QTest::addColumn<int>("otherQuery");
        QTest::addColumn<int>("lookedAt");
        QTest::addColumn<bool>("isStillOpen");
        QTest::addColumn<QString>("named");
        QTest::newRow("the other began later") << 2 << 700 << 3 << false << "batch";
        QTest::newRow("the other began with an earlier query") << 0 << 499 << 3 << false << "batch";
        QTest::newRow("either could be it") << 0 << 700 << 3 << false << "unknown";
        QTest::newRow("the look may have come first") << 0 << 499 << 1 << false << "unknown";
        QTest::newRow("it has not ended") << 0 << 499 << 3 << true << "unknown";
    }

    void withoutAThreadIdOnlyASoleCandidateIsNamed()
    {
        QFETCH(int, otherStarted);
        QFETCH(int, otherQuery);
        QFETCH(int, lookedAt);
        QFETCH(bool, isStillOpen);
        QFETCH(QString, named);
        const OpenTransaction job{noon, 7, 5000};
        Sightings sightings;
        sightings.add(lookAt(noon + Seconds(lookedAt), {job, {noon + Seconds(otherStarted), 8, 9000}}));
        sightings.add({clientOn(7, "batch", 600), clientOn(8, "web", otherQuery)});
        Look after = lookAt(noon + 6s, isStillOpen ? std::vector{job} : std::vector<OpenTransaction>());
        after.committed.reset();
        sightings.add(after);
        QCOMPARE(userOf(sightings.authorOf(commitBy(std::nullopt))), named);
    }

    void aThreadIdHoldsOnlyOnItsOwnServer_data()
    {
        QTest::addColumn<ServerRun>("run");
        QTest::addColumn<QString>("named");
        QTest::newRow("the same") << ServerRun{"one", 1, noon - 1h} << "batch";
        QTest::newRow("restarted") << ServerRun{"one", 1, noon + 6s} << "unknown";
        QTest::newRow("failed over") << ServerRun{"two", 2, noon - 1h} << "unknown";
        QTest::newRow("failed over to a twin") << ServerRun{"two", 1, noon - 1h} << "unknown";
        QTest::newRow("a cluster") << ServerRun{"one", 1, noon - 1h, true} << "unknown";
    }

    void aThreadIdHoldsOnlyOnItsOwnServer()
    {
        QFETCH(ServerRun, run);
        QFETCH(QString, named);
        Sightings sightings;
        sightings.add(lookAt(noon));
        sightings.add({.time = noon + 9s, .run = run});
        sightings.add(std::vector{clientOn(7, "batch")});
        QCOMPARE(userOf(sightings.authorOf(commitBy(7))), named);
    }

    void aConnectionThatChangesItsUserNamesNobody()
    {
        Sightings sightings;
        for (const auto &[time, user] : {std::pair(noon, "batch"), {noon + 9s, "web"}}) {
            sightings.add(lookAt(time));
            sightings.add(std::vector{clientOn(7, user)});
        }
        QCOMPARE(userOf(sightings.authorOf(commitBy(7))), "unknown");
    }

    void aConnectionIsRememberedWhileItsTransactionIsOpenAndAWhileLonger()
    {
        const OpenTransaction job{noon, 7, 5000};
        Sightings sightings;
        sightings.add(lookAt(noon + 2s, {job}));
        sightings.add(std::vector{clientOn(7, "batch")});
        QVERIFY(!sightings.wantsClientOf(job));
        sightings.add(lookAt(noon + 2h, {job}));
        sightings.add(lookAt(noon + 2h + 1min));
        QCOMPARE(userOf(sightings.authorOf(commitBy(7))), "batch");
        sightings.add(lookAt(noon + 3h));
        QCOMPARE(userOf(sightings.authorOf(commitBy(7))), "unknown");
    }
};

JOINWATCH_SUITE(SightingsTest)
#include "sightings_test.moc"
