#pragma once

#include "app/binlog/transaction_reader.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace joinwatch {

/// Reads and decodes on a thread of its own, so that look-ups overlap with reading.
class BatchPump
{
public:
    static constexpr int maxQueuedBatches = 128;

    /// A batch is also cut where the log reaches `cutAt`, so that the end of a look-back is seen at once.
    BatchPump(std::unique_ptr<EventSource> source, TransactionReader &reader, LogPosition cutAt);

    /// Unset if none came in time. What the reader threw is thrown here, after the batches before it.
    std::optional<Batch> take(Milliseconds timeout);
    bool hasEnded();
    /// Whether it has got further into a large transaction since the last call. No batch comes until that ends.
    bool isAdvancingSilently() { return m_isAdvancingSilently.exchange(false); }

private:
    void run(const std::stop_token &stop);
    void pump(const std::stop_token &stop);
    void push(const std::stop_token &stop);

    std::unique_ptr<EventSource> m_source;
    TransactionReader &m_reader;
    LogPosition m_cutAt;

    std::atomic<bool> m_isAdvancingSilently = false;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::deque<Batch> m_batches;
    std::exception_ptr m_failure;
    bool m_hasEnded = false;
    std::jthread m_thread;
};

} // namespace joinwatch
