#include "tests/lab/require.h"
#include "tests/support/error_message.h"
#include "tests/support/http_stand_in.h"
#include "tests/support/search_run.h"
#include "tests/support/suite.h"
#include "tests/support/test_authority.h"

#include <QJsonDocument>

namespace joinwatch::test {

/// Against a real OpenSearch. Each test has an index of its own.
class OpenSearchSourceTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<lab::OpenSearchServer> m_server;
    QByteArray m_index;
    int m_indexCount = 0;

    Pipeline pipeline(const QByteArray &index = {}) const
    {
        return searchPipeline(m_server->url(), index.isEmpty() ? m_index : index);
    }

    QJsonObject call(const QByteArray &method, const QByteArray &action, const QByteArray &body = {}) const
    {
        return m_server->request(method, "/" + m_index + action, body);
    }

    /// Writes the same document under the ids `first` to `last`.
    void write(int first, int last, const QByteArray &document = "{}", const QByteArray &index = {}) const
    {
        QByteArray lines;
        for (int id = first; id <= last; ++id) {
            lines += QString(R"({"index": {"_id": "%1"}})").arg(id).toUtf8() + '\n' + document + '\n';
        }
        const QByteArray path = "/" + (index.isEmpty() ? m_index : index) + "/_bulk";
        QCOMPARE(m_server->request("POST", path, lines)["errors"], false);
    }

    void refresh() const { call("POST", "/_refresh"); }

    void pointAlias(const QByteArray &alias, const QByteArray &action, const QByteArray &index) const
    {
        const QString body = R"({"actions": [{"%1": {"index": "%2", "alias": "%3"}}]})";
        m_server->request("POST", "/_aliases", body.arg(QString(action), QString(index), QString(alias)).toUtf8());
    }

    QByteArray forward(const HttpStandIn::Request &request) const
    {
        const lab::HttpReply reply = lab::httpRequest(m_server->port(), request.method, request.target, request.body);
        return HttpStandIn::reply(reply.status, reply.body);
    }

private slots:
    void initTestCase()
    {
        LAB_REQUIRE_OPENSEARCH();
        m_server = std::make_unique<lab::OpenSearchServer>();
    }

    void cleanupTestCase() { m_server.reset(); }

    void init()
    {
        m_index = "items" + QByteArray::number(++m_indexCount);
        call("PUT", "", R"({"settings": {"number_of_shards": 2, "number_of_replicas": 0, "refresh_interval": -1}})");
    }

    void deliveredEqualsWhatWasWrittenWhileWatching()
    {
        write(1, 40, R"({"price": 1})");
        SearchRun run(pipeline());
        QVERIFY(run.waitForRounds(1));

        write(41, 140);
        QVERIFY(run.waitForRounds(2));
        call("POST", "/_update/1", R"({"doc": {"price": 2}})");
        call("POST", "/_update/2", R"({"doc": {"price": 1}})");
        call("DELETE", "/_doc/3");
        QCOMPARE(lab::httpRequest(m_server->port(), "PUT", "/" + m_index + "/_create/4", "{}").status, 409);
        QCOMPARE(lab::httpRequest(m_server->port(), "PUT", "/" + m_index + "/_doc/5", R"({"price": "x"})").status, 400);
        refresh();
        const Time end = secondOf(localNow());
        QVERIFY(run.finish());

        QCOMPARE(run.delivered, 100 + 1 + 1);
        QCOMPARE(run.noOps, 1);
        QCOMPARE(run.health.documents, 139);
        QVERIFY(run.health.bytes > 0);
        QVERIFY(run.deliveries.back().range.to <= end + Seconds(1));
    }

    void writesCountBeforeARefreshShowsTheirDocuments()
    {
        SearchRun run(pipeline());
        QVERIFY(run.waitForRounds(2));
        write(1, 10);
        QVERIFY(run.finish());
        QCOMPARE(run.delivered, 10);
        QCOMPARE(run.health.documents, 0);
    }

    void anIndexThatNobodySearchesIsNotTakenForEmpty()
    {
        call("PUT", "/_settings", R"({"refresh_interval": null, "search.idle.after": "0s"})");
        SearchRun run(pipeline());
        QVERIFY(run.waitForRounds(1));
        write(1, 10);
        QTRY_COMPARE_WITH_TIMEOUT(run.health.documents.value_or(-1), 10, SearchRun::patience);
    }

    void aClosedIndexIsNamedAndReopeningLosesNoWrite()
    {
        write(1, 5);
        SearchRun run(pipeline());
        QVERIFY(run.waitForRounds(1));
        call("POST", "/_close");
        QTRY_VERIFY_WITH_TIMEOUT(run.health.problem.contains("is closed"), SearchRun::patience);
        QCOMPARE(run.health.state, ConnectionState::Failed);

        // More than before, so that the restarted counter does not even fall.
        call("POST", "/_open?wait_for_active_shards=all");
        write(1, 70);
        QVERIFY(run.waitFor(ConnectionState::Live));
        QVERIFY(run.finish());
        QCOMPARE(run.delivered, 70);
    }

