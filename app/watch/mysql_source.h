#pragma once

#include "app/mysql/connection.h"
#include "app/source.h"

namespace joinwatch {

class ServerWatch;

/// A ServerWatch with one pipeline, as a Source: its changes, fan-out and health arrive as queued signals.
class MysqlSource : public Source
{
    Q_OBJECT

public:
    /// Called on a worker thread before each attempt to connect. May block, and may throw Error.
    using LoginProvider = std::function<Login()>;

    MysqlSource(const Pipeline &pipeline, LoginProvider login, const Watch &watch, ServerClock &clock,
                QObject *parent = nullptr);
    ~MysqlSource() override;

    void start() override;
    void finish() override;

    /// Reads the history between `from` and the earliest change read so far.
    void lookFurtherBack(Time from, qint64 byteBudget);
    void cancelLookBack();
    /// A password has been typed, so the next attempt to connect need not wait.
    void retryLogin();
    /// For any thread but the GUI's, once the watch is live. Throws if it reaches another server than the watched one.
    Connection openConnection() const;

private:
    std::unique_ptr<ServerWatch> m_watch;
};

} // namespace joinwatch
