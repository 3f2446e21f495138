#pragma once

#include "app/mysql/clock_steps.h"
#include "app/mysql/server_state.h"
#include "app/mysql/session.h"
#include "app/source.h"

#include <future>

namespace joinwatch {

/// The server that answers at an address: which one it is, its clock, and the connections to it. It knows of no
/// pipeline. Every member is safe to use from any thread.
class Server
{
public:
    /// Called before each attempt to connect. May block, and may throw Error.
    using LoginProvider = std::function<Login()>;
    /// Is told the seconds that the server's clock has stepped over, before now() is past them.
    using ClockStepHandler = std::function<void(TimeRange)>;

    /// Whoever reads a stream holds one, so that it shows in connectionCount().
    class OpenStream
    {
    public:
        explicit OpenStream(Server &server)
            : m_streams(server.m_streams)
        {
            ++m_streams;
        }
        ~OpenStream() { --m_streams; }
        Q_DISABLE_COPY_MOVE(OpenStream)

    private:
        std::atomic<int> &m_streams;
    };

    Server(LoginProvider resolveLogin, ServerClock &clock, ClockStepHandler onClockStep, const std::stop_token &stop);

    /// Resolves the login afresh, and takes whichever server answers for the one to watch.
    void connect();
    /// One more connection. Throws as for a lost connection if it reaches another server than connect() did.
    Connection openAnew(Compression compression = Compression::Off) const;
    /// The same for a stream, which takes the one that was opened ahead, if there is one.
    Connection open(Compression compression = Compression::Off);
    /// Begins the connection that open() will give out next, so that its six round trips overlap with other work.
    void openAhead();
    /// For when that has not been needed after all.
    void closeOpenedAhead();
    /// A planned switchover leaves open connections on the old primary, where nothing happens any more.
    /// Throws as openAnew() does if the server has turned read-only and the address now leads elsewhere.
    void requireStillAtAddress(Connection &connection) const;
    Login login() const;
    ServerSettings settings() const;

    /// For the live figures. The census and the look-back share the other, so they never hold those up.
    Session &foreground() { return m_foreground; }
    Session &background() { return m_background; }
    /// For the look-ups of a pipeline that are so slow that they would hold up other pipelines.
    Session &aside() { return m_aside; }
    int connectionCount() const;
    qint64 statementCount() const;

    PreciseTime now() const { return m_clock.now(); }
    Milliseconds clockOffset() const { return m_clock.offset(); }
    void synchroniseClock(Connection &connection);

    bool isBusy() const { return m_isBusy; }
    void setBusy(bool isBusy) { m_isBusy = isBusy; }

    const std::stop_token &stopToken() const { return m_stop; }
    bool isStopping() const { return m_stop.stop_requested(); }
    /// Returns false, and at once, when stopping.
    bool sleep(Milliseconds duration) const;

private:
    std::future<Connection> replaceOpenedAhead(std::future<Connection> connection);

    const LoginProvider m_resolveLogin;
    ServerClock &m_clock;
    const ClockStepHandler m_onClockStep;
    const std::stop_token m_stop;
    Session m_foreground;
    Session m_background;
    Session m_aside;
    std::atomic<int> m_streams = 0;
    std::atomic<bool> m_isBusy = false;

    mutable std::mutex m_mutex;
    Login m_login;
    ServerSettings m_settings;

    std::mutex m_clockMutex;
    ClockSteps m_clockSteps;

    std::future<Connection> m_openedAhead; ///< Under m_mutex. It is last, since its thread uses the others.
};

} // namespace joinwatch
