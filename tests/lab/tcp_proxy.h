#pragma once

#include <QThread>

#include <array>
#include <atomic>
#include <chrono>
#include <functional>

class QTcpServer;

namespace joinwatch::lab {

/// Relays a loopback port on a thread of its own, and is slow or breaks the way networks do.
class TcpProxy
{
public:
    enum Direction { ToServer, ToClient };
    /// May change the bytes that pass. Returns false to close the connection instead. Runs on the proxy's thread.
    using Filter = std::function<bool(Direction, QByteArray &bytes)>;

    explicit TcpProxy(quint16 targetPort);
    ~TcpProxy();
    Q_DISABLE_COPY_MOVE(TcpProxy)

    quint16 port() const { return m_port; }

    /// Half of it is added each way. A new connection also pays for TCP's handshake.
    void setRoundTrip(std::chrono::milliseconds roundTrip);
    /// Each way, shared by all connections. Zero lifts the limit.
    void setBandwidth(qint64 bytesPerSecond);
    /// Where new connections go, as when an address moves to another server. Open ones stay where they are.
    void setTarget(quint16 targetPort);
    void setFilter(Filter filter);

    /// Closes every open connection. New ones work.
    void cut();
    /// Passes nothing either way, not even a hang-up, until thaw(). New connections are accepted, and frozen too.
    void freeze();
    void thaw();

    int openConnections() const { return m_open; }
    int mostOpenConnections() const { return m_mostOpen; }
    int acceptedConnections() const { return m_accepted; }
    qint64 bytesToClients() const { return m_bytesToClients; }

private:
    using Clock = std::chrono::steady_clock;
    class Relay;

    void onProxyThread(const std::function<void()> &action);
    QList<Relay *> relays() const;

    quint16 m_targetPort;
    quint16 m_port;
    bool m_frozen = false;
    Clock::duration m_oneWayDelay{};
    qint64 m_bytesPerSecond = 0;
    std::array<Clock::time_point, 2> m_wireFreeAt; ///< By Direction.
    Filter m_filter;
    std::atomic<int> m_open = 0;
    std::atomic<int> m_mostOpen = 0;
    std::atomic<int> m_accepted = 0;
    std::atomic<qint64> m_bytesToClients = 0;
    QThread m_thread;
    QTcpServer *m_listener;
};

} // namespace joinwatch::lab
