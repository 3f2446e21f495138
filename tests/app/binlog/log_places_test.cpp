#include "app/binlog/counted_transactions.h"
#include "app/mysql/clock_steps.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>
#include <QTest>

#include <set>

using namespace joinwatch;

/// Telling where a reader is: by GTID, by time, and when the clock jumps.
class LogPlacesTest : public QObject
{
    Q_OBJECT

    static constexpr Time noon{Seconds(1'800'000'000)};

    static Gtid mysqlGtid(quint64 number)
    {
        Gtid gtid{.kind = Gtid::Kind::MySql, .number = number};
        gtid.uuid.fill('\xab');
        return gtid;
    }

    static Gtid mariaGtid(quint32 serverId, quint64 number)
    {
        return {.kind = Gtid::Kind::MariaDb, .serverId = serverId, .number = number};
    }

private slots:
    void findsTheThreadInMariaDbsGtidEvent_data()
    {
        QTest::addColumn<QByteArray>("fromFlagsOn");
        QTest::addColumn<int>("thread");
        QTest::newRow("before 11.5") << QByteArray("0c 000000000000") << 0;
        QTest::newRow("before 11.5, in a group") << QByteArray("0e 1010101010101010") << 0;
        QTest::newRow("alone") << QByteArray("0c 10 67120000 00") << 4711;
        QTest::newRow("in a group, with two engines") << QByteArray("0e 1010101010101010 11 01 67120000") << 4711;
        QTest::newRow("the end of an ALTER") << QByteArray("29 14 0500000000000000 67120000") << 4711;
    }

    void findsTheThreadInMariaDbsGtidEvent()
    {
        QFETCH(QByteArray, fromFlagsOn);
        QFETCH(int, thread);
        const QByteArray body = QByteArray(12, '\0') + QByteArray::fromHex(fromFlagsOn);
        const LogEvent event{.type = EventType::MariaGtid, .body = Bytes(body.constData(), body.size())};
        QCOMPARE(readTransactionHeader(event).thread.value_or(0), static_cast<quint32>(thread));
    }

    void aSetHoldsWhatWasAddedInAnyOrder()
    {
        QRandomGenerator random(12);
        for (int round = 0; round < 200; ++round) {
            GtidSet set;
            std::set<quint64> added;
            for (int count = random.bounded(60); count > 0; --count) {
                set.add(mysqlGtid(*added.insert(random.bounded(1, 40)).first), {});
            }
            GtidSet copy;
            copy.add(GtidSet::parse(set.text()));
            for (quint64 number = 0; number <= 40; ++number) {
                QCOMPARE(copy.contains(mysqlGtid(number), {}), added.contains(number));
            }
            QVERIFY(set.contains(copy));
        }
    }

    void printsSetsAsServersReadThem()
    {
        const QByteArray mysql = "abababab-abab-abab-abab-abababababab";
        QCOMPARE(GtidSet::parse(mysql + ":1-5:7:batch:20-21").text(), mysql + ":1-5:7-7," + mysql + ":batch:20-21");
        QCOMPARE(GtidSet::parse("4000000000-4000000000-9,0-1-105").text(), "0-1-105,4000000000-4000000000-9");
    }

    void readsSetsAsServersPrintThem()
    {
        const GtidSet mysql = GtidSet::parse("00000000-0000-0000-0000-000000000001:1-9,\n"
                                             "abababab-abab-abab-abab-abababababab:1-5:7:batch:20-21");
        QVERIFY(mysql.contains(mysqlGtid(5), {}) && mysql.contains(mysqlGtid(7), {}));
        QVERIFY(!mysql.contains(mysqlGtid(6), {}) && !mysql.contains(mysqlGtid(20), {}));
        QVERIFY(mysql.contains(mysqlGtid(20), "batch"));
        QVERIFY(!mysql.contains(GtidSet::parse("abababab-abab-abab-abab-abababababab:4-7")));

        // The new primary gives out numbers again that the old one had used for changes that never reached it.
        const GtidSet maria = GtidSet::parse("0-1-105,");
        QVERIFY(maria.contains(mariaGtid(1, 101), {}));
        QVERIFY(!maria.contains(mariaGtid(2, 101), {}));
        QVERIFY(!maria.sharesOriginWith(mysql));
        QVERIFY(GtidSet::parse("").isEmpty());
    }

    void withoutGtidsOrCommitTimesAPlaceIsKnownToTheSecond()
    {
        CountedTransactions counted({}, noon + Seconds(30));
        counted.add(TransactionStart{.originalTime = noon});
        QVERIFY(counted.contains({.originalTime = noon}));
        QVERIFY(!counted.contains({.originalTime = noon + Seconds(1)}));
        QVERIFY(!counted.isSureOf({.originalTime = noon}));
    }

    void onlyTimeThatCannotHavePassedIsAStep()
    {
        ClockSteps steps;
        const auto note = [&](int serverSeconds, int localSeconds) {
            return steps.note({noon + Seconds(serverSeconds), Seconds(localSeconds), Seconds(localSeconds)});
        };
        QVERIFY(!note(0, 0));
        QVERIFY(!note(5000, 5000)); // A laptop has slept.
        QCOMPARE(note(5601, 5001), TimeRange(noon + Seconds(5001), noon + Seconds(5600)));
        QVERIFY(!note(2000, 5002)); // Set back,
        QVERIFY(!note(5620, 5020)); // and put right.
    }
};

JOINWATCH_SUITE(LogPlacesTest)
#include "log_places_test.moc"
