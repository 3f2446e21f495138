#include "app/search/alibaba/alibaba_client.h"
#include "tests/support/error_message.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>

namespace joinwatch::alibaba {

using test::errorMessageOf;

/// Nothing here sends a request.
class AlibabaCredentialsTest : public QObject
{
    Q_OBJECT

    static constexpr const char *config = R"({"current": "dba", "profiles": [
        {"name": "dba", "mode": "AK", "access_key_id": "dbaId", "access_key_secret": "dbaSecret", "sts_token": "old"},
        {"name": "临时", "mode": "StsToken", "access_key_id": "STS.id", "access_key_secret": "s", "sts_token": "token"},
        {"name": "ecs", "mode": "EcsRamRole", "ram_role_name": "reader"},
        {"name": "half", "mode": "AK", "access_key_id": "halfId"}]})";

    QTemporaryDir m_home;
    CredentialPlaces m_places;
    QString m_inKeychain;

    void saveConfig(const QByteArray &text) const
    {
        QFile file(m_places.configFile);
        QVERIFY(file.open(QIODevice::WriteOnly));
        file.write(text);
    }

    Credentials find(const QString &profile = {}) const
    {
        return findCredentials(profile, m_places, [this](const std::stop_token &) { return m_inKeychain; });
    }

    QString failure(const QString &profile = {}) const
    {
        return errorMessageOf([&] { find(profile); });
    }

private slots:
    void init()
    {
        m_places = {QProcessEnvironment(), m_home.filePath("config.json")};
        m_inKeychain.clear();
        saveConfig(config);
    }

    void aNamedProfileComesFirstThenVariablesThenTheCurrentProfileThenTheKeychain()
    {
        m_inKeychain = "keptId:kept:secret";
        m_places.environment.insert("ALIBABA_CLOUD_ACCESS_KEY_ID", "variableId");
        m_places.environment.insert("ALIBABA_CLOUD_ACCESS_KEY_SECRET", "variableSecret\r");
        QCOMPARE(find("临时").securityToken, "token");
        QCOMPARE(find().accessKeySecret, "variableSecret");

        m_places.environment.clear();
        QCOMPARE(find().accessKeyId, "dbaId");
        QCOMPARE(find().securityToken, "");

        QFile::remove(m_places.configFile);
        QCOMPARE(find().accessKeyId, "keptId");
        QCOMPARE(find().accessKeySecret, "kept:secret");
    }

    void variablesChooseTheProfileOrTurnProfilesOff()
    {
        m_places.environment.insert("ALIBABA_CLOUD_PROFILE", "临时");
        QCOMPARE(find().accessKeyId, "STS.id");
        m_places.environment.insert("ALIBABA_CLOUD_CLI_PROFILE_DISABLED", "true");
        QVERIFY_MENTIONS(failure(), "No Alibaba Cloud AccessKey was found");
    }

    void aFileSavedOnWindowsGivesTheSameKey()
    {
        saveConfig("\xEF\xBB\xBF" + QByteArray(config).replace("\n", "\r\n"));
        QCOMPARE(find().accessKeySecret, "dbaSecret");
    }

    void anotherModeIsNamed()
    {
        QVERIFY_MENTIONS(failure("ecs"), "the mode \"EcsRamRole\"");
        saveConfig(QByteArray(config).replace(R"("current": "dba")", R"("current": "ecs")"));
        QVERIFY_MENTIONS(failure(), "the mode \"EcsRamRole\"");
        m_inKeychain = "keptId:keptSecret";
        QCOMPARE(find().accessKeyId, "keptId");
    }

    void eachMistakeIsNamedWithoutTheSecret()
    {
        QVERIFY_MENTIONS(failure("nobody"), "no profile named “nobody”");
        QVERIFY_MENTIONS(failure("half"), "lacks");

        saveConfig(QByteArray(config).replace(R"("dbaSecret",)", R"("dbaSecret")"));
        QVERIFY_MENTIONS(failure(), "config.json, line 2");
        QVERIFY(!failure().contains("dbaSecret"));

        saveConfig(QByteArray(2'000'000, ' '));
        QVERIFY_MENTIONS(failure(), "over the limit");

        m_inKeychain = "onlyASecret";
        QVERIFY_MENTIONS(failure(), "its id, a colon and its secret");

        m_places.environment.insert("ALIBABA_CLOUD_ACCESS_KEY_ID", "variableId");
        QVERIFY_MENTIONS(failure(), "Only one of");
    }

    void eachServiceHasItsOwnHost()
    {
        const SearchSettings settings{.region = "ap-southeast-1"};
        QCOMPARE(serverOf(Service::Management, settings), QUrl("https://opensearch.ap-southeast-1.aliyuncs.com"));
        QCOMPARE(serverOf(Service::CloudMonitor, settings), QUrl("https://metrics.ap-southeast-1.aliyuncs.com"));
        QCOMPARE(serverOf(Service::Search, settings), QUrl("https://opensearch-ap-southeast-1.aliyuncs.com"));
    }

    void keysGoToNoHostThatARegionOrEndpointSmugglesIn()
    {
        const auto refusal = [](const QString &region, const QString &endpoint) {
            return errorMessageOf([&] { serverOf(Service::Search, {.region = region, .endpoint = endpoint}); });
        };
        QVERIFY_MENTIONS(refusal("cn-x.example.invalid/", ""), "not a region id");
        QVERIFY_MENTIONS(refusal("hangzhou", ""), "not a region id");
        QVERIFY_MENTIONS(refusal("cn-hangzhou", "http://example.invalid"), "Plain HTTP");
        QVERIFY_MENTIONS(refusal("cn-hangzhou", "https://a:b@example.invalid"), "no login");
        QCOMPARE(refusal("cn-hangzhou", "https://example.invalid/"), "");
        QCOMPARE(refusal("cn-hangzhou", "http://127.0.0.1:8080"), "");
    }
};

JOINWATCH_SUITE(AlibabaCredentialsTest)

} // namespace joinwatch::alibaba

#include "alibaba_credentials_test.moc"
