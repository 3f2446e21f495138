#include "tests/lab/require.h"
#include "tests/lab/tcp_proxy.h"
#include "tests/lab/workload.h"
#include "tests/support/lab_command.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

#include <QDeadlineTimer>
#include <QRegularExpression>
#include <QTest>

using namespace joinwatch;
using namespace joinwatch::test;

/// Each fault strikes while the shop is busy. Afterwards the totals are exact, or there is a gap.
class MysqlFaultsTest : public QObject
{
    Q_OBJECT

    static constexpr lab::Load load{.priceUpdates = 100, .listings = 5, .sellerUpdates = 10, .hotSellerUpdates = 0.5};

    struct Scene
    {
        explicit Scene(lab::Flavour flavour)
            : server(flavour)
            , shop(server, {.items = 4000, .sellers = 500, .brands = 20})
            , proxy(server.port())
        {}

        QString pipeline() const { return shop.pipeline(proxy.port()); }

        /// Waits until the workload has done that many seconds' work, however slow the machine is.
        [[nodiscard]] bool works(int seconds) const
        {
            const double target = shop.tally().items.updates + seconds * load.priceUpdates;
            const QDeadlineTimer deadline(labPatienceMs);
            while (shop.tally().items.updates < target && !deadline.hasExpired()) {
                QTest::qWait(100);
            }
            return !deadline.hasExpired();
        }

        lab::MysqlServer server;
        lab::Shop shop;
        lab::TcpProxy proxy;
        std::optional<lab::Workload> workload;
    };

    static void begin(Scene &scene, const LabWatch &watch)
    {
        QVERIFY(watch.catchesUp());
        scene.workload.emplace(scene.shop, load);
        QVERIFY(scene.works(1));
    }

    static bool hasGap(const LabWatch &watch)
    {
        const TimeRange extent = watch.timeline().extent();
        return watch.timeline().coverage().seenLength(extent) < extent.length();
    }

    /// A commit can fall in the second after its statement, so a second may hold the rows of two.
    static void verifyNoSpike(const Scene &scene, qint64 peakRows)
    {
        QCOMPARE_GT(peakRows, 0);
        QCOMPARE_LE(peakRows, 2 * scene.shop.rowsOfBusiestSecond());
    }

    static void verifyExact(Scene &scene, const LabWatch &watch)
    {
        QVERIFY(scene.works(1));
        scene.workload.reset();
        QVERIFY(watch.catchesUp());
        const QString truth = countsText(scene.shop.tally());
        QTRY_COMPARE_WITH_TIMEOUT(countsText(watch.counted()), truth, labPatienceMs);
        QVERIFY(!hasGap(watch));
        QTRY_VERIFY_WITH_TIMEOUT(watch.analysis().status != Status::Unknown, labPatienceMs);
        verifyNoSpike(scene, qRound64(watch.analysis().combined.peak->value));
    }

private slots:
    void aKilledServerIsCountedExactlyOnceItIsBack_data() { lab::addFlavourRows(); }
    void aKilledServerIsCountedExactlyOnceItIsBack()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        Scene scene(flavour);
        const LabWatch watch(scene.pipeline());
        begin(scene, watch);

        scene.server.kill();
        QTRY_COMPARE_WITH_TIMEOUT(idOf(watch.analysis().status), "unknown", labPatienceMs);
        scene.server.start();

