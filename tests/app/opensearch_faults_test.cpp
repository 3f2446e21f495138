#include "app/search/opensearch/index_stats.h"
#include "tests/support/error_message.h"
#include "tests/support/http_stand_in.h"
#include "tests/support/search_run.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QThread>

#include <condition_variable>

namespace joinwatch::test {

using namespace std::chrono_literals;

/// What one real node cannot be made to do: have replicas, move shards, hang or talk nonsense.
class OpenSearchFaultsTest : public QObject
{
    Q_OBJECT

    struct Copy
    {
        qint64 written = 0;
        qint64 noOps = 0;
        QString node = "a";
        bool isPrimary = true;
        QString state = "STARTED";
        QString history = "first";
    };

    static QJsonObject statsOf(const std::vector<std::vector<Copy>> &shards, int failed = 0)
    {
        QJsonObject byNumber;
        for (size_t number = 0; number < shards.size(); ++number) {
            QJsonArray copies;
            for (const Copy &copy : shards[number]) {
                copies.append(QJsonObject{
                    {"routing", QJsonObject{{"primary", copy.isPrimary}, {"node", copy.node}, {"state", copy.state}}},
                    {"seq_no", QJsonObject{{"max_seq_no", copy.written - 1}}},
                    {"commit", QJsonObject{{"user_data", QJsonObject{{"history_uuid", copy.history}}}}},
                    {"indexing", QJsonObject{{"noop_update_total", copy.noOps}}},
                    {"docs", QJsonObject{{"count", 10}}},
                    {"store", QJsonObject{{"size_in_bytes", 1000}}},
                });
            }
            byNumber[QString::number(number)] = copies;
        }
        return {{"_shards", QJsonObject{{"total", 2}, {"failed", failed}}},
                {"indices", QJsonObject{{"items", QJsonObject{{"uuid", "u"}, {"shards", byNumber}}}}}};
    }

    static std::optional<DeliverySample> between(const QJsonObject &earlier, const QJsonObject &later)
    {
        return opensearch::writesBetween(opensearch::parseIndexStats(earlier), opensearch::parseIndexStats(later));
    }

    /// An index to which five more documents have been written at every poll.
    static HttpStandIn::Handler busyIndex()
    {
        return [written = 0](const HttpStandIn::Request &request) mutable {
            written += request.target.contains("/_stats") ? 5 : 0;
            return HttpStandIn::reply(200, statsOf({{Copy{written}}}));
        };
    }

private slots:
    void replicasAreNotCounted()
    {
        const auto replicated = [](qint64 written) {
            return statsOf({{{written, 0, "b", false}, {written}}});
        };
        QCOMPARE(between(replicated(100), replicated(130))->delivered, 30);
        QCOMPARE(opensearch::parseIndexStats(replicated(100)).documents, 10);
        QCOMPARE(opensearch::parseIndexStats(replicated(100)).bytes, 1000);
    }

    void aShardThatMovesIsCountedOnceAndItsRestartedCounterFromZero()
    {
        const QJsonObject moving =
            statsOf({{{40, 0, "b", true, "INITIALIZING"}, {100, 7, "a", true, "RELOCATING"}}, {{50, 1}}});
        const QJsonObject moved = statsOf({{{104, 9, "b"}}, {{60, 3}}});
        QCOMPARE(between(moving, moved)->delivered, 4 + 10);
        QCOMPARE(between(moving, moved)->noOps, 9 + 2);
    }

    void aRestoredIndexIsAGapAndNoSpike()
    {
        QVERIFY(!between(statsOf({{Copy{100}}}), statsOf({{{.written = 9'000'000, .history = "restored"}}})));
    }

    void aFailedReplicaDoesNotSpoilThePrimariesFigures()
    {
        QJsonObject stats = statsOf({{Copy{1}}, {{1, 0, "b", false}}});
        const auto failingShard = [&stats](int shard) {
            stats["_shards"] =
                QJsonObject{{"failed", 1}, {"failures", QJsonArray{QJsonObject{{"index", "items"}, {"shard", shard}}}}};
            return stats;
        };
        QVERIFY(opensearch::onlyReplicasFailed(failingShard(0)));
        QVERIFY(!opensearch::onlyReplicasFailed(failingShard(1)));
    }

