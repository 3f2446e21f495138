#include "app/mysql/server_certificate.h"

#include "app/mysql/connection.h"
#include "models/core/text.h"

#include <QEventLoop>
#include <QNetworkProxy>
#include <QSslConfiguration>
#include <QSslSocket>
#include <QTimer>
#include <QtEndian>

#include <errmsg.h>
#include <mysql.h>

namespace joinwatch {
namespace {

constexpr std::chrono::seconds certificateTimeLimit{5};
constexpr qsizetype greetingHeaderSize = 4;
constexpr qsizetype largestGreeting = 1024;

bool isWholeGreeting(const QByteArray &packet)
{
    constexpr quint32 lengthMask = 0xffffff;
    return packet.size() >= greetingHeaderSize
           && packet.size() - greetingHeaderSize >= (qFromLittleEndian<quint32>(packet.data()) & lengthMask);
}

/// Unset when the packet is no greeting. One holds the protocol version, the server's version up to a zero byte,
/// 13 other bytes, and then the capabilities.
std::optional<quint16> capabilitiesIn(const QByteArray &greeting)
{
    constexpr char protocolVersion = 10;
    const qsizetype versionEnd = greeting.indexOf('\0', greetingHeaderSize);
    const qsizetype capabilities = versionEnd + 14;
    if (versionEnd < 0 || greeting[greetingHeaderSize] != protocolVersion || greeting.size() < capabilities + 2) {
        return std::nullopt;
    }
    return qFromLittleEndian<quint16>(greeting.data() + capabilities);
}

QByteArray startTlsPacket()
{
    constexpr char payloadSize = 32;
    QByteArray packet(greetingHeaderSize + payloadSize, '\0');
    packet[0] = payloadSize;
    packet[3] = 1; // Its number in the exchange.
    qToLittleEndian<quint32>(CLIENT_MYSQL | CLIENT_PROTOCOL_41 | CLIENT_SSL | CLIENT_SECURE_CONNECTION,
                             packet.data() + greetingHeaderSize);
    return packet;
}

} // namespace

ServerCertificate fetchServerCertificate(const Login &login)
{
    ServerCertificate result;
    std::optional<QString> failure = Text::tr("The server did not answer in time.");
    QEventLoop loop;
    const auto end = [&](const std::optional<QString> &why) {
        failure = why;
        loop.quit();
    };

    QSslSocket socket;
    socket.setProxy(QNetworkProxy::NoProxy);
    if (!login.tlsCa.isEmpty()) {
        QSslConfiguration configuration = socket.sslConfiguration();
        configuration.setCaCertificates(QSslCertificate::fromPath(login.tlsCa));
        socket.setSslConfiguration(configuration);
    }
    QObject::connect(&socket, &QSslSocket::readyRead, &loop, [&] {
        const QByteArray greeting = socket.peek(largestGreeting);
        if (socket.isEncrypted() || (!isWholeGreeting(greeting) && greeting.size() < largestGreeting)) {
            return;
        }
        socket.skip(greeting.size());
        const std::optional<quint16> capabilities = capabilitiesIn(greeting);
        if (!capabilities) {
            end(Text::tr("The server refuses connections from this host, or is not MySQL."));
        } else if ((*capabilities & CLIENT_SSL) == 0) {
            end(std::nullopt);
        } else {
            socket.write(startTlsPacket());
            socket.flush();
            socket.startClientEncryption();
        }
    });
    QObject::connect(&socket, &QSslSocket::sslErrors, &loop, [&](const QList<QSslError> &errors) {
        for (const QSslError &error : errors) {
            if (error.error() == QSslError::HostNameMismatch) {
                result.isForAnotherName = true;
            } else {
                result.distrust = error.errorString();
            }
        }
        socket.ignoreSslErrors();
    });
    QObject::connect(&socket, &QSslSocket::encrypted, &loop, [&] {
        result.certificate = socket.peerCertificate();
        end(std::nullopt);
    });
    QObject::connect(&socket, &QSslSocket::errorOccurred, &loop, [&] {
        if (failure) {
            end(socket.errorString());
        }
    });

    QTimer::singleShot(0, &socket, [&] { socket.connectToHost(login.host, login.port); });
    QTimer::singleShot(certificateTimeLimit, &loop, &QEventLoop::quit);
    const std::stop_callback onStop(mysqlInterruption(), [&] {
        QMetaObject::invokeMethod(&loop, [&] { end(Text::tr("The wait was cancelled.")); }, Qt::QueuedConnection);
    });
    loop.exec();
    if (failure) {
        throw MysqlError(CR_CONNECTION_ERROR, Text::tr("MySQL at %1: %2").arg(login.address(), *failure));
    }
    return result;
}

} // namespace joinwatch
