#pragma once

#include <QJsonObject>
#include <QMap>
#include <QString>

#include <functional>
#include <memory>

class QTcpServer;
class QTcpSocket;

namespace joinwatch::test {

class TestAuthority;

/// An HTTP server on a loopback port. It answers from the event loop of the thread that made it.
class HttpStandIn
{
public:
    struct Request
    {
        QByteArray method;
        QByteArray target;                    ///< Path and query, as sent.
        QMap<QByteArray, QByteArray> headers; ///< By lower-case name.
        QByteArray body;
    };

    /// Gives the bytes to send, usually from reply(). With none, the client is left waiting.
    using Handler = std::function<QByteArray(const Request &)>;

    /// With an authority it speaks TLS, using the certificate issued as "server".
    explicit HttpStandIn(Handler onRequest = {}, const TestAuthority *authority = nullptr);
    ~HttpStandIn();
    Q_DISABLE_COPY_MOVE(HttpStandIn)

    /// `extraHeaders` are whole lines.
    static QByteArray reply(int status, const QByteArray &body, const QByteArray &extraHeaders = {});
    static QByteArray reply(int status, const QJsonObject &body, const QByteArray &extraHeaders = {});

    QString url() const;
    void sendToAll(const QByteArray &bytes);
    void hangUp();

    Handler handler;
    QList<Request> requests;

private:
    void serve(QTcpSocket *client, QByteArray &received);

    bool m_isSecure;
    std::unique_ptr<QTcpServer> m_server;
    QList<QTcpSocket *> m_clients;
};

} // namespace joinwatch::test
