#include "tests/lab/tcp_proxy.h"

#include "tests/lab/machine.h"

#include <QNetworkProxy>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTimer>

#include <poll.h>

#include <deque>

namespace joinwatch::lab {
namespace {

constexpr qint64 relayBufferBytes = 256 * 1024;
/// As TCP's window does, this bounds what one connection has on the way.
constexpr qint64 windowBytes = 4 * 1024 * 1024;
/// How much of a limited wire one connection may book ahead, so that a bulk transfer lets queries through.
constexpr std::chrono::milliseconds longestBooking{10};

} // namespace

/// One client's connection, and its own to the target.
class TcpProxy::Relay : public QObject
{
public:
    Relay(TcpProxy &proxy, QTcpSocket *client)
        : QObject(proxy.m_listener)
        , m_proxy(proxy)
        , m_client(client)
        , m_target(new QTcpSocket(this))
        , m_established(Clock::now() + 3 * proxy.m_oneWayDelay)
    {
        ++m_proxy.m_accepted;
        ++m_proxy.m_open;
        m_client->setParent(this);
        m_target->setProxy(QNetworkProxy::NoProxy);
        m_timer.setSingleShot(true);
        m_timer.setTimerType(Qt::PreciseTimer);
        connect(&m_timer, &QTimer::timeout, this, &Relay::pump);
        for (QTcpSocket *socket : {m_client, m_target}) {
            socket->setReadBufferSize(relayBufferBytes);
            connect(socket, &QTcpSocket::readyRead, this, &Relay::pump, Qt::QueuedConnection);
            connect(socket, &QTcpSocket::bytesWritten, this, &Relay::pump, Qt::QueuedConnection);
            connect(socket, &QTcpSocket::stateChanged, this, &Relay::pump, Qt::QueuedConnection);
        }
        m_target->connectToHost(QHostAddress::LocalHost, m_proxy.m_targetPort);
    }
    ~Relay() override { --m_proxy.m_open; }
    Q_DISABLE_COPY_MOVE(Relay)

    /// Asks the kernel, since Qt may announce a client's next connection before the end of its last one.
    bool isHeldOpen() const
    {
        pollfd hangUp{.fd = static_cast<int>(m_client->socketDescriptor()), .events = POLLRDHUP};
        return hangUp.fd >= 0 && poll(&hangUp, 1, 0) == 0;
    }

    void pump()
    {
        if (m_proxy.m_frozen) {
            return;
        }
        const Clock::time_point toServerDue = forward(ToServer, m_client, m_target);
        const Clock::time_point due = std::min(toServerDue, forward(ToClient, m_target, m_client));
        if (m_client->state() == QAbstractSocket::UnconnectedState
            && m_target->state() == QAbstractSocket::UnconnectedState) {
            deleteLater();
        } else if (due != Clock::time_point::max()) {
            const auto wait = std::chrono::ceil<std::chrono::milliseconds>(due - Clock::now());
            m_timer.start(std::max(wait, std::chrono::milliseconds::zero()));
        }
    }

private:
    struct Parcel
    {
        Clock::time_point arrives;
        QByteArray bytes;
    };

    struct Lane
    {
        std::deque<Parcel> onTheWay;
        qint64 bytesOnTheWay = 0;
        Clock::time_point mayBookAt;
    };

    /// Returns when there is next something to do.
    Clock::time_point forward(Direction direction, QTcpSocket *from, QTcpSocket *to)
    {
        if (to->state() != QAbstractSocket::ConnectedState) {
            return Clock::time_point::max();
        }
        Lane &lane = m_lanes[direction];
        const auto wantsToSend = [&] {
            return from->bytesAvailable() > 0 && lane.bytesOnTheWay < windowBytes
                   && to->bytesToWrite() < relayBufferBytes;
        };
        while (wantsToSend() && lane.mayBookAt <= Clock::now()) {
            send(direction, from);
        }
        for (; !lane.onTheWay.empty() && lane.onTheWay.front().arrives <= Clock::now(); lane.onTheWay.pop_front()) {
            to->setSocketOption(QAbstractSocket::LowDelayOption, 1);
            to->write(lane.onTheWay.front().bytes);
            lane.bytesOnTheWay -= lane.onTheWay.front().bytes.size();
        }
        if (from->state() == QAbstractSocket::UnconnectedState && from->bytesAvailable() == 0
            && lane.onTheWay.empty()) {
            to->disconnectFromHost();
        }
        return std::min(lane.onTheWay.empty() ? Clock::time_point::max() : lane.onTheWay.front().arrives,
                        wantsToSend() ? lane.mayBookAt : Clock::time_point::max());
    }

    void send(Direction direction, QTcpSocket *from)
    {
        const qint64 rate = m_proxy.m_bytesPerSecond;
        QByteArray bytes = rate > 0 ? from->read(1 + rate * longestBooking.count() / 1000) : from->readAll();
        if (m_proxy.m_filter && !m_proxy.m_filter(direction, bytes)) {
            m_client->abort();
            m_target->abort();
            return;
        }
        Lane &lane = m_lanes[direction];
        Clock::time_point sent = Clock::now();
        if (rate > 0) {
            Clock::time_point &freeAt = m_proxy.m_wireFreeAt[direction];
            sent = freeAt = std::max(freeAt, sent) + bytes.size() * Clock::duration(std::chrono::seconds(1)) / rate;
            lane.mayBookAt = sent - longestBooking;
        }
        m_proxy.m_bytesToClients += direction == ToClient ? bytes.size() : 0;
        lane.bytesOnTheWay += bytes.size();
        lane.onTheWay.push_back({std::max(sent, m_established) + m_proxy.m_oneWayDelay, std::move(bytes)});
    }

    TcpProxy &m_proxy;
    QTcpSocket *m_client;
    QTcpSocket *m_target;
    const Clock::time_point m_established;
    std::array<Lane, 2> m_lanes;
    QTimer m_timer;
};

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
            new Relay(*this, client);
            m_mostOpen = std::max<int>(m_mostOpen, std::ranges::count_if(relays(), &Relay::isHeldOpen));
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

void TcpProxy::setRoundTrip(std::chrono::milliseconds roundTrip)
{
    onProxyThread([&] { m_oneWayDelay = Clock::duration(roundTrip) / 2; });
}

void TcpProxy::setBandwidth(qint64 bytesPerSecond)
{
    onProxyThread([&] { m_bytesPerSecond = bytesPerSecond; });
}

void TcpProxy::setTarget(quint16 targetPort)
{
    onProxyThread([&] { m_targetPort = targetPort; });
}

void TcpProxy::setFilter(Filter filter)
{
    onProxyThread([&] { m_filter = std::move(filter); });
}

void TcpProxy::cut()
{
    onProxyThread([this] { qDeleteAll(relays()); });
}

void TcpProxy::freeze()
{
    onProxyThread([this] { m_frozen = true; });
}

void TcpProxy::thaw()
{
    onProxyThread([this] {
        m_frozen = false;
        for (Relay *relay : relays()) {
            relay->pump();
        }
    });
}

void TcpProxy::onProxyThread(const std::function<void()> &action)
{
    QMetaObject::invokeMethod(m_listener, action, Qt::BlockingQueuedConnection);
}

QList<TcpProxy::Relay *> TcpProxy::relays() const
{
    QList<Relay *> all;
    for (QObject *child : m_listener->children()) {
        if (auto *relay = dynamic_cast<Relay *>(child)) {
            all.append(relay);
        }
    }
    return all;
}

} // namespace joinwatch::lab
