#include "app/search/opensearch/aws_signature.h"

#include "models/core/text.h"

#include <QDateTime>
#include <QMessageAuthenticationCode>
#include <QUrlQuery>

namespace joinwatch::opensearch {
namespace {

QByteArray sha256HexOf(const QByteArray &bytes)
{
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex();
}

QByteArray canonicalQueryOf(const QUrl &url)
{
    QMap<QByteArray, QByteArray> byName;
    for (const auto &[name, value] : QUrlQuery(url).queryItems(QUrl::FullyDecoded)) {
        byName[QUrl::toPercentEncoding(name)] = QUrl::toPercentEncoding(value);
    }
    QByteArrayList pairs;
    for (const auto &[name, value] : byName.asKeyValueRange()) {
        pairs.append(name + '=' + value);
    }
    return pairs.join('&');
}

} // namespace

AwsKey AwsKey::fromEnvironment()
{
    const AwsKey key{qgetenv("AWS_ACCESS_KEY_ID"), qgetenv("AWS_SECRET_ACCESS_KEY"), qgetenv("AWS_SESSION_TOKEN")};
    if (key.id.isEmpty() || key.secret.isEmpty()) {
        throw SearchError(Text::tr("aws_region is set, but AWS_ACCESS_KEY_ID or AWS_SECRET_ACCESS_KEY is not."),
                          SearchError::Kind::Denied, SearchError::Fault::Secret);
    }
    return key;
}

void signForAws(HttpRequest &request, const AwsKey &key, const QString &region, const QDateTime &now)
{
    const QByteArray time = now.toUTC().toString(u"yyyyMMdd'T'HHmmss'Z'").toLatin1();
    const QByteArray bodyDigest = sha256HexOf(request.body);
    HttpHeaders covered{{"host", request.url.authority(QUrl::FullyEncoded).toLatin1()},
                        {"x-amz-content-sha256", bodyDigest},
                        {"x-amz-date", time}};
    if (!key.sessionToken.isEmpty()) {
        covered["x-amz-security-token"] = key.sessionToken;
    }
    QByteArray lines;
    for (const auto &[name, value] : covered.asKeyValueRange()) {
        lines += name + ':' + value + '\n';
    }
    const QByteArray names = covered.keys().join(';');
    // Every service but S3 encodes the path a second time.
    const QByteArray path = QUrl::toPercentEncoding(request.url.path(QUrl::FullyEncoded), "/");
    const QByteArrayList canonicalRequest{request.method, path,  canonicalQueryOf(request.url),
                                          lines,          names, bodyDigest};

    const QByteArray algorithm = "AWS4-HMAC-SHA256";
    const QByteArray service = request.url.host().contains(u".aoss.") ? "aoss" : "es";
    const QByteArrayList scope{time.first(8), region.toUtf8(), service, "aws4_request"};
    const QByteArrayList toSign{algorithm, time, scope.join('/'), sha256HexOf(canonicalRequest.join('\n'))};
    QByteArray signature = "AWS4" + key.secret;
    for (const QByteArray &part : scope + QByteArrayList{toSign.join('\n')}) {
        signature = QMessageAuthenticationCode::hash(part, signature, QCryptographicHash::Sha256);
    }
    request.headers.insert(covered);
    request.headers["authorization"] = algorithm + " Credential=" + key.id + '/' + scope.join('/')
                                       + ", SignedHeaders=" + names + ", Signature=" + signature.toHex();
}

} // namespace joinwatch::opensearch
