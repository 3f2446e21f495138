#include "app/search/backoff.h"
#include "app/search/opensearch/opensearch_client.h"
#include "tests/support/error_message.h"
#include "tests/support/http_stand_in.h"
#include "tests/support/suite.h"
#include "tests/support/test_authority.h"

#include <QTimer>

namespace joinwatch::test {

using namespace std::chrono_literals;

class SearchHttpTest : public QObject
{
    Q_OBJECT

    TestAuthority m_authority;

    static HttpStandIn::Handler answering(const QByteArray &bytes)
    {
        return [bytes](const HttpStandIn::Request &) {
            return bytes;
        };
    }

    static HttpStandIn::Handler greeting() { return answering(HttpStandIn::reply(200, QByteArray("hello"))); }

    /// The body of the reply, or the message of the failure.
    static QString fetch(const QString &url, const TlsTrust &trust = {}, Milliseconds timeout = 30s)
    {
        const HttpRequest request{.url = QUrl(url), .headers = {{"authorization", "Basic c2VjcmV0"}}};
        try {
            return HttpClient(trust, timeout, {}).send(request).body;
        } catch (const Error &error) {
            return error.message();
        }
    }

    QString fingerprintOf(const QString &name) const
    {
        return TestAuthority::fingerprint(m_authority.certificate(name), "sha256");
    }

private slots:
    void initTestCase() { m_authority.issue("server", "IP:127.0.0.1"); }

    void trustsAnAuthorityOrAPinnedCertificate()
    {
        const HttpStandIn server(greeting(), &m_authority);
        QCOMPARE(fetch(server.url(), {.caFile = m_authority.certificate()}), "hello");
        QCOMPARE(fetch(server.url(), {.fingerprint = fingerprintOf("server")}), "hello");
        QCOMPARE(fetch(server.url(), {.fingerprint = fingerprintOf("server").remove(':').toLower()}), "hello");
    }

    void anUnknownCertificateGetsNoRequestAndItsFingerprintIsOffered()
    {
        const HttpStandIn server(greeting(), &m_authority);
        QVERIFY_MENTIONS(fetch(server.url()), "tls_fingerprint = \"" + fingerprintOf("server"));
        QVERIFY(server.requests.isEmpty());
    }

    void aPinRefusesAnotherCertificateEvenFromATrustedAuthority()
    {
        const HttpStandIn server(greeting(), &m_authority);
        QVERIFY_MENTIONS(fetch(server.url(), {m_authority.certificate(), fingerprintOf("authority")}),
                         "not the pinned one");
        QVERIFY(server.requests.isEmpty());
    }

    void aCertificateForAnotherNameIsRefused()
    {
        const TestAuthority authority;
        authority.issue("server", "DNS:elsewhere.invalid");
        const HttpStandIn server(greeting(), &authority);
        QVERIFY_MENTIONS(fetch(server.url(), {.caFile = authority.certificate()}), "is not trusted");
        QVERIFY(server.requests.isEmpty());
    }

    void tlsNeverFallsBackToPlainText()
    {
        const HttpStandIn plain(greeting());
        const QString secureUrl = plain.url().replace("http", "https");
        QVERIFY_MENTIONS(fetch(secureUrl), "cannot be reached");
        QVERIFY_MENTIONS(fetch(plain.url(), {.caFile = m_authority.certificate()}), "does not start with https://");
        QVERIFY_MENTIONS(fetch(secureUrl, {.caFile = m_authority.key("missing")}), "No PEM certificate");
        QVERIFY(plain.requests.isEmpty());
    }

    void credentialsNeverFollowARedirect()
    {
        const HttpStandIn elsewhere(greeting());
        const QByteArray location = "Location: " + elsewhere.url().toUtf8() + "/login?token=private\r\n";
        const HttpStandIn server(answering(HttpStandIn::reply(307, QByteArray(), location)));
        QVERIFY_MENTIONS(fetch(server.url()), "redirects to " + elsewhere.url() + "/login. ");
        QVERIFY(elsewhere.requests.isEmpty());
    }

    void aPasswordIsNotSentOverPlainHttpToAnotherMachine()
    {
        const auto refusal = [](const QString &url, const QString &user) {
            return errorMessageOf([&] { opensearch::urlOf({.url = url, .index = "items", .user = user}, "_stats"); });
        };
        QVERIFY_MENTIONS(refusal("http://search.invalid:9200", "watcher"), "over plain HTTP");
        QVERIFY_MENTIONS(refusal("http://127.0.0.1.invalid", "watcher"), "over plain HTTP");
        QCOMPARE(refusal("https://watcher:private@search.invalid", ""),
                 "The url under [search] must not hold a login. Use user and password_env.");
        QVERIFY_MENTIONS(refusal("search.invalid:9200", ""), "must look like");
        QCOMPARE(refusal("http://search.invalid:9200", ""), "");
        QCOMPARE(refusal("https://search.invalid", "watcher"), "");
        QCOMPARE(refusal("http://[::1]:9200", "watcher"), "");
    }

    void aPathPrefixIsKept()
    {
        const QUrl url = opensearch::urlOf({.url = "https://search.invalid/proxy/", .index = "a/b"}, "_stats");
        QCOMPARE(url.toEncoded(), "https://search.invalid/proxy/a%2Fb/_stats");
    }

    void aHugeReplyIsRefused_data()
    {
        QTest::addColumn<QByteArray>("head");
        QTest::addColumn<int>("bytes");
        QTest::newRow("announced") << QByteArray("HTTP/1.1 200 OK\r\nContent-Length: 9000000000\r\n\r\n") << 10;
        QTest::newRow("endless") << QByteArray("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n") << 33'000'000;
    }

    void aHugeReplyIsRefused()
    {
        QFETCH(QByteArray, head);
        QFETCH(int, bytes);
        const HttpStandIn server(answering(head + QByteArray(bytes, 'x')));
        QVERIFY_MENTIONS(fetch(server.url()), "over the limit of 32 MB");
    }

    void aServerThatDripsRunsOutOfTime()
    {
        HttpStandIn server;
        QTimer drip;
        connect(&drip, &QTimer::timeout, [&] { server.sendToAll("x"); });
        server.handler = [&](const HttpStandIn::Request &) {
            drip.start(20ms);
            return QByteArray("HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n");
        };
        QVERIFY_MENTIONS(fetch(server.url(), {}, 500ms), "did not answer within 0.5 s");
    }

    void aReplyCutShortIsAFailure()
    {
        HttpStandIn server;
        server.handler = [&](const HttpStandIn::Request &) {
            server.sendToAll("HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\n{}");
            server.hangUp();
            return QByteArray();
        };
        QVERIFY_MENTIONS(fetch(server.url()), "cannot be reached");
    }

    void theWaitDoublesUpToALimitAndHonoursTheServers()
    {
        Backoff backoff;
        for (const Seconds expected : {1s, 2s, 4s, 8s, 8s}) {
            QCOMPARE(backoff.after(SearchError("down")), expected);
        }
        backoff.reset();
        QCOMPARE(backoff.after(SearchError("busy", SearchError::Kind::Throttled)), 5s);
        QCOMPARE(backoff.after(SearchError("busy", SearchError::Kind::Throttled, 90s)), 90s);
        QCOMPARE(backoff.after(SearchError("busy", SearchError::Kind::Throttled, 24h)), 5min);
    }
};

JOINWATCH_SUITE(SearchHttpTest)

} // namespace joinwatch::test

#include "search_http_test.moc"
