#pragma once

#include "app/binlog/transaction_reader.h"
#include "app/fanout/statistics_book.h"
#include "app/mysql/server.h"

namespace joinwatch {

/// One pipeline on a server: what its live count, its look-back and its census share. Every member is safe to use from
/// any of their threads.
class WatchedPipeline
{
public:
    using Publisher = std::function<void(Update)>;

    WatchedPipeline(Server &server, Pipeline pipeline, Publisher publish);

    const Pipeline &pipeline() const { return m_pipeline; }
    void publish(Update update) const { m_publish(std::move(update)); }

    // What counting needs of the server.
    Server &server() const { return m_server; }
    PreciseTime now() const { return m_server.now(); }
    ServerSettings settings() const { return m_server.settings(); }
    Session &background() { return m_server.background(); }
    bool isBusy() const { return m_server.isBusy(); }
    bool isStopping() const { return m_server.isStopping(); }
    /// Returns false when stopping or closed.
    bool sleep(Milliseconds duration) const { return m_server.sleep(duration) && !m_isClosed; }

    /// Nobody listens any more, though the server is still watched for others.
    void close() { m_isClosed = true; }
    bool isClosed() const { return m_isClosed; }

    std::shared_ptr<const JoinPlan> plan() const;
    /// Keeps the old plan if the schema no longer fits the pipeline.
    void reloadPlan(Connection &connection);
    /// Why the last reload failed; empty if it did not.
    QString planProblem() const;
    ReadingContext readingContext(Session &session, Time skipBefore);

    /// False when files take the stream's place.
    bool readsStream() const { return m_readsStream; }
    void setReadsStream(bool readsStream) { m_readsStream = readsStream; }

    StatisticsBook &statistics() { return m_statistics; }

private:
    Server &m_server;
    const Pipeline m_pipeline;
    const Publisher m_publish;
    StatisticsBook m_statistics;
    std::atomic<bool> m_readsStream = true;
    std::atomic<bool> m_isClosed = false;

    mutable std::mutex m_mutex;
    std::shared_ptr<const JoinPlan> m_plan;
    PreciseTime m_planRead;
    QString m_planProblem;
};

} // namespace joinwatch