    void aLostPrimaryIsNamed()
    {
        const QJsonObject whole = statsOf({{Copy{1}}, {Copy{1}}});
        QVERIFY_MENTIONS(errorMessageOf([&] { between(whole, statsOf({{Copy{1}}})); }), "Shard 1 of items");
    }

    void rubbishIsNamedAndCountsNothing_data()
    {
        QTest::addColumn<QByteArray>("reply");
        QTest::addColumn<QString>("problem");
        const auto ok = [](const QByteArray &body) {
            return HttpStandIn::reply(200, body);
        };
        const QByteArray good = HttpStandIn::reply(200, statsOf({{Copy{9}}}));

        QTest::newRow("a web page") << ok("<html>Dashboards</html>") << "not OpenSearch's JSON";
        QTest::newRow("nothing") << ok("") << "not OpenSearch's JSON";
        QTest::newRow("deep nesting") << ok(QByteArray(100'000, '[')) << "not OpenSearch's JSON";
        QTest::newRow("other JSON") << ok(R"({"ok": true})") << "no index statistics";
        QTest::newRow("no index") << ok(R"({"_shards": {"total": 0}})") << "matches no open index";
        QTest::newRow("a figure missing")
            << QByteArray(good).replace("max_seq_no", "max_seq_xx") << "seq_no.max_seq_no";
        QTest::newRow("an absurd figure")
            << HttpStandIn::reply(200, statsOf({{Copy{1LL << 62}}})) << "seq_no.max_seq_no";
        QTest::newRow("failed shards") << HttpStandIn::reply(200, statsOf({{Copy{9}}}, 1)) << "1 of the 2 shards";
        QTest::newRow("not HTTP") << QByteArray("SSH-2.0-OpenSSH\r\n\r\n") << "cannot be reached";
        QTest::newRow("a bad gateway") << HttpStandIn::reply(502, QByteArray("<html>")) << "HTTP 502";
        QTest::newRow("a web server") << HttpStandIn::reply(404, QByteArray("<html>")) << "check the url";
        QTest::newRow("no login") << HttpStandIn::reply(401, QByteArray()) << "asks for a login";
        QTest::newRow("no permission") << HttpStandIn::reply(403, QByteArray()) << "indices:monitor/stats";
        QTest::newRow("overloaded") << HttpStandIn::reply(429, QByteArray()) << "overloaded";
    }

    void rubbishIsNamedAndCountsNothing()
    {
        QFETCH(QByteArray, reply);
        QFETCH(QString, problem);
        HttpStandIn server(busyIndex());
        SearchRun run(searchPipeline(server.url()));
        QVERIFY(run.waitFor(ConnectionState::Live));
        const size_t deliveries = run.deliveries.size();
        server.handler = [&](const HttpStandIn::Request &) {
            return reply;
        };
        QVERIFY(run.finish());
        QCOMPARE(run.health.state, ConnectionState::Failed);
        QVERIFY_MENTIONS(run.health.problem, problem);
        QCOMPARE(run.deliveries.size(), deliveries);
    }

    void aSilentServerGetsOneRequestAndItsWritesAreSpreadOverTheSilence()
    {
        HttpStandIn server([](const auto &) { return HttpStandIn::reply(200, statsOf({{Copy{100}}})); });
        SearchRun run(searchPipeline(server.url()));
        QVERIFY(run.waitFor(ConnectionState::Live));
        server.handler = {};
        server.requests.clear();
        QVERIFY(run.waitFor(ConnectionState::Failed));
        QVERIFY_MENTIONS(run.health.problem, "did not answer within 5 s");
        QCOMPARE(server.requests.size(), 1);

        server.handler = [](const auto &) {
            return HttpStandIn::reply(200, statsOf({{Copy{700}}}));
        };
        QVERIFY(run.waitFor(ConnectionState::Live));
        QCOMPARE(run.deliveries.back().delivered, 600);
        QVERIFY(run.deliveries.back().range.length() >= 5s);
    }

    void aTypedPasswordEndsTheWaitAfterARefusal()
    {
        // Refusals are otherwise 5, 10, 20, 40 and 60 s apart.
        HttpStandIn server([](const auto &) { return HttpStandIn::reply(401, QByteArray()); });
        Pipeline pipeline = searchPipeline(server.url());
        pipeline.search->user = "watcher";
        SearchRun run(pipeline, "mistyped");
        connect(run.source.get(), &Source::updated, run.source.get(), &SearchSource::retryLogin);
        QVERIFY(run.waitForRounds(6));
    }

    void finishingDoesNotWaitForEverOnTheKeychain()
    {
        const HttpStandIn server(busyIndex());
        Pipeline pipeline = searchPipeline(server.url());
        pipeline.search->user = "watcher";
        const auto lockedKeychain = [](const std::stop_token &stop) {
            std::mutex mutex;
            std::unique_lock lock(mutex);
            std::condition_variable_any().wait(lock, stop, [] { return false; });
            return QString();
        };
        const ServerClock clock;
        const std::unique_ptr<SearchSource> source =
            std::make_unique<SearchSource>(pipeline, Watch(), clock, lockedKeychain, nullptr);
        int finishes = 0;
        connect(source.get(), &Source::finished, [&] { ++finishes; });
        source->start();
        source->finish();
        QTRY_COMPARE_WITH_TIMEOUT(finishes, 1, SearchRun::patience);
        QVERIFY(server.requests.isEmpty());
    }

    void writesAreLabelledWithSecondsThatHaveEnded()
    {
        const HttpStandIn server(busyIndex());
        const Time start = secondOf(localNow());
        SearchRun run(searchPipeline(server.url()));
        connect(run.source.get(), &Source::updated, [&](const Update &update) {
            QVERIFY(update.deliveries.empty() || update.deliveries.back().range.to <= secondOf(localNow()));
        });
        QVERIFY(run.waitForRounds(3));
        QVERIFY(run.finish());

        QCOMPARE(run.delivered, 5 * (server.requests.size() - 2)); // One was for the settings, and one the baseline.
        QVERIFY(run.deliveries.front().range.from >= start);
        for (size_t next = 1; next + 1 < run.deliveries.size(); ++next) {
            QCOMPARE(run.deliveries[next].range.from, run.deliveries[next - 1].range.to);
        }
        QVERIFY(!run.deliveries.back().range.isEmpty());
    }

    void learningTheServersClockStretchesNoRange_data()
    {
        QTest::addColumn<int>("minutesAhead");
        QTest::newRow("ahead") << 60;
        QTest::newRow("behind") << -60;
    }

    void learningTheServersClockStretchesNoRange()
    {
        QFETCH(int, minutesAhead);
        const HttpStandIn server(busyIndex());
        SearchRun run(searchPipeline(server.url()));
        QVERIFY(run.waitForRounds(1));
        run.clock.setOffset(std::chrono::minutes(minutesAhead));
        QTRY_VERIFY_WITH_TIMEOUT(!run.deliveries.empty(), SearchRun::patience);
        QVERIFY(std::chrono::abs(run.clock.now() - run.deliveries.back().range.from) < 5min);
    }

    void runsOnAWorkerThreadAndIsDestroyedInMidRequest()
    {
        HttpStandIn server(busyIndex());
        const ServerClock clock;
        auto *source = new SearchSource(searchPipeline(server.url()), {}, clock, {}, {});
        QThread worker;
        source->moveToThread(&worker);
        connect(&worker, &QThread::started, source, &Source::start);
        connect(&worker, &QThread::finished, source, &QObject::deleteLater);
        connect(source, &Source::updated, &worker, [&] { server.handler = {}; });
        worker.start();

        const bool isWaiting =
            QTest::qWaitFor([&] { return !server.handler && server.requests.size() > 2; }, SearchRun::patience);
        worker.quit();
        QVERIFY(worker.wait(SearchRun::patience));
        QVERIFY(isWaiting);
    }
};

JOINWATCH_SUITE(OpenSearchFaultsTest)

} // namespace joinwatch::test

#include "opensearch_faults_test.moc"
