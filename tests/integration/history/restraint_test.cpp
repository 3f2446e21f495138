#include "app/watch/history.h"
#include "tests/integration/counting/counting_fixture.h"
#include "tests/lab/tcp_proxy.h"
#include "tests/support/lab_login.h"
#include "tests/support/suite.h"

#include <QElapsedTimer>

using namespace joinwatch;
using namespace joinwatch::test;
using namespace std::chrono_literals;

/// What is left unread, or read slowly, to spare the server.
class RestraintTest : public QObject
{
    Q_OBJECT

    static constexpr qint64 megabyte = 1'000'000;

    /// The history of the small shop alone, with no live watch to say whether the server is busy.
    struct Reader
    {
        explicit Reader(quint16 port)
            : server([port] { return labLogin(port); }, clock, [](TimeRange) {}, stop.get_token())
        {
            server.connect();
            Pipeline pipeline{.mysql = {.database = "shop"}};
            pipeline.roles = {{.table = "items"}, {.table = "sellers", .parent = 0, .foreignKey = {"seller_id"}}};
            const auto subscription = std::make_shared<Subscription>(pipeline);
            subscription->setListener({.onUpdate = std::bind_front(&Reader::take, this)});
            WatchedPipeline &watched = subscribers.emplace_back(server, subscription, Watch());
            server.foreground().use([&watched](Connection &connection) { watched.reloadPlan(connection); });
        }

        LookBack::Outcome read(qint64 leadInBytes = 0)
        {
            const Time now = secondOf(server.now());
            UnreadLog unread{{.end = {server.foreground().read(readBinlogStatus).position, now}}};
            const LookBackRequest request{.from = now - 1h,
                                          .leadInFrom = now - 25h,
                                          .byteBudget = Watch::defaultByteBudget,
                                          .leadInBytes = leadInBytes};
            return LookBack(subscribers, unread, request, [] { return Cause(); }, [] { return false; }).run();
        }

        void take(const Update &update)
        {
            for (const ChangeSample &sample : update.changes) {
                touches += sample.tables.back().updates;
            }
            gaps += std::ranges::count(update.coverage, Quality::Gap, &Coverage::quality);
        }

        qint64 touches = 0;
        qint64 gaps = 0;
        ServerClock clock;
        std::stop_source stop;
        Server server;
        Subscribers subscribers{server};
    };

    /// A megabyte of log each time, of which one changed seller is watched.
    static void touch(lab::MysqlServer &server, int times)
    {
        server.root().exec(QString("BEGIN; INSERT INTO shop.ballast VALUES (REPEAT('x', 500000));"
                                   "DELETE FROM shop.ballast; COMMIT;"
                                   "UPDATE shop.sellers SET visits = visits + 1 WHERE id = 1;")
                               .repeated(times));
    }

    static lab::MysqlServer &shopOf(LabServers &servers)
    {
        return servers.withShop(lab::Flavour::MariaDb, smallShopSql + "CREATE TABLE ballast (data LONGBLOB)");
    }

    static void travel(lab::MysqlServer &server, Seconds offset)
    {
        server.shiftClock(offset);
        const qint64 wanted = (secondOf(localNow()) + offset).time_since_epoch().count();
        QTRY_VERIFY_WITH_TIMEOUT(std::abs(server.root().number("SELECT UNIX_TIMESTAMP()") - wanted) < 300,
                                 countingPatienceMs);
    }

    LabServers m_servers;

private slots:
    void aBusyServerSendsHistorySlowly()
    {
        lab::MysqlServer &server = shopOf(m_servers);
        touch(server, 40);
        Reader reader(server.port());
        reader.server.setBusy(true);
        QElapsedTimer timer;
        timer.start();
        reader.read();
        QCOMPARE(reader.touches, 40);
        QCOMPARE_GE(timer.elapsed(), 1900); // At 20 MB/s. A slow machine only makes it longer.
    }

    void aBusyServerIsNotAskedToCompress()
    {
        lab::MysqlServer &server = shopOf(m_servers);
        touch(server, 12);
        const auto bytesSent = [&server](bool isBusy) {
            lab::TcpProxy proxy(server.port());
            proxy.setRoundTrip(4ms);
            proxy.setBandwidth(10 * megabyte);
            Reader reader(proxy.port());
            reader.server.setBusy(isBusy);
            reader.read();
            return proxy.bytesToClients();
        };
        QCOMPARE_GT(bytesSent(true), 12 * megabyte);
        QCOMPARE_LT(bytesSent(false), 12 * megabyte);
    }

    void theLeadInEndsAfterADayOrWhenItsBytesAreSpentAndLeavesNoGap()
    {
        LabServers servers;
        travel(shopOf(servers), -30h);
        lab::MysqlServer &server = shopOf(servers);
        // Files of up to 64 MB in all are read in one go.
        for (const auto &[age, touches] : {std::pair(30h, 1), {20h, 66}, {10h, 2}, {0h, 4}}) {
            travel(server, -age);
            server.root().exec("FLUSH BINARY LOGS");
            touch(server, touches);
        }

        Counted counted(server, smallShopTables, Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().counts("sellers").updates, 4 + 2 + 66);

        Reader frugal(server.port());
        const LookBackProgress progress = frugal.read(5 * megabyte).progress;
        QVERIFY2(frugal.touches > 4 + 2 && frugal.touches <= 4 + 6, qPrintable(QString::number(frugal.touches)));
        QCOMPARE(frugal.gaps, 0);
        QVERIFY(progress.hasOlderLog && !progress.limitedByBudget && progress.note.isEmpty());
    }

    void anOpenTransactionIsNoLongerShownOnceTheServerIsLost()
    {
        lab::MysqlServer &server = shopOf(m_servers);
        server.root().exec("GRANT PROCESS ON *.* TO monitor");
        lab::SqlClient job = server.connect("shop");
        job.exec("BEGIN; INSERT INTO ballast SELECT n FROM " + numbersSql(2000));
        lab::TcpProxy proxy(server.port());
        const Counted counted(proxy.port(), smallShopTables, Counted::live());
        counted.waitFor([&] { return counted.observation().openTransactions.size() == 1; });

        proxy.setFilter([](lab::TcpProxy::Direction, const QByteArray &) { return false; });
        counted.waitFor([&] { return counted.observation().mysql.state == ConnectionState::Failed; });
        QVERIFY(counted.observation().openTransactions.empty());
    }
};

JOINWATCH_SUITE(RestraintTest)
#include "restraint_test.moc"
