#include "tests/support/http_stand_in.h"

#include "tests/support/test_authority.h"

#include <QFile>
#include <QJsonDocument>
#include <QSslConfiguration>
#include <QSslKey>
#include <QSslServer>
#include <QTcpSocket>

namespace joinwatch::test {
namespace {

QSslConfiguration serverConfigurationFrom(const TestAuthority &authority)
{
    QFile key(authority.key("server"));
    if (!key.open(QIODevice::ReadOnly)) {
        qFatal("No certificate was issued for the server.");
    }
    QSslConfiguration configuration;
    configuration.setLocalCertificateChain(QSslCertificate::fromPath(authority.certificate("server")));
    configuration.setPrivateKey(QSslKey(&key, QSsl::Rsa));
    configuration.setPeerVerifyMode(QSslSocket::VerifyNone);
    return configuration;
}

} // namespace

HttpStandIn::HttpStandIn(Handler onRequest, const TestAuthority *authority)
    : handler(std::move(onRequest))
    , m_isSecure(authority != nullptr)
{
    if (authority) {
        auto server = std::make_unique<QSslServer>();
        server->setSslConfiguration(serverConfigurationFrom(*authority));
        m_server = std::move(server);
    } else {
        m_server = std::make_unique<QTcpServer>();
    }
    QObject::connect(m_server.get(), &QTcpServer::pendingConnectionAvailable, m_server.get(), [this] {
        QTcpSocket *client = m_server->nextPendingConnection();
        m_clients.append(client);
        QObject::connect(client, &QTcpSocket::readyRead, client,
                         [this, client, received = QByteArray()]() mutable { serve(client, received); });
    });
    if (!m_server->listen(QHostAddress::LocalHost)) {
        qFatal("No loopback port is free.");
    }
}

HttpStandIn::~HttpStandIn() = default;

QByteArray HttpStandIn::reply(int status, const QByteArray &body, const QByteArray &extraHeaders)
{
    return "HTTP/1.1 " + QByteArray::number(status) + " Status\r\nContent-Type: application/json\r\nContent-Length: "
           + QByteArray::number(body.size()) + "\r\n" + extraHeaders + "\r\n" + body;
}

QByteArray HttpStandIn::reply(int status, const QJsonObject &body, const QByteArray &extraHeaders)
{
    return reply(status, QJsonDocument(body).toJson(QJsonDocument::Compact), extraHeaders);
}

QString HttpStandIn::url() const
{
    return QString("%1://127.0.0.1:%2").arg(m_isSecure ? "https" : "http").arg(m_server->serverPort());
}

void HttpStandIn::sendToAll(const QByteArray &bytes)
{
    for (QTcpSocket *client : std::as_const(m_clients)) {
        if (client->state() == QAbstractSocket::ConnectedState) {
            client->write(bytes);
        }
    }
}

void HttpStandIn::hangUp()
{
    for (QTcpSocket *client : std::as_const(m_clients)) {
        client->disconnectFromHost();
    }
}

void HttpStandIn::serve(QTcpSocket *client, QByteArray &received)
{
    received += client->readAll();
    if (received.startsWith('\x16')) {
        client->write(reply(400, QByteArray("This port does not speak TLS.")));
        client->disconnectFromHost();
        return;
    }
    const qsizetype headEnd = received.indexOf("\r\n\r\n");
    if (headEnd < 0) {
        return;
    }

    const QByteArrayList lines = received.left(headEnd).split('\n');
    const QByteArrayList firstLine = lines.first().split(' ');
    Request request{firstLine.value(0), firstLine.value(1)};
    for (const QByteArray &line : lines.mid(1)) {
        const qsizetype colon = line.indexOf(':');
        request.headers[line.left(colon).toLower()] = line.mid(colon + 1).trimmed();
    }
    const qsizetype bodySize = request.headers.value("content-length").toLongLong();
    request.body = received.mid(headEnd + 4, bodySize);
    if (request.body.size() < bodySize) {
        return;
    }
    received.remove(0, headEnd + 4 + bodySize);
    requests.append(request);
    client->write(handler ? handler(request) : QByteArray());
}

} // namespace joinwatch::test
