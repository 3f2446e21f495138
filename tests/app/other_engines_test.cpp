#include "app/doctor/checks.h"
#include "app/search/alibaba/alibaba_client.h"
#include "app/search/opensearch/aws_signature.h"
#include "app/search/opensearch/opensearch_client.h"
#include "app/search/opensearch/opensearch_documents.h"
#include "models/pipeline/pipeline_file.h"
#include "tests/support/error_message.h"
#include "tests/support/http_stand_in.h"
#include "tests/support/suite.h"

#include <QDateTime>

namespace joinwatch::test {

/// Elasticsearch and Amazon's service, against stand-ins, since neither can be run here.
class OtherEnginesTest : public QObject
{
    Q_OBJECT

    static Pipeline pipelineWith(const QString &search)
    {
        return parsePipeline("[mysql]\ndatabase = \"shop\"\n[primary]\ntable = \"items\"\n[search]\n" + search.toUtf8(),
                             {});
    }

    static SearchSettings settingsFor(const HttpStandIn &server, const QString &more)
    {
        return *pipelineWith(QString("url = \"%1\"\nindex = \"items\"\n%2").arg(server.url(), more)).search;
    }

    static HttpStandIn::Handler answering(int status, const QByteArray &body)
    {
        return [=](const HttpStandIn::Request &) {
            return HttpStandIn::reply(status, body);
        };
    }

private slots:
    void init()
    {
        qputenv("AWS_ACCESS_KEY_ID", "madeUpKeyId");
        qputenv("AWS_SECRET_ACCESS_KEY", "madeUp/Secret+Key");
        qputenv("AWS_SESSION_TOKEN", "madeUpToken");
        qputenv("SEARCH_KEY", "bWFkZTp1cA==");
    }

    // The expected values are those of npm's aws4 1.13.2.
    void signaturesAgreeWithAnotherImplementation()
    {
        const QDateTime time = QDateTime::fromString("2026-03-04T05:06:07Z", Qt::ISODate);
        const SearchSettings domain{.url = "https://search-shop.eu-west-1.es.amazonaws.com", .index = "items*,商"};
        HttpRequest statistics{.url = opensearch::urlOf(
                                   domain, "_stats/docs,store?level=shards&filter_path=indices.*.uuid,_shards.total")};
        opensearch::signForAws(statistics, {"madeUpKeyId", "madeUp/Secret+Key"}, "eu-west-1", time);
        QCOMPARE(statistics.headers["authorization"],
                 "AWS4-HMAC-SHA256 Credential=madeUpKeyId/20260304/eu-west-1/es/aws4_request, "
                 "SignedHeaders=host;x-amz-content-sha256;x-amz-date, "
                 "Signature=c6c3e07d6cfa80a54455a918bdc9adec161cbd0315fe8531d0f4e0a59afd0a79");

        HttpRequest search{
            "POST", QUrl("https://abc.us-east-1.aoss.amazonaws.com:8443/items/_search"), {}, R"({"size":1})"};
        opensearch::signForAws(search, opensearch::AwsKey::fromEnvironment(), "us-east-1", time);
        QCOMPARE(search.headers["authorization"],
                 "AWS4-HMAC-SHA256 Credential=madeUpKeyId/20260304/us-east-1/aoss/aws4_request, "
                 "SignedHeaders=host;x-amz-content-sha256;x-amz-date;x-amz-security-token, "
                 "Signature=f53ba116588cd52b378d5c30af66caaa60ac4757d5c5c683348646029ce16cae");
    }

    void eachKindOfLoginReachesTheServer()
    {
        const HttpStandIn server(answering(200, "{}"));
        opensearch::Client(settingsFor(server, "api_key_env = \"SEARCH_KEY\""), {}, {}).call("_stats");
        QCOMPARE(server.requests.last().headers["authorization"], "ApiKey bWFkZTp1cA==");

        opensearch::Client(settingsFor(server, "aws_region = \"eu-west-1\""), {}, {}).call("_stats");
        QVERIFY_MENTIONS(QString(server.requests.last().headers["authorization"]), "/eu-west-1/es/aws4_request");
        QCOMPARE(server.requests.last().headers["x-amz-security-token"], "madeUpToken");
    }

    void noSecretGoesOverPlainHttpToAnotherMachineUnlessThatIsAllowed()
    {
        for (const QString login :
             {"user = \"watcher\"", "api_key_env = \"SEARCH_KEY\"", "aws_region = \"eu-west-1\""}) {
            const auto refusal = [&](const QString &more) {
                const QString section = "url = \"http://search.invalid\"\nindex = \"items\"\n" + login + more;
                return errorMessageOf([&] { opensearch::urlOf(*pipelineWith(section).search, "_stats"); });
            };
            QVERIFY_MENTIONS(refusal(""), "over plain HTTP");
            QCOMPARE(refusal("\nallow_plain_http = true"), "");
        }
    }

