#pragma once

#include "app/mysql/login.h"
#include "app/source.h"

namespace joinwatch {

/// Reports the changes, fan-out and health of one MySQL server, from threads of its own.
/// With Watch::liveFor or binlog files it finishes by itself, also when the server cannot be reached.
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

private:
    class Workers;
    std::unique_ptr<Workers> m_workers;
};

} // namespace joinwatch
