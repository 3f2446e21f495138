#pragma once

#include "app/mysql/connection.h"
#include "app/source.h"

#include <memory>

namespace joinwatch {

class ServerWatch;
class Subscription;

/// A pipeline's place at a ServerWatch, which goes on for as long as anyone has a seat. Those that are taken before
/// any of them begins share their look-back. Only the destruction of the last one blocks, for a second at most.
class Seat
{
public:
    /// Called on a worker thread before each attempt to connect. May block, and may throw Error.
    using LoginProvider = std::function<Login()>;

    static std::unique_ptr<Seat> atNewWatch(const Pipeline &pipeline, LoginProvider login, const Watch &watch);
    /// Null if that watch takes no more pipelines.
    static std::unique_ptr<Seat> at(std::shared_ptr<ServerWatch> server, const Pipeline &pipeline);
    ~Seat();
    Q_DISABLE_COPY_MOVE(Seat)

    const std::shared_ptr<ServerWatch> &server() const { return m_server; }
    const ServerClock &clock() const;
    /// Whether it can share a look-back if it begins now.
    bool hasCompany() const;

    /// Only the history is taken from the watch. The two are called on worker threads, until the seat is destroyed.
    void begin(const Watch &watch, std::function<void(Update)> onUpdate, std::function<void()> onFinished);
    /// The watch ends once every seat has asked for that.
    void finish();
    /// Reads the history between `from` and the earliest change read so far, for all that share it.
    void lookFurtherBack(Time from, qint64 byteBudget);
    void cancelLookBack();
    /// A password has been typed, so the next attempt to connect need not wait.
    void retryLogin();
    /// For any thread but the GUI's, once the watch is live. Throws if it reaches another server than the watched one.
    Connection openConnection() const;

private:
    Seat(std::shared_ptr<ServerWatch> server, std::shared_ptr<Subscription> subscription);

    const std::shared_ptr<ServerWatch> m_server;
    const std::shared_ptr<Subscription> m_subscription;
};

} // namespace joinwatch
