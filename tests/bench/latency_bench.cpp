#include "tests/bench/process_usage.h"
#include "tests/lab/require.h"
#include "tests/lab/tcp_proxy.h"
#include "tests/lab/workload.h"
#include "tests/support/lab_command.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

#include <QElapsedTimer>
#include <QTest>

using namespace joinwatch;
using namespace joinwatch::test;

class LatencyBench : public QObject
{
    Q_OBJECT

private slots:
    /// From the commit of a burst on keys not seen before, to the Update after which the status is critical.
    void burstToCritical_data() { lab::addFlavourRows(); }
    void burstToCritical()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        constexpr int bursts = 7;
        lab::MysqlServer server(flavour);
        const lab::Shop shop(server);
        const lab::Workload workload(shop, lab::calm);

        std::vector<qint64> latenciesMs;
        for (int burst = 0; burst < bursts; ++burst) {
            const LabWatch watch(shop.pipeline(server.port()));
            QTRY_VERIFY_WITH_TIMEOUT(watch.analysis().status < Status::Unknown, labPatienceMs);
            QTest::qWait(1000 * burst / bursts); // Spreads the commits over the second.
            server.root().exec("UPDATE shop.brands SET brand_rank = brand_rank + 1");
            QElapsedTimer sinceCommit;
            sinceCommit.start();
            QVERIFY(QTest::qWaitFor([&] { return watch.analysis().status == Status::Critical; }, labPatienceMs));
            latenciesMs.push_back(sinceCommit.elapsed());
            QVERIFY(watch.catchesUp()); // Keeps this burst out of the next watch.
        }
        std::ranges::sort(latenciesMs);
        qInfo("commit to critical, over %d bursts: median %lld ms, worst %lld ms (target 2000)", bursts,
              latenciesMs[bursts / 2], latenciesMs.back());
    }

    /// The whole program with its window open off screen and recording, as it is by default.
    void costOfWatching()
    {
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        constexpr int watchedSeconds = 30;
        lab::MysqlServer server(lab::Flavour::MySql);
        const lab::Shop shop(server);
        const lab::Workload workload(shop, {.priceUpdates = 1355, .listings = 10, .sellerUpdates = 125});
        const LabCommand window("--look-back=1h", shop.pipeline(server.port()), {});
        QVERIFY(becomesWatched(server));
        QTest::qWait(10'000);

        const double before = cpuSecondsOf(window.pid());
        const qint64 rowsBefore = shop.tally().combined();
        QTest::qWait(watchedSeconds * 1000);
        qInfo("at %lld TPS: %.1f%% of a core (target 3), %d MB at most (target 150)",
              (shop.tally().combined() - rowsBefore) / watchedSeconds,
              100 * (cpuSecondsOf(window.pid()) - before) / watchedSeconds, peakMegabytesOf(window.pid()));
        window.sendSignal(SIGKILL);
    }

    void quitWhileFrozen()
    {
        const lab::MysqlServer server(lab::Flavour::MariaDb);
        const lab::Shop shop(server);
        const lab::Workload workload(shop, lab::calm);
        lab::TcpProxy proxy(server.port());
        std::optional<LabWatch> watch(std::in_place, shop.pipeline(proxy.port()));
        QVERIFY(watch->catchesUp());
        proxy.freeze();
        QTest::qWait(2000);

        QElapsedTimer quitting;
        quitting.start();
        watch.reset();
        qInfo("stopping the back end while its connections are frozen: %lld ms (target 1000)", quitting.elapsed());
    }

private:
    PrivateHome m_home;
};

JOINWATCH_SUITE(LatencyBench)
#include "latency_bench.moc"