        verifyExact(scene, watch);
    }

    void cutConnectionsLoseNothing_data() { lab::addFlavourRows(); }
    void cutConnectionsLoseNothing()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        Scene scene(flavour);
        const LabWatch watch(scene.pipeline());
        begin(scene, watch);

        for (int cut = 0; cut < 2; ++cut) {
            scene.proxy.cut();
            QVERIFY(watch.catchesUp());
        }

        verifyExact(scene, watch);
    }

    void aFrozenConnectionIsUnknownAndThenCatchesUp()
    {
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        Scene scene(lab::Flavour::MySql);
        const LabWatch watch(scene.pipeline());
        begin(scene, watch);

        scene.proxy.freeze();
        const Time frozenAt = watch.now();
        QTRY_COMPARE_WITH_TIMEOUT(watch.observation().mysql.state, ConnectionState::Failed, labPatienceMs);
        QCOMPARE(idOf(watch.analysis().status), "unknown");
        QVERIFY2(watch.timeline().extent().to <= frozenAt + Seconds(2), "Silence was taken for a quiet server.");
        scene.proxy.thaw();

        verifyExact(scene, watch);
    }

    void aSuspendedProcessCatchesUpWithoutASpike()
    {
        Scene scene(lab::Flavour::MariaDb);
        LabCommand check("check", scene.pipeline(), {"--look-back", "0s", "--for", "10m", "--format", "json"});
        QVERIFY(becomesWatched(scene.server));
        scene.workload.emplace(scene.shop, load);
        QVERIFY(scene.works(1));

        check.sendSignal(SIGSTOP);
        QVERIFY(scene.works(8)); // Longer than JoinWatch waits for a silent server.
        check.sendSignal(SIGCONT);
        QVERIFY(scene.works(1));
        scene.workload.reset();
        awaitSettling();
        check.sendSignal(SIGINT);

        const QJsonObject report = check.report();
        QCOMPARE(countsText(countedIn(report)), countsText(scene.shop.tally()));
        QVERIFY(report["complete"].toBool());
        verifyNoSpike(scene, report["rates"]["combined"]["peak"].toInteger());
    }

    void purgedLogsLeaveAGapAndCountingGoesOn_data() { lab::addFlavourRows(); }
    void purgedLogsLeaveAGapAndCountingGoesOn()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        Scene scene(flavour);
        const LabWatch watch(scene.pipeline());
        begin(scene, watch);

        scene.proxy.freeze();
        scene.proxy.cut();
        QVERIFY(scene.works(3));
        scene.server.root().exec("FLUSH BINARY LOGS");
        const QString newest = QFileInfo(scene.server.binlogFiles().last()).fileName();
        const auto purge = [&] { // The server keeps a file until its last reader has gone.
            scene.server.root().exec(QString("PURGE BINARY LOGS TO '%1'").arg(newest));
            return scene.server.binlogFiles().size() == 1;
        };
        QTRY_VERIFY_WITH_TIMEOUT(purge(), labPatienceMs);
        scene.proxy.thaw();
        QVERIFY(watch.catchesUp());

        QVERIFY(hasGap(watch));
        QVERIFY(!watch.analysis().complete);
        QVERIFY(!watch.analysis().notes.isEmpty());
        verifyNoSpike(scene, qRound64(watch.analysis().combined.peak->value));
        verifyCountsAgain(scene, watch);
    }

    void aSwappedTableIsFollowedByName_data() { lab::addFlavourRows(); }
    void aSwappedTableIsFollowedByName()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        Scene scene(flavour);
        const LabWatch watch(scene.pipeline());
        begin(scene, watch);

        // As an online schema change does: fill a shadow table, then swap it in while the writers wait.
        lab::SqlClient sql = scene.server.connect("shop");
        sql.exec("CREATE TABLE _items_new LIKE items; ALTER TABLE _items_new ADD COLUMN note TEXT AFTER id");
        scene.workload.reset();
        sql.exec("INSERT INTO _items_new SELECT id, 'copied', seller_id, brand_id, title, price FROM items");
        QVERIFY(watch.catchesUp());
        sql.exec("RENAME TABLE items TO _items_old, _items_new TO items; DROP TABLE _items_old");
        scene.shop.createTriggers();
        scene.workload.emplace(scene.shop, load);

        verifyExact(scene, watch);
        const std::vector<Event> events = watch.timeline().events(watch.timeline().extent());
        QVERIFY(std::ranges::count(events, EventKind::SchemaChange, &Event::kind) > 0);
    }

    void aDroppedTableIsUnknownUntilItIsBack()
    {
        Scene scene(lab::Flavour::MariaDb);
        const LabWatch watch(scene.pipeline());
        begin(scene, watch);

        lab::SqlClient sql = scene.server.connect("shop");
        sql.exec("CREATE TABLE spare LIKE brands; INSERT INTO spare SELECT * FROM brands; DROP TABLE brands");
        QTRY_COMPARE_WITH_TIMEOUT(idOf(watch.analysis().status), "unknown", labPatienceMs);
        QTRY_VERIFY_WITH_TIMEOUT(watch.analysis().problem.contains("brands"), labPatienceMs);
        sql.exec("RENAME TABLE spare TO brands");
        scene.shop.createTriggers();

        verifyCountsAgain(scene, watch);
    }

    void aClashOfServerIdsMakesItTakeAnother_data() { lab::addFlavourRows(); }
    void aClashOfServerIdsMakesItTakeAnother()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        Scene scene(flavour);
        if (flavour == lab::Flavour::MySql) {
            scene.server.root().exec("SET GLOBAL log_error_verbosity = 3");
        }
        const LabWatch watch(scene.pipeline());
        begin(scene, watch);
        const quint32 taken = readerIds(scene.server).last();

        lab::SqlClient replica = scene.server.connect();
        replica.followBinlog(taken);
        QTRY_VERIFY_WITH_TIMEOUT(readerIds(scene.server).size() >= 3, labPatienceMs);

        verifyExact(scene, watch);
        QCOMPARE(readerIds(scene.server).count(taken), 2);
        QCOMPARE(scene.server.root().number("SELECT COUNT(*) FROM information_schema.PROCESSLIST "
                                            "WHERE user = 'root' AND command LIKE 'Binlog Dump%'"),
                 1);
    }

    void aSkewedServerClockChangesNoCountAndNoStatus_data()
    {
        QTest::addColumn<lab::Flavour>("flavour");
        QTest::addColumn<int>("skewSeconds");
        QTest::newRow("mariadb behind") << lab::Flavour::MariaDb << -7200;
        QTest::newRow("mysql ahead") << lab::Flavour::MySql << 7200;
    }
    void aSkewedServerClockChangesNoCountAndNoStatus()
    {
        QFETCH(lab::Flavour, flavour);
        QFETCH(int, skewSeconds);
        LAB_REQUIRE_MYSQL(flavour);
        Scene scene(flavour);
        scene.server.shiftClock(Seconds(skewSeconds));
        const LabWatch watch(scene.pipeline());
        QTRY_COMPARE_WITH_TIMEOUT(watch.observation().mysql.state, ConnectionState::Live, labPatienceMs);
        begin(scene, watch);

        verifyExact(scene, watch);
        const Seconds shownAhead = watch.timeline().extent().to - secondOf(localNow());
        QCOMPARE_LT(std::abs(shownAhead.count() - skewSeconds), 600);
    }

    void aClockThatIsSetBackMakesNoSpike_data() { lab::addFlavourRows(); }
    void aClockThatIsSetBackMakesNoSpike()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        Scene scene(flavour);
        scene.server.shiftClock(Seconds(0));
        const LabWatch watch(scene.pipeline());
        begin(scene, watch);

        scene.server.shiftClock(Seconds(-3600));
        QTRY_VERIFY_WITH_TIMEOUT(watch.analysis().problem.contains("clock was set back"), labPatienceMs);
        QCOMPARE(idOf(watch.analysis().status), "unknown");
        const qint64 updatesAtStep = scene.shop.tally().items.updates;
        QVERIFY(scene.works(3));
        scene.workload.reset();
        scene.server.shiftClock(Seconds(0));
        QTRY_VERIFY_WITH_TIMEOUT(watch.observation().mysql.problem.isEmpty(), labPatienceMs);

        verifyCountsAgain(scene, watch);
        QCOMPARE_LT(watch.counted().items.updates, updatesAtStep + 2 * load.priceUpdates);
        QVERIFY(!watch.analysis().complete);
    }

    void aClockThatStepsForwardSkipsThoseSeconds_data() { lab::addFlavourRows(); }
    void aClockThatStepsForwardSkipsThoseSeconds()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        Scene scene(flavour);
        scene.server.shiftClock(Seconds(0));
        const LabWatch watch(scene.pipeline());
        begin(scene, watch);

        const Time withinStep = watch.now() + Seconds(1800);
        scene.server.shiftClock(Seconds(3600));
        QTRY_VERIFY_WITH_TIMEOUT(watch.now() > withinStep, labPatienceMs);
        QCOMPARE(watch.timeline().coverage().at(withinStep), Quality::Skipped);
        verifyExact(scene, watch);
    }

    void quittingDoesNotWaitForAFrozenServer_data()
    {
        QTest::addColumn<bool>("isLive");
        QTest::newRow("while live") << true;
        QTest::newRow("while logging in") << false;
    }
    void quittingDoesNotWaitForAFrozenServer()
    {
        QFETCH(bool, isLive);
        Scene scene(lab::Flavour::MariaDb);
        if (!isLive) {
            scene.proxy.freeze();
        }
        std::optional<LabWatch> watch(std::in_place, scene.pipeline());
        if (isLive) {
            begin(scene, *watch);
            scene.proxy.freeze();
            QVERIFY(scene.works(1));
        }
        QTRY_VERIFY_WITH_TIMEOUT(scene.proxy.openConnections() > 0, labPatienceMs);

        // Only tells quitting from sitting out a 5 s network timeout. The benchmark `latency` has the real figure.
        const QDeadlineTimer beforeAnyTimeout(4000);
        watch.reset();
        QVERIFY(!beforeAnyTimeout.hasExpired());
    }

