#pragma once

#include "app/fanout/watched_pipeline.h"

#include <deque>

namespace joinwatch {

/// The pipelines that share one server. None is added once its threads have started.
class Subscribers
{
public:
    explicit Subscribers(Server &server)
        : m_server(server)
    {}

    Server &server() const { return m_server; }
    WatchedPipeline &add(const Pipeline &pipeline, WatchedPipeline::Publisher publish)
    {
        return m_pipelines.emplace_back(m_server, pipeline, std::move(publish));
    }

    auto begin() { return m_pipelines.begin(); }
    auto end() { return m_pipelines.end(); }

    /// For what holds of the server or its log, whatever the pipeline.
    void publish(const Update &update) const
    {
        for (const WatchedPipeline &pipeline : m_pipelines) {
            pipeline.publish(update);
        }
    }

private:
    Server &m_server;
    std::deque<WatchedPipeline> m_pipelines;
};

} // namespace joinwatch