    void anAliasOverSeveralIndicesCountsThemAll()
    {
        const QByteArray other = m_index + "-other";
        write(1, 1, "{}", other);
        pointAlias("both", "add", m_index);
        pointAlias("both", "add", other);
        SearchRun run(pipeline("both"));
        QVERIFY(run.waitForRounds(2));
        write(1, 7);
        write(1, 11, "{}", other);
        QVERIFY(run.finish());
        QCOMPARE(run.delivered, 18);
    }

    void aMovedAliasIsAnEventAndNoSpike()
    {
        const QByteArray rebuilt = m_index + "-rebuilt";
        write(1, 900, "{}", rebuilt);
        pointAlias("moving", "add", m_index);
        SearchRun run(pipeline("moving"));
        QVERIFY(run.waitForRounds(1));

        pointAlias("moving", "add", rebuilt);
        pointAlias("moving", "remove", m_index);
        QVERIFY(run.waitForRounds(3));
        write(1, 3, "{}", rebuilt);
        QVERIFY(run.finish());
        QCOMPARE(run.delivered, 3);
        QVERIFY_MENTIONS(run.indexEvents.value(0), "moving moved from " + m_index + " to");
        QVERIFY_MENTIONS(run.indexEvents.value(run.indexEvents.size() - 1), rebuilt);
    }

    void anIndexNameStaysOneName()
    {
        SearchRun run(pipeline(m_index + "/_doc?x=#商品"));
        QVERIFY(run.waitFor(ConnectionState::Failed));
        QVERIFY_MENTIONS(run.health.problem, "no index or alias named " + m_index + "/_doc?x=#商品");
    }

    void logsInOverTlsAndOnlyReads()
    {
        write(1, 1, R"({"price": 2})");
        refresh();
        const TestAuthority authority;
        authority.issue("server", "IP:127.0.0.1");
        HttpStandIn proxy({}, &authority);
        proxy.handler = [this](const HttpStandIn::Request &request) {
            // From: printf 'watcher:pa:ss 密码' | base64
            const bool isKnown = request.headers["authorization"] == "Basic d2F0Y2hlcjpwYTpzcyDlr4bnoIE=";
            return isKnown ? forward(request) : HttpStandIn::reply(401, QByteArray(), "WWW-Authenticate: Basic\r\n");
        };
        Pipeline secured = searchPipeline(proxy.url(), m_index);
        secured.search->user = "watcher";
        secured.search->tlsCa = authority.certificate();

        SearchRun refused(secured, "wrong-password");
        QVERIFY(refused.waitFor(ConnectionState::Failed));
        QVERIFY(refused.health.loginRefused);
        QCOMPARE(refused.health.problem, "OpenSearch refused the password of watcher.");

        SearchRun run(secured, "pa:ss 密码");
        QVERIFY(run.finish());
        QCOMPARE(run.health.documents, 1);
        QSet<QString> calls;
        for (const HttpStandIn::Request &request : std::as_const(proxy.requests)) {
            calls << request.method + " " + request.target.split('?')[0].split('/')[2];
        }
        QCOMPARE(calls, QSet<QString>({"GET _stats", "GET _settings"}));
    }

    void aServerWithoutAStatisticsApiIsStillWatched()
    {
        write(1, 1, R"({"price": 1})");
        refresh();
        const HttpStandIn serverless([this](const HttpStandIn::Request &request) {
            return request.target.contains("/_stats") ? HttpStandIn::reply(404, QByteArray()) : forward(request);
        });
        SearchRun run(searchPipeline(serverless.url(), m_index));
        QVERIFY(run.finish());
        QVERIFY_MENTIONS(run.health.problem, "no statistics API");
        QVERIFY(run.deliveries.empty());
        QVERIFY(!run.health.documents);
        QCOMPARE(run.health.state, ConnectionState::Live);
    }

    void theRefreshIntervalIsRead()
    {
        call("PUT", "/_settings", R"({"refresh_interval": "30s"})");
        SearchRun slow(pipeline());
        QVERIFY(slow.finish());
        QCOMPARE(slow.health.refreshInterval, Seconds(30));

        call("PUT", "/_settings", R"({"refresh_interval": null})");
        SearchRun usual(pipeline());
        QVERIFY(usual.finish());
        QCOMPARE(usual.health.refreshInterval, Seconds(1));
    }

    void aKilledServerIsNamedAndItsRestartLosesNoWrite()
    {
        write(1, 30);
        SearchRun run(pipeline());
        QVERIFY(run.waitForRounds(1));
        write(1, 20);
        m_server->kill();
        QVERIFY(run.waitFor(ConnectionState::Failed));
        QVERIFY_MENTIONS(run.health.problem, "cannot be reached");

        m_server->start();
        m_server->request("GET", "/_cluster/health/" + m_index + "?wait_for_status=green");
        write(1, 100);
        QVERIFY(run.waitFor(ConnectionState::Live));
        QVERIFY(run.finish());
        QCOMPARE(run.delivered, 120);
        QCOMPARE(run.health.problem, "");
    }
};

JOINWATCH_SUITE(OpenSearchSourceTest)

} // namespace joinwatch::test

#include "opensearch_source_test.moc"
