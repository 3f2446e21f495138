#pragma once

#include <QThread>

#include <atomic>
#include <functional>

class QTcpServer;
class QTcpSocket;

namespace joinwatch::lab {

/// Relays a loopback port on a thread of its own, and breaks the way networks do.
class TcpProxy
{
public:
    explicit TcpProxy(quint16 targetPort);
    ~TcpProxy();
    Q_DISABLE_COPY_MOVE(TcpProxy)

    quint16 port() const { return m_port; }

    /// Closes every open connection. New ones work.
    void cut();
    /// Passes nothing either way, not even a hang-up, until thaw(). New connections are accepted, and frozen too.
    void freeze();
    void thaw();

    int openConnections() const { return m_open; }
    int mostOpenConnections() const { return m_mostOpen; }
    int acceptedConnections() const { return m_accepted; }

private:
    void onProxyThread(const std::function<void()> &action);
    void relay(QTcpSocket *client);
    void pump(QTcpSocket *client) const;
    QList<QTcpSocket *> clients() const;

    quint16 m_targetPort;
    quint16 m_port;
    bool m_frozen = false;
    std::atomic<int> m_open = 0;
    std::atomic<int> m_mostOpen = 0;
    std::atomic<int> m_accepted = 0;
    QThread m_thread;
    QTcpServer *m_listener;
};

} // namespace joinwatch::lab
