#include "tests/lab/tcp_proxy.h"

#include "tests/lab/machine.h"

#include <QNetworkProxy>
#include <QTcpServer>
#include <QTcpSocket>

#include <poll.h>

namespace joinwatch::lab {
namespace {

constexpr qint64 relayBufferBytes = 256 * 1024;

/// Asks the kernel, since Qt may announce a client's next connection before the end of its last one.
bool isHeldOpen(const QTcpSocket *client)
{
    pollfd hangUp{.fd = static_cast<int>(client->socketDescriptor()), .events = POLLRDHUP};
    return hangUp.fd >= 0 && poll(&hangUp, 1, 0) == 0;
}

void forward(QTcpSocket *from, QTcpSocket *to)
{
    if (to->state() != QAbstractSocket::ConnectedState) {
        return;
    }
    if (from->bytesAvailable() > 0 && to->bytesToWrite() < relayBufferBytes) {
        to->write(from->readAll());
    }
    if (from->state() == QAbstractSocket::UnconnectedState && from->bytesAvailable() == 0) {
        to->disconnectFromHost();
    }
}

} // namespace

TcpProxy::TcpProxy(quint16 targetPort)
    : m_targetPort(targetPort)
    , m_port(freePort())
    , m_listener(new QTcpServer)
{
    if (!m_listener->listen(QHostAddress::LocalHost, m_port)) {
        const std::unique_ptr<QTcpServer> failed(m_listener);
        throw LabError("The proxy cannot listen: " + failed->errorString());
    }
    QObject::connect(m_listener, &QTcpServer::newConnection, m_listener, [this] {
        while (QTcpSocket *client = m_listener->nextPendingConnection()) {
            relay(client);
        }
    });
    QObject::connect(&m_thread, &QThread::finished, m_listener, &QObject::deleteLater);
    m_listener->moveToThread(&m_thread);
    m_thread.start();
}

TcpProxy::~TcpProxy()
{
    m_thread.quit();
    m_thread.wait();
}

void TcpProxy::cut()
{
    onProxyThread([this] { qDeleteAll(clients()); });
}

void TcpProxy::freeze()
{
    onProxyThread([this] { m_frozen = true; });
}

void TcpProxy::thaw()
{
    onProxyThread([this] {
        m_frozen = false;
        for (QTcpSocket *client : clients()) {
            pump(client);
        }
    });
}

void TcpProxy::onProxyThread(const std::function<void()> &action)
{
    QMetaObject::invokeMethod(m_listener, action, Qt::BlockingQueuedConnection);
}

/// Each client socket owns its socket to the target.
void TcpProxy::relay(QTcpSocket *client)
{
    ++m_accepted;
    ++m_open;
    m_mostOpen = std::max<int>(m_mostOpen, std::ranges::count_if(clients(), isHeldOpen));
    QObject::connect(client, &QObject::destroyed, [this] { --m_open; });

    auto *target = new QTcpSocket(client);
    target->setProxy(QNetworkProxy::NoProxy);
    const auto pumpClient = [this, client] {
        pump(client);
    };
    for (QTcpSocket *socket : {client, target}) {
        socket->setReadBufferSize(relayBufferBytes);
        QObject::connect(socket, &QTcpSocket::readyRead, client, pumpClient, Qt::QueuedConnection);
        QObject::connect(socket, &QTcpSocket::bytesWritten, client, pumpClient, Qt::QueuedConnection);
        QObject::connect(socket, &QTcpSocket::stateChanged, client, pumpClient, Qt::QueuedConnection);
    }
    target->connectToHost(QHostAddress::LocalHost, m_targetPort);
}

void TcpProxy::pump(QTcpSocket *client) const
{
    if (m_frozen) {
        return;
    }
    auto *target = client->findChild<QTcpSocket *>();
    forward(client, target);
    forward(target, client);
    if (client->state() == QAbstractSocket::UnconnectedState && target->state() == QAbstractSocket::UnconnectedState) {
        client->deleteLater();
    }
}

QList<QTcpSocket *> TcpProxy::clients() const
{
    return m_listener->findChildren<QTcpSocket *>(Qt::FindDirectChildrenOnly);
}

} // namespace joinwatch::lab
