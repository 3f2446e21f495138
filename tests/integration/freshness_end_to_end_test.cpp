#include "app/login/secrets.h"
#include "app/monitor.h"
#include "models/pipeline/pipeline_file.h"
#include "tests/lab/require.h"
#include "tests/lab/shop.h"
#include "tests/lab/sync_worker.h"
#include "tests/support/suite.h"

namespace joinwatch::test {

/// From a commit in MySQL, through the lab's sync worker, to a search in OpenSearch.
class FreshnessEndToEndTest : public QObject
{
    Q_OBJECT

    static constexpr int patience = 90'000;

    std::unique_ptr<lab::OpenSearchServer> m_search;

    bool indexHolds(const QByteArray &query) const
    {
        return m_search->request("GET", "/items/_count?q=" + query.toPercentEncoding())["count"].toInt() > 0;
    }

private slots:
    void initTestCase()
    {
        LAB_REQUIRE_OPENSEARCH();
        m_search = std::make_unique<lab::OpenSearchServer>();
        qputenv(lab::Shop::passwordVariable, lab::MysqlServer::monitorPassword);
    }

    void cleanupTestCase() { m_search.reset(); }

    void aBacklogFromBeforeOpeningIsTimedToItsLastDocument_data() { lab::addFlavourRows(); }
    void aBacklogFromBeforeOpeningIsTimedToItsLastDocument()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        const lab::MysqlServer server(flavour);
        const lab::Shop shop(server, {.items = 3000, .sellers = 100, .brands = 10});
        lab::SyncWorker worker(shop, *m_search, {.triggered = 100});
        worker.setPaused(true);

        // Seller 1 has 300 items, so its documents take three seconds. The item is not one of them.
        lab::SqlClient sql = server.connect("shop");
        const PreciseTime beforeCommit = localNow();
        sql.exec("UPDATE sellers SET seller_name = 'Renamed' WHERE id = 1");
        sql.exec("UPDATE items SET price = 12345.5 WHERE id = 7");
        const PreciseTime afterCommit = localNow();
        QTRY_VERIFY(secondOf(localNow()) > afterCommit + Seconds(1));

        Secrets secrets;
        Monitor monitor(parsePipeline(shop.pipeline(server.port(), m_search->url()).toUtf8(), {}), {}, secrets);
        std::map<Side, DelaySample> latest;
        connect(&monitor, &Source::updated, this, [&](const Update &update) {
            for (const DelaySample &sample : update.delays) {
                latest[sample.side] = sample;
                // MariaDB logs whole seconds, and the server's clock is known only to about as much.
                QVERIFY(sample.delay <= localNow() - beforeCommit + Seconds(2));
            }
        });
        monitor.start();
        QTRY_COMPARE_WITH_TIMEOUT(latest.size(), 2, patience);
        QVERIFY(latest[Side::Primary].stillWaiting);
        QVERIFY(latest[Side::Secondary].stillWaiting);

        worker.setPaused(false);
        PreciseTime lastSeenStale;
        const auto hasShown = [&] {
            const PreciseTime now = localNow();
            if (indexHolds("seller_id:1 AND NOT seller_name:Renamed")) {
                lastSeenStale = now;
                return false;
            }
            return !latest[Side::Primary].stillWaiting && !latest[Side::Secondary].stillWaiting;
        };
        QTRY_VERIFY_WITH_TIMEOUT(hasShown(), patience);
        QVERIFY(latest[Side::Secondary].delay >= lastSeenStale - afterCommit - Milliseconds(500));

        latest.clear();
        worker.setPaused(true);
        sql.exec("UPDATE brands SET brand_rank = brand_rank + 7 WHERE id = 3");
        QTRY_VERIFY_WITH_TIMEOUT(latest.contains(Side::Secondary), patience);
        QVERIFY(latest[Side::Secondary].delay < localNow() - lastSeenStale + Seconds(2));
    }
};

JOINWATCH_SUITE(FreshnessEndToEndTest)

} // namespace joinwatch::test

#include "freshness_end_to_end_test.moc"