    void aPipelineNamesOneLoginAndNoSecret()
    {
        const auto mistakeIn = [](const QString &keys) {
            return errorMessageOf(
                [&] { pipelineWith("url = \"https://search.invalid\"\nindex = \"items\"\n" + keys); });
        };
        QVERIFY_MENTIONS(mistakeIn("user = \"a\"\napi_key_env = \"KEY\""), "only one of");
        QVERIFY_MENTIONS(mistakeIn("aws_region = \"eu west\""), "region id");
        QVERIFY_MENTIONS(mistakeIn("vpc = true"), "belongs to kind");
        const QString pasted = mistakeIn("api_key_env = \"bWFkZTp1cA==\"");
        QVERIFY_MENTIONS(pasted, "name of an environment variable");
        QVERIFY(!pasted.contains("bWFk"));
    }

    void doctorsFixFitsWhoeverRefused_data()
    {
        QTest::addColumn<QString>("login");
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("fix");
        const QByteArray byElasticsearch =
            R"({"error": {"type": "security_exception", "reason": "action [x] is unauthorized for user [w]"}})";
        const QByteArray byOpenSearch =
            R"({"error": {"type": "security_exception", "reason": "no permissions for [x]"}})";
        const QString user = "user = \"watcher\"";
        const QString key = "api_key_env = \"SEARCH_KEY\"";
        const QString aws = "aws_region = \"eu-west-1\"";
        QTest::newRow("a user of Elasticsearch")
            << user << 403 << byElasticsearch << "PUT /_security/role/joinwatch_items";
        QTest::newRow("a user of OpenSearch") << user << 403 << byOpenSearch << "PUT /_plugins/_security/api/roles/";
        QTest::newRow("an API key's privileges") << key << 403 << byElasticsearch << "POST /_security/api_key";
        QTest::newRow("a wrong API key") << key << 401 << QByteArray() << "read -rs 'SEARCH_KEY'";
        QTest::newRow("a domain's policy")
            << aws << 403 << QByteArray(R"({"Message": "User: x is not authorized to perform: es:ESHttpGet"})")
            << "es:ESHttpPost";
        QTest::newRow("a domain's role") << aws << 403 << byOpenSearch << "backend_roles";
        QTest::newRow("an expired token")
            << aws << 403 << QByteArray(R"({"message": "The security token included in the request is expired"})")
            << "aws configure export-credentials";
        QTest::newRow("unsigned") << "" << 403
                                  << QByteArray(
                                         R"({"Message": "User: anonymous is not authorized to perform: es:ESHttpGet"})")
                                  << "aws_region";
    }

    void doctorsFixFitsWhoeverRefused()
    {
        QFETCH(QString, login);
        QFETCH(int, status);
        QFETCH(QByteArray, body);
        QFETCH(QString, fix);
        const HttpStandIn server(answering(status, body));
        const SearchSettings settings = settingsFor(server, login);
        try {
            opensearch::Client(settings, {}, {}).call("_stats");
            QFAIL("The refusal was taken for an answer.");
        } catch (const SearchError &error) {
            QVERIFY_MENTIONS(doctor::explainSearchError(Finding::Level::Problem, error, settings).fix, fix);
        }
    }

    void aSearchResultOfElasticsearch6IsRead()
    {
        const HttpStandIn server(
            answering(200, R"({"hits": {"total": 1, "hits": [{"_type": "doc", "_id": "7", "_source": {"a": 2}}]}})"));
        opensearch::Client client(settingsFor(server, {}), {}, {});
        const std::vector<compare::Document> found = opensearch::Documents(client).find({.keys = {{"7"}}});
        QCOMPARE(found.size(), 1);
        QCOMPARE(found.front().valueOf("a").text(), "2");
    }

    void eachOfAlibabasServicesHasAPrivateHostOfItsOwn()
    {
        using enum alibaba::Service;
        const SearchSettings settings = *pipelineWith("region = \"cn-hangzhou\"\napp = \"shop\"\nvpc = true").search;
        QCOMPARE(alibaba::serverOf(Management, settings).toString(), "https://opensearch-vpc.cn-hangzhou.aliyuncs.com");
        QCOMPARE(alibaba::serverOf(CloudMonitor, settings).toString(), "https://metrics-vpc.cn-hangzhou.aliyuncs.com");
        QCOMPARE(alibaba::serverOf(Search, settings).toString(),
                 "https://intranet.opensearch-cn-hangzhou.aliyuncs.com");
    }
};

JOINWATCH_SUITE(OtherEnginesTest)

} // namespace joinwatch::test

#include "other_engines_test.moc"
