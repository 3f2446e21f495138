#pragma once

#include "app/fanout/pacing.h"
#include "app/fanout/watched_pipeline.h"

#include <condition_variable>
#include <thread>

namespace joinwatch {

/// Takes the census in the background, and again from time to time.
class CensusThread
{
public:
    CensusThread(WatchedPipeline &watched, const std::stop_token &stop);

    /// Waits for the first census, unless its pace says that it will not be done within the time.
    void waitForFirst(Milliseconds longest);

private:
    void run();

    WatchedPipeline &m_watched;
    const std::stop_token m_stop;
    const SteadyClock::time_point m_started = SteadyClock::now();
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    double m_progress = 0;
    bool m_hasTried = false;
    std::jthread m_thread;
};

} // namespace joinwatch
