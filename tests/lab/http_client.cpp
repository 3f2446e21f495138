#include "tests/lab/http_client.h"

#include <QJsonDocument>
#include <QNetworkProxy>
#include <QTcpSocket>

namespace joinwatch::lab {

QJsonObject HttpReply::json() const
{
    return QJsonDocument::fromJson(body).object();
}

HttpReply httpRequest(quint16 port, const QByteArray &method, const QByteArray &path, const QByteArray &body)
{
    constexpr int patienceMs = 120'000;
    QTcpSocket socket;
    socket.setProxy(QNetworkProxy::NoProxy);
    socket.connectToHost(QHostAddress::LocalHost, port);
    if (!socket.waitForConnected(patienceMs)) {
        return {};
    }
    // With HTTP/1.0 the reply is never chunked, and ends when the server hangs up.
    socket.write(method + ' ' + path + " HTTP/1.0\r\nContent-Type: application/json\r\nContent-Length: "
                 + QByteArray::number(body.size()) + "\r\n\r\n" + body);
    socket.waitForDisconnected(patienceMs);

    const QByteArray reply = socket.readAll();
    const qsizetype headerEnd = reply.indexOf("\r\n\r\n");
    if (headerEnd < 0) {
        return {};
    }
    return {.status = reply.mid(qstrlen("HTTP/1.0 "), 3).toInt(), .body = reply.mid(headerEnd + 4)};
}

} // namespace joinwatch::lab
