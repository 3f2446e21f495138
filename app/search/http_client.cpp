#include "app/search/http_client.h"

#include "app/login/resolve_login.h"

#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QSslConfiguration>

#include <utility>

namespace joinwatch {

HttpClient::HttpClient(TlsTrust trust, Milliseconds timeout, QObject *parent)
    : QObject(parent)
    , m_trust(std::move(trust))
    , m_network(new QNetworkAccessManager(this))
{
    // Qt's own transfer timeout restarts with every byte, so a server that drips would never trip it.
    m_deadline.setSingleShot(true);
    m_deadline.setInterval(timeout);
    connect(&m_deadline, &QTimer::timeout, this, [this, timeout] {
        fail(tr("%1 did not answer within %2 s.").arg(server(), QString::number(FractionalSeconds(timeout).count())));
    });
}

HttpClient::~HttpClient()
{
    cancel();
}

void HttpClient::send(const HttpRequest &request, OnReply onReply, OnFailure onFailure)
{
    cancel();

    QNetworkRequest outgoing(request.url);
    outgoing.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    outgoing.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    outgoing.setHeader(QNetworkRequest::UserAgentHeader, QByteArray("JoinWatch/" JOINWATCH_VERSION));
    for (const auto &[name, value] : request.headers.asKeyValueRange()) {
        if (value.contains('\r') || value.contains('\n')) {
            throw Error(tr("The value for the header %1 holds a line break.").arg(QString::fromLatin1(name)));
        }
        outgoing.setRawHeader(name, value);
    }
    applyTrust(outgoing);

    // Plain HTTP may carry credentials on loopback, so it must not leave through the system's proxy.
    m_network->setProxy(isLoopbackHost(request.url.host()) ? QNetworkProxy::NoProxy : QNetworkProxy::DefaultProxy);
    m_reply = request.method == "POST" ? m_network->post(outgoing, request.body) : m_network->get(outgoing);
    m_onReply = std::move(onReply);
    m_onFailure = std::move(onFailure);
    connect(m_reply, &QNetworkReply::sslErrors, this, &HttpClient::checkCertificate);
    connect(m_reply, &QNetworkReply::readyRead, this, &HttpClient::readBody);
    connect(m_reply, &QNetworkReply::finished, this, &HttpClient::complete);
    m_deadline.start();
}

void HttpClient::cancel()
{
    m_deadline.stop();
    m_body.clear();
    m_certificateProblem.reset();
    if (QNetworkReply *reply = std::exchange(m_reply, nullptr)) {
        reply->disconnect(this);
        reply->abort();
        reply->deleteLater();
    }
}

void HttpClient::applyTrust(QNetworkRequest &request) const
{
    if (m_trust.caFile.isEmpty() && m_trust.fingerprint.isEmpty()) {
        return;
    }
    if (request.url().scheme() != u"https") {
        throw Error(tr("tls_ca or tls_fingerprint is set, but the address does not start with https://."));
    }
    // With a pin no authority is trusted, so that every certificate comes to checkCertificate().
    QList<QSslCertificate> authorities;
    if (m_trust.fingerprint.isEmpty()) {
        authorities = QSslCertificate::fromPath(m_trust.caFile);
        if (authorities.isEmpty()) {
            throw Error(tr("No PEM certificate can be read from %1 (tls_ca).").arg(m_trust.caFile));
        }
    }
    QSslConfiguration configuration = request.sslConfiguration();
    configuration.setCaCertificates(authorities);
    request.setSslConfiguration(configuration);
}

void HttpClient::checkCertificate(const QList<QSslError> &errors)
{
    const QSslCertificate certificate = m_reply->sslConfiguration().peerCertificateChain().value(0);
    const QByteArray digest = certificate.digest(QCryptographicHash::Sha256);
    const QString shown = QString::fromLatin1(digest.toHex(':').toUpper());
    const bool isPinned = !m_trust.fingerprint.isEmpty();
    if (isPinned && !certificate.isNull() && QByteArray::fromHex(m_trust.fingerprint.toLatin1()) == digest) {
        m_reply->ignoreSslErrors();
        return;
    }
    const QString message =
        isPinned
            ? tr("The certificate of %1 is not the pinned one: its SHA-256 fingerprint is %2.").arg(server(), shown)
            : tr("The certificate of %1 is not trusted: %2. Set tls_ca to its authority's file or, "
                 "if you know this certificate, tls_fingerprint = \"%3\".")
                  .arg(server(), errors.value(0).errorString(), shown);
    m_certificateProblem.emplace(message, SearchError::Kind::Passing, SearchError::Fault::Certificate, shown);
}

void HttpClient::readBody()
{
    m_body += m_reply->read(largestReply + 1 - m_body.size());
    const qint64 announced = m_reply->header(QNetworkRequest::ContentLengthHeader).toLongLong();
    if (m_body.size() > largestReply || announced > largestReply) {
        fail(
            tr("The reply of %1 is over the limit of %2 MB.").arg(server(), QString::number(largestReply / 1'000'000)));
    }
}

void HttpClient::complete()
{
    HttpReply reply;
    reply.status = m_reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    if (const std::optional<SearchError> problem = std::exchange(m_certificateProblem, {})) {
        fail(*problem);
        return;
    }
    // Codes below this one are failures of the connection; the rest only repeat the HTTP status.
    const bool broken =
        m_reply->error() != QNetworkReply::NoError && m_reply->error() < QNetworkReply::ContentAccessDenied;
    if (broken || reply.status == 0) {
        const bool isUnknown = m_reply->error() == QNetworkReply::HostNotFoundError;
        fail(tr("%1 cannot be reached: %2.").arg(server(), m_reply->errorString()),
             isUnknown ? SearchError::Kind::UnknownHost : SearchError::Kind::Passing);
        return;
    }
    if (reply.status >= 300 && reply.status < 400) {
        const QUrl target = m_reply->url().resolved(QUrl::fromEncoded(m_reply->rawHeader("location")));
        const QString place = target.toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment);
        fail(tr("%1 redirects to %2. JoinWatch follows no redirect: give it the final address.")
                 .arg(server(), place.left(200)));
        return;
    }

    for (const auto &[name, value] : m_reply->rawHeaderPairs()) {
        reply.headers.insert(name.toLower(), value);
    }
    reply.body = std::move(m_body);
    // Either callback may send the next request, which replaces the members.
    const OnReply onReply = std::move(m_onReply);
    const OnFailure onFailure = std::move(m_onFailure);
    cancel();
    attempt([&] { onReply(reply); }, onFailure);
}

void HttpClient::fail(const QString &message, SearchError::Kind kind)
{
    fail(SearchError(message, kind));
}

void HttpClient::fail(const SearchError &error)
{
    const OnFailure onFailure = std::move(m_onFailure);
    cancel();
    onFailure(error);
}

QString HttpClient::server() const
{
    return m_reply->url().authority();
}

} // namespace joinwatch
