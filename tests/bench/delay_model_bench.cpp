#include "tests/lab/require.h"
#include "tests/lab/sync_worker.h"
#include "tests/lab/workload.h"
#include "tests/support/lab_watch.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace joinwatch;
using namespace joinwatch::test;

/// The predicted time to clear, against the time that the lab's sync worker really takes. That worker is not DTS.
class DelayModelBench : public QObject
{
    Q_OBJECT

    struct Prediction
    {
        PreciseTime made;
        std::optional<FractionalSeconds> clearsIn;
    };

    static void print(const Prediction &prediction, PreciseTime causeEnded, PreciseTime cleared)
    {
        const double after = FractionalSeconds(prediction.made - causeEnded).count();
        const double real = FractionalSeconds(cleared - prediction.made).count();
        if (!prediction.clearsIn) {
            qInfo("%3.0f s after the cause ended: predicted \"not at this load\", real %5.1f s", after, real);
            return;
        }
        const double predicted = prediction.clearsIn->count();
        qInfo("%3.0f s after the cause ended: predicted %5.1f s, real %5.1f s, off by %+.1f%% (target 10%%)", after,
              predicted, real, 100 * (predicted - real) / real);
    }

private slots:
    void timeToClear_data()
    {
        QTest::addColumn<lab::Load>("cause");
        QTest::addColumn<int>("causeSeconds");
        QTest::newRow("burst") << lab::bulkBrandUpdate << 1;
        QTest::newRow("sustained overload") << lab::hotSeller << 60;
    }
    void timeToClear()
    {
        QFETCH(lab::Load, cause);
        QFETCH(int, causeSeconds);
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        LAB_REQUIRE_OPENSEARCH();
        const lab::MysqlServer server(lab::Flavour::MySql);
        const lab::Shop shop(server);
        const lab::OpenSearchServer search;
        const lab::SyncWorker worker(shop, search);
        const LabWatch watch(shop.pipeline(server.port(), search.url()));
        QVERIFY(watch.catchesUp());

        std::optional<lab::Workload> workload(std::in_place, shop, lab::calm);
        QTest::qWait(15'000);
        workload.emplace(shop, cause);
        QTest::qWait(causeSeconds * 1000);
        workload.emplace(shop, lab::calm);
        const PreciseTime causeEnded = localNow();

        const auto hasCleared = [&worker] {
            return worker.progress().triggeredQueued == 0;
        };
        std::vector<Prediction> predictions;
        QTest::qWait(2000);
        do {
            predictions.push_back({localNow(), watch.analysis().backlog.clearsIn});
            QVERIFY2(predictions.size() < 60, "The worker's queue does not clear: is the machine busy?");
        } while (!QTest::qWaitFor(hasCleared, 5000));
        const PreciseTime cleared = localNow();

        QCOMPARE(worker.lastError(), QString());
        for (const Prediction &prediction : predictions) {
            // Closer to the end, the model's one-second step alone is more than a tenth.
            if (cleared - prediction.made >= Seconds(10)) {
                print(prediction, causeEnded, cleared);
            }
        }
    }

private:
    PrivateHome m_home;
};

JOINWATCH_SUITE(DelayModelBench)
#include "delay_model_bench.moc"
