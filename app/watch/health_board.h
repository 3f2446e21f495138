#pragma once

#include "app/fanout/pacing.h"
#include "app/fanout/watched_server.h"
#include "app/mysql/blind_spot.h"

namespace joinwatch {

/// Keeps the MySQL side's health, inspects the server for it now and then, and publishes it. For one thread.
class HealthBoard
{
public:
    explicit HealthBoard(WatchedServer &server);

    void setConnected(Method method, const QStringList &advice);
    void setFailed(const Error &error);
    /// The watch is over; a problem that stands is kept.
    void setEnded();
    /// What keeps the live reader from counting, though it is connected; empty if nothing does.
    void setReaderProblem(const QString &problem) { m_readerProblem = problem; }
    /// Streams belong to other threads, which count them here.
    std::atomic<int> &streams() { return m_streams; }

    /// Cheap to call often.
    void tick();
    /// Runs the checks that tick() spreads out.
    void inspect();
    /// Why the log, as it is read now, lacks changes; empty if it does not.
    QString logProblem() const { return m_blindSpot ? m_blindSpot->message() : m_server.planProblem(); }

private:
    void publish(Update update = {});

    WatchedServer &m_server;
    MysqlHealth m_health;
    QStringList m_methodAdvice;
    std::optional<BlindSpot> m_blindSpot;
    QString m_readerProblem;
    bool m_maySeeOpenTransactions = true;
    std::atomic<int> m_streams = 0;
    SteadyClock::time_point m_lastTick;
    SteadyClock::time_point m_lastInspection;
    qint64 m_statementsAtInspection = 0;
};

} // namespace joinwatch
