#include "app/search/alibaba/signature.h"

#include <QMessageAuthenticationCode>

namespace joinwatch::alibaba {
namespace {

QByteArray encodedPath(const Call &call)
{
    QByteArrayList segments;
    for (const QString &segment : call.path) {
        segments.append(QUrl::toPercentEncoding(segment));
    }
    return '/' + segments.join('/');
}

/// QUrlQuery would leave "+" and ";" as they are.
QByteArray encodedQuery(const Call &call)
{
    QByteArrayList pairs;
    for (const auto &[name, value] : call.query.asKeyValueRange()) {
        pairs.append(QUrl::toPercentEncoding(name) + '=' + QUrl::toPercentEncoding(value));
    }
    return pairs.join('&');
}

QByteArray headerLines(const Call &call, const QByteArrayList &names)
{
    QByteArray lines;
    for (const QByteArray &name : names) {
        lines += name + ':' + call.headers[name].trimmed() + '\n';
    }
    return lines;
}

} // namespace

QByteArray resourceOf(const Call &call)
{
    return call.query.isEmpty() ? encodedPath(call) : encodedPath(call) + '?' + encodedQuery(call);
}

QByteArray acs3Authorization(const Call &call, const Credentials &credentials)
{
    QByteArrayList names = call.headers.keys();
    names.removeIf(
        [](const QByteArray &name) { return name != "host" && name != "content-type" && !name.startsWith("x-acs-"); });
    const QByteArrayList canonicalRequest{call.method,        encodedPath(call),
                                          encodedQuery(call), headerLines(call, names),
                                          names.join(';'),    call.headers["x-acs-content-sha256"]};

    const QByteArray algorithm = "ACS3-HMAC-SHA256";
    const QByteArray digest = QCryptographicHash::hash(canonicalRequest.join('\n'), QCryptographicHash::Sha256);
    const QByteArray signature = QMessageAuthenticationCode::hash(
        algorithm + '\n' + digest.toHex(), credentials.accessKeySecret.toUtf8(), QCryptographicHash::Sha256);
    return algorithm + " Credential=" + credentials.accessKeyId.toUtf8() + ",SignedHeaders=" + names.join(';')
           + ",Signature=" + signature.toHex();
}

QByteArray searchAuthorization(const Call &call, const Credentials &credentials)
{
    QByteArrayList names = call.headers.keys();
    names.removeIf([](const QByteArray &name) { return !name.startsWith("x-opensearch-"); });
    const QByteArrayList parts{call.method, call.headers["content-md5"], call.headers["content-type"],
                               call.headers["date"], headerLines(call, names) + resourceOf(call)};

    const QByteArray signature = QMessageAuthenticationCode::hash(
        parts.join('\n'), credentials.accessKeySecret.toUtf8(), QCryptographicHash::Sha1);
    return "OPENSEARCH " + credentials.accessKeyId.toUtf8() + ':' + signature.toBase64();
}

} // namespace joinwatch::alibaba
