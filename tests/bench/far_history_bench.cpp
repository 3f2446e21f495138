#include "tests/bench/process_usage.h"
#include "tests/lab/require.h"
#include "tests/lab/tcp_proxy.h"
#include "tests/support/lab_watch.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

#include <QElapsedTimer>
#include <QFileInfo>

using namespace joinwatch;

/// An hour of 1 GB in one file, with the cause of a backlog 20 minutes ago, read over a VPN.
class FarHistoryBench : public QObject
{
    Q_OBJECT

    static constexpr int items = 20'000;
    static constexpr int burstTouches = 300;
    static constexpr int minutesSinceBurst = 20;
    static constexpr qint64 logBytes = 1'000'000'000;
    static constexpr int patienceMs = 600'000;

    test::PrivateHome m_home;

    /// Transactions of a hundred rows of random text, whose two images in the log compress to about two fifths.
    static void writeAnHour(lab::MysqlServer &server)
    {
        server.shiftClock(std::chrono::hours(-1));
        server.root().exec(QString(R"(
            CREATE DATABASE shop; USE shop;
            CREATE TABLE sellers (id INT PRIMARY KEY, visits INT);
            CREATE TABLE items (id INT PRIMARY KEY, seller_id INT, stock INT, about VARCHAR(700), KEY (seller_id));
            INSERT INTO sellers VALUES (1, 0);
            CREATE PROCEDURE fill() BEGIN
                DECLARE n INT DEFAULT 0;
                START TRANSACTION;
                WHILE n < %1 DO
                    INSERT INTO items VALUES (n, 1, 0, TO_BASE64(RANDOM_BYTES(420)));
                    SET n = n + 1;
                END WHILE;
                COMMIT;
            END;
            CREATE PROCEDURE work(total INT) BEGIN
                DECLARE first INT;
                WHILE total > 0 DO
                    SET first = FLOOR(RAND() * (%1 - 100)), total = total - 1;
                    UPDATE items SET stock = stock + 1 WHERE id BETWEEN first AND first + 99;
                END WHILE;
            END;
            CALL fill())")
                               .replace("%1", QString::number(items)));
        server.resetBinlog();
        const QString file = server.binlogFiles().first();
        for (int minute = 1; minute <= 60; ++minute) {
            server.shiftClock(std::chrono::minutes(minute - 61));
            // The server takes up to a second to notice a shift.
            QTRY_VERIFY(server.root().number("SELECT UNIX_TIMESTAMP()") + 30
                        > QDateTime::currentSecsSinceEpoch() + (minute - 61) * 60LL);
            while (QFileInfo(file).size() < logBytes * minute / 60) {
                server.root().exec("CALL work(10)");
            }
            if (minute == 61 - minutesSinceBurst) {
                server.root().exec(QString("UPDATE sellers SET visits = visits + 1;").repeated(burstTouches));
            }
        }
        server.restoreClock();
    }

private slots:
    void timeToTheVerdict_data() { lab::addFlavourRows(); }
    void timeToTheVerdict()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer server(flavour);
        writeAnHour(server);

        for (int round = 0; round < 2; ++round) {
            lab::TcpProxy proxy(server.port());
            proxy.setRoundTrip(Milliseconds(50));
            proxy.setBandwidth(10'000'000);
            const double cpuBefore = test::cpuSecondsOf(server.pid());
            QElapsedTimer timer;
            timer.start();
            const auto report = [&](const char *what) {
                qInfo("%-14s %5.1f s, %3lld MB on the wire, %4.1f s of the server's processor", what,
                      static_cast<double>(timer.elapsed()) / 1000, proxy.bytesToClients() / 1'000'000,
                      test::cpuSecondsOf(server.pid()) - cpuBefore);
            };
            const test::LabWatch watch(QString("[mysql]\nhost = '127.0.0.1'\nport = %1\nuser = 'monitor'\n"
                                               "database = 'shop'\n[primary]\ntable = 'items'\n"
                                               "[[secondary]]\ntable = 'sellers'\nforeign_key = 'seller_id'\n")
                                           .arg(proxy.port()),
                                       Watch());
            const auto triggered = [&] {
                return watch.timeline().counts(1, watch.timeline().extent()).triggered;
            };
            QTRY_VERIFY_WITH_TIMEOUT(triggered() > 0 && watch.analysis().status == Status::Critical, patienceMs);
            report("critical");
            QTRY_VERIFY_WITH_TIMEOUT(!watch.observation().lookBack.running, patienceMs);
            report("the whole hour");
            QCOMPARE(triggered(), qint64(items) * burstTouches);
        }
    }
};

JOINWATCH_SUITE(FarHistoryBench)
#include "far_history_bench.moc"
