#include "tests/bench/process_usage.h"
#include "tests/lab/require.h"
#include "tests/lab/workload.h"
#include "tests/support/lab_watch.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

#include <QElapsedTimer>
#include <QTest>

using namespace joinwatch;
using namespace joinwatch::test;

/// Opening on a large primary table, with the default look-back and the census, under the hot-seller workload.
class LargeTableBench : public QObject
{
    Q_OBJECT

private slots:
    void firstFiguresAndMemory_data()
    {
        QTest::addColumn<int>("items");
        QTest::newRow("small") << 200'000;
        QTest::newRow("full") << 10'000'000;
    }
    void firstFiguresAndMemory()
    {
        QFETCH(int, items);
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        const lab::MysqlServer server(lab::Flavour::MySql,
                                      {"--innodb-buffer-pool-size=2G", "--loose-innodb-redo-log-capacity=1G"});
        const lab::Shop shop(server, {.items = items, .sellers = items / 8});
        lab::Load load = lab::hotSeller;
        load.hotSellerUpdates = 0.05; // The lab's own trigger counts a tenth of the table each time.
        std::optional<lab::Workload> workload(std::in_place, shop, load);
        QTest::qWait(5000);

        QElapsedTimer sinceOpening;
        sinceOpening.start();
        const LabWatch watch(shop.pipeline(server.port()), Watch());
        const auto hasLiveFigures = [&watch] {
            const Analysis analysis = watch.analysis();
            return analysis.combined.value > 0 && analysis.triggered.value > 0;
        };
        QVERIFY(QTest::qWaitFor(hasLiveFigures, labPatienceMs));
        qInfo("%d items: first live figures after %lld ms (target 2000)", items, sinceOpening.elapsed());

        QVERIFY(watch.finishesCensus(30 * labPatienceMs));
        qInfo("census finished after %lld s", sinceOpening.elapsed() / 1000);
        workload.reset();
        QVERIFY(watch.catchesUp());
        QTest::qWait(5000);
        qInfo("triggered: counted %lld, truth %lld", watch.counted().triggered(), shop.tally().triggered());
        // This process holds Qt Widgets and the workload as well as the back end.
        qInfo("peak memory %d MB (target 200)", peakMegabytesOf(QCoreApplication::applicationPid()));
    }

private:
    PrivateHome m_home;
};

JOINWATCH_SUITE(LargeTableBench)
#include "large_table_bench.moc"
