#include "app/search/alibaba/signature.h"
#include "tests/support/suite.h"

#include <QTest>

namespace joinwatch::alibaba {

/// The expected headers were computed from these inputs by @alicloud/openapi-core 1.0.8 and
/// @alicloud/opensearch-util 1.0.1.
class AlibabaSignatureTest : public QObject
{
    Q_OBJECT

    const Credentials m_key{"keyId", "key/Secret+"};
    const HttpHeaders m_acs3Headers{
        {"host", "127.0.0.1:8443"},
        {"x-acs-date", "2027-01-02T03:04:05Z"},
        {"x-acs-signature-nonce", "n-1"},
        {"x-acs-content-sha256", "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"},
    };
    const Call m_search{
        .path = {"v3", "openapi", "apps", "books", "search"},
        .headers = {{"content-type", "application/json"},
                    {"date", "2027-01-02T03:04:05Z"},
                    {"x-opensearch-nonce", "1798859045123456"}},
    };

private slots:
    void aNameStaysOneSegmentOfThePath()
    {
        Call call{.path = {"v4", "openapi", "app-groups", "书 店/x"}, .headers = m_acs3Headers};
        call.headers["x-acs-action"] = "DescribeAppGroup";
        QCOMPARE(resourceOf(call), "/v4/openapi/app-groups/%E4%B9%A6%20%E5%BA%97%2Fx");
        QCOMPARE(acs3Authorization(call, m_key),
                 "ACS3-HMAC-SHA256 "
                 "Credential=keyId,SignedHeaders=host;x-acs-action;x-acs-content-sha256;x-acs-date;x-acs-signature-"
                 "nonce,Signature=ae6959a021586c10ec9f3871e935bacbeb2ab80651cbf36bddca5e35ab7064ac");
    }

    void acs3CoversTheQueryAndTheTokenButNoOtherHeader()
    {
        Call call{.method = "POST", .headers = m_acs3Headers};
        call.query = {
            {"Namespace", "acs_opensearch"}, {"Dimensions", R"([{"appName":"a+b;c*~ 店"}])"}, {"NextToken", ""}};
        call.headers["content-type"] = "application/x-www-form-urlencoded";
        call.headers["x-acs-security-token"] = " t/ok= ";
        call.headers["accept"] = "application/json";
        QCOMPARE(
            acs3Authorization(call, m_key),
            "ACS3-HMAC-SHA256 "
            "Credential=keyId,SignedHeaders=content-type;host;x-acs-content-sha256;x-acs-date;x-acs-security-token;x-"
            "acs-signature-nonce,Signature=f92be57e1b5681314547e1ba7a70dd87ba09c427e4090e7b2fb00939305b695e");
    }

    void aSearchIsSignedWithItsClausesEncoded()
    {
        Call call = m_search;
        call.query = {{"query", "config=hit:1&&query=id:'O\\'Neil (书)*!'"}, {"fetch_fields", "a;b"}};
        QCOMPARE(searchAuthorization(call, m_key), "OPENSEARCH keyId:FT7QuCWAV5EKaB1QlmFQefscljo=");
    }

    void aSearchIsSignedWithItsToken()
    {
        Call call = m_search;
        call.query = {{"query", "query=id:'1'"}};
        call.headers["x-opensearch-security-token"] = "t/ok=";
        QCOMPARE(searchAuthorization(call, m_key), "OPENSEARCH keyId:/Bm8O84LA0GGn/rNNyygYr9qRuk=");
    }
};

JOINWATCH_SUITE(AlibabaSignatureTest)

} // namespace joinwatch::alibaba

#include "alibaba_signature_test.moc"
