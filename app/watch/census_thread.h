#pragma once

#include "app/fanout/pacing.h"
#include "app/watch/subscription.h"

#include <condition_variable>
#include <thread>

namespace joinwatch {

/// Takes the census of some pipelines in the background, smallest first, and again from time to time.
class CensusThread
{
public:
    explicit CensusThread(Subscribers &subscribers);

    /// Waits for the first census, unless its pace says that it will not be done by then.
    void waitForFirst(SteadyClock::time_point deadline);
    bool isResting() const { return m_isResting; }

private:
    void run(const std::stop_token &stop);
    /// Returns those whose census failed.
    std::vector<WatchedPipeline *> takeEach(std::vector<WatchedPipeline *> due);

    Subscribers &m_subscribers;
    Server &m_server;
    std::atomic<bool> m_isResting = false;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    SteadyClock::time_point m_started = SteadyClock::now(); ///< On the pipeline in hand.
    double m_progress = 0;
    bool m_hasTried = false;
    std::jthread m_thread;
};

} // namespace joinwatch
