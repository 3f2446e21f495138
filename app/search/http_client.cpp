#include "app/search/http_client.h"

#include "app/login/resolve_login.h"

#include <QEventLoop>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QSslConfiguration>
#include <QTimer>

namespace joinwatch {
namespace {

/// Runs the loop until it is told to quit, the time is up, or another thread requests a stop.
void runFor(QEventLoop &loop, Milliseconds duration, const std::stop_token &stop)
{
    QTimer::singleShot(duration, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    const std::stop_callback onStop(
        stop, [&loop] { QMetaObject::invokeMethod(&loop, &QEventLoop::quit, Qt::QueuedConnection); });
    loop.exec();
}

void applyTrust(const TlsTrust &trust, QNetworkRequest &request)
{
    if (trust.caFile.isEmpty() && trust.fingerprint.isEmpty()) {
        return;
    }
    if (request.url().scheme() != u"https") {
        throw Error(HttpClient::tr("tls_ca or tls_fingerprint is set, but the address does not start with https://."));
    }
    // With a pin no authority is trusted, so that every certificate comes to checkCertificate().
    QList<QSslCertificate> authorities;
    if (trust.fingerprint.isEmpty()) {
        authorities = QSslCertificate::fromPath(trust.caFile);
        if (authorities.isEmpty()) {
            throw Error(HttpClient::tr("No PEM certificate can be read from %1 (tls_ca).").arg(trust.caFile));
        }
    }
    QSslConfiguration configuration = request.sslConfiguration();
    configuration.setCaCertificates(authorities);
    request.setSslConfiguration(configuration);
}

} // namespace

/// One request in flight. Destruction aborts it.
class HttpClient::Exchange
{
public:
    Exchange(QNetworkReply *reply, QString fingerprint)
        : m_reply(reply)
        , m_fingerprint(std::move(fingerprint))
        , m_server(reply->url().authority())
    {}

    HttpReply await(Milliseconds timeout, const std::stop_token &stop)
    {
        QEventLoop loop;
        QObject::connect(m_reply.get(), &QNetworkReply::sslErrors, &loop,
                         std::bind_front(&Exchange::checkCertificate, this));
        QObject::connect(m_reply.get(), &QNetworkReply::readyRead, &loop, [this] { readBody(); });
        QObject::connect(m_reply.get(), &QNetworkReply::finished, &loop, &QEventLoop::quit);
        // Qt's own transfer timeout restarts with every byte, so a server that drips would never trip it.
        runFor(loop, timeout, stop);

        if (m_problem) {
            throw SearchError(*m_problem);
        }
        if (!m_reply->isFinished()) {
            const QString seconds = QString::number(FractionalSeconds(timeout).count());
            throw Error(stop.stop_requested() ? tr("The wait for %1 was cancelled.").arg(m_server)
                                              : tr("%1 did not answer within %2 s.").arg(m_server, seconds));
        }
        return completed();
    }

private:
    void checkCertificate(const QList<QSslError> &errors)
    {
        const QSslCertificate certificate = m_reply->sslConfiguration().peerCertificateChain().value(0);
        const QByteArray digest = certificate.digest(QCryptographicHash::Sha256);
        const QString shown = QString::fromLatin1(digest.toHex(':').toUpper());
        const bool isPinned = !m_fingerprint.isEmpty();
        if (isPinned && !certificate.isNull() && QByteArray::fromHex(m_fingerprint.toLatin1()) == digest) {
            m_reply->ignoreSslErrors();
            return;
        }
        const QString message =
            isPinned
                ? tr("The certificate of %1 is not the pinned one: its SHA-256 fingerprint is %2.").arg(m_server, shown)
                : tr("The certificate of %1 is not trusted: %2. Set tls_ca to its authority's file or, "
                     "if you know this certificate, tls_fingerprint = \"%3\".")
                      .arg(m_server, errors.value(0).errorString(), shown);
        m_problem.emplace(message, SearchError::Kind::Passing, SearchError::Fault::Certificate, shown);
    }

    void readBody()
    {
        m_body += m_reply->read(largestReply + 1 - m_body.size());
        const qint64 announced = m_reply->header(QNetworkRequest::ContentLengthHeader).toLongLong();
        if (m_body.size() > largestReply || announced > largestReply) {
            m_problem.emplace(tr("The reply of %1 is over the limit of %2 MB.")
                                  .arg(m_server, QString::number(largestReply / 1'000'000)));
            m_reply->abort();
        }
    }

    HttpReply completed()
    {
        HttpReply reply{.status = m_reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt()};
        // Codes below this one are failures of the connection; the rest only repeat the HTTP status.
        const bool broken =
            m_reply->error() != QNetworkReply::NoError && m_reply->error() < QNetworkReply::ContentAccessDenied;
        if (broken || reply.status == 0) {
            const bool isUnknown = m_reply->error() == QNetworkReply::HostNotFoundError;
            throw SearchError(tr("%1 cannot be reached: %2.").arg(m_server, m_reply->errorString()),
                              isUnknown ? SearchError::Kind::UnknownHost : SearchError::Kind::Passing);
        }
        if (reply.status >= 300 && reply.status < 400) {
            const QUrl target = m_reply->url().resolved(QUrl::fromEncoded(m_reply->rawHeader("location")));
            const QString place = target.toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment);
            throw Error(tr("%1 redirects to %2. JoinWatch follows no redirect: give it the final address.")
                            .arg(m_server, place.left(200)));
        }
        for (const auto &[name, value] : m_reply->rawHeaderPairs()) {
            reply.headers.insert(name.toLower(), value);
        }
        reply.body = std::move(m_body);
        return reply;
    }

    std::unique_ptr<QNetworkReply> m_reply;
    QString m_fingerprint;
    QString m_server;
    QByteArray m_body;
    std::optional<SearchError> m_problem;
};

HttpClient::HttpClient(TlsTrust trust, Milliseconds timeout, std::stop_token stop)
    : m_trust(std::move(trust))
    , m_timeout(timeout)
    , m_stop(std::move(stop))
{
    // A thread that Qt did not start gets its event dispatcher with its first loop, and the network needs one.
    const QEventLoop first;
    m_network = std::make_unique<QNetworkAccessManager>();
}

HttpClient::~HttpClient() = default;

HttpReply HttpClient::send(const HttpRequest &request)
{
    if (m_stop.stop_requested()) {
        throw Error(tr("The wait for %1 was cancelled.").arg(request.url.authority()));
    }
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
    applyTrust(m_trust, outgoing);

    // A login over plain HTTP must not pass through the system's proxy.
    const bool isExposed = request.url.scheme() != u"https" && request.headers.contains("authorization");
    m_network->setProxy(isExposed || isLoopbackHost(request.url.host()) ? QNetworkProxy::NoProxy
                                                                        : QNetworkProxy::DefaultProxy);
    if (isLoopbackHost(request.url.host())) {
        // Compressing would cost the server more than sending.
        outgoing.setRawHeader("accept-encoding", "identity");
    }
    QNetworkReply *reply = request.method == "GET" ? m_network->get(outgoing)
                           : request.method == "POST"
                               ? m_network->post(outgoing, request.body)
                               : m_network->sendCustomRequest(outgoing, request.method, request.body);
    return Exchange(reply, m_trust.fingerprint).await(m_timeout, m_stop);
}

void HttpClient::pause(Milliseconds duration) const
{
    QEventLoop loop;
    runFor(loop, duration, m_stop);
}

} // namespace joinwatch
