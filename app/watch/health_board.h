#pragma once

#include "app/fanout/pacing.h"
#include "app/fanout/watched_pipeline.h"
#include "app/mysql/blind_spot.h"

#include "models/core/error.h"

#include <map>

namespace joinwatch {

/// No pipeline fits the schema, so there is nothing to watch. Each has its own reason.
class NothingFits : public Error
{
public:
    NothingFits()
        : Error({})
    {}
};

/// Keeps the MySQL side's health, inspects the server for it now and then, and publishes it. For one thread.
class HealthBoard
{
public:
    explicit HealthBoard(Server &server)
        : m_server(server)
    {}

    /// Until it is admitted, it is connecting or, if it does not fit the schema, has failed.
    void add(WatchedPipeline &pipeline);
    void setAdmitted(const WatchedPipeline &pipeline);
    void remove(const WatchedPipeline &pipeline);

    void setConnected(Method method, const QStringList &advice);
    void setFailed(const Error &error);
    /// The watch is over; a problem that stands is kept. A pipeline that was never counted gets a gap that says why.
    void setEnded();
    /// What keeps the live reader from counting, though it is connected; empty if nothing does.
    void setReaderProblem(const WatchedPipeline &pipeline, const QString &problem);

    /// Cheap to call often.
    void tick();
    /// Why the log, as it is read now, lacks changes; empty if it does not.
    Cause logProblem(const WatchedPipeline &pipeline) const;

private:
    struct Entry
    {
        WatchedPipeline *pipeline = nullptr;
        std::optional<BlindSpot> blindSpot;
        QString readerProblem;
        QString problem; ///< As last published.
        bool isAdmitted = false;
        bool hasBeenLive = false;
        SteadyClock::time_point planDue;
    };

    void inspect();
    void findBlindSpots(Connection &connection);
    void retryPlans();
    void publish(const Update &news = {});

    Server &m_server;
    std::map<const WatchedPipeline *, Entry> m_entries;
    MysqlHealth m_health;
    QStringList m_methodAdvice;
    bool m_readsStream = true;
    bool m_hasEnded = false;
    bool m_hasNewcomers = false;
    SteadyClock::time_point m_lastTick;
    SteadyClock::time_point m_lastInspection;
    qint64 m_statementsAtInspection = 0;
};

} // namespace joinwatch