private:
    /// The server ids of all who have asked for the binlog, from the error log.
    static QList<quint32> readerIds(const lab::MysqlServer &server)
    {
        static const QRegularExpression request(R"(Start binlog_dump to .*_server\((\d+)\))");
        QFile log(server.logFile());
        const QString text = log.open(QIODevice::ReadOnly) ? QString::fromUtf8(log.readAll()) : QString();
        QList<quint32> ids;
        for (const QRegularExpressionMatch &match : request.globalMatch(text)) {
            ids.append(match.captured(1).toUInt());
        }
        return ids;
    }

    /// Whatever was lost, the changes from here on are counted exactly.
    static void verifyCountsAgain(Scene &scene, const LabWatch &watch)
    {
        scene.workload.reset();
        QVERIFY(watch.catchesUp());
        // What follows a jump in the log counts in the next second, so the workload's last changes may be in this one.
        QVERIFY(watch.catchesUp());
        const Time from = watch.now();
        scene.server.root().exec("UPDATE shop.brands SET brand_rank = brand_rank + 1");
        const qint64 items = scene.server.root().number("SELECT COUNT(*) FROM shop.items");

        const auto since = [&](Metric metric) {
            return watch.timeline().sum({metric}, {from, watch.now()});
        };
        QTRY_COMPARE_WITH_TIMEOUT(since(Metric::Triggered), items, labPatienceMs);
        QCOMPARE(since(Metric::Rows), scene.shop.size().brands);
        QTRY_COMPARE_WITH_TIMEOUT(watch.analysis().problem, QString(), labPatienceMs);
    }

    PrivateHome m_home;
};

JOINWATCH_SUITE(MysqlFaultsTest)
#include "mysql_faults_test.moc"
