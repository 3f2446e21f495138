#pragma once

#include "app/binlog/transaction_reader.h"

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

namespace joinwatch {

/// Reads and decodes on a thread of its own, so that look-ups overlap with reading.
class BatchPump
{
public:
    static constexpr int maxQueuedBatches = 128;

    using Readers = std::span<const std::unique_ptr<TransactionReader>>;

    /// A batch is also cut where the log reaches one of `cuts`, so that the end of a look-back is seen at once.
    /// `onEvent` may be empty.
    BatchPump(std::unique_ptr<EventSource> source, Readers readers, std::set<LogPosition> cuts,
              std::function<void(const LogEvent &)> onEvent);

    /// One batch for each reader, all of the same part of the log; none if they did not come in time.
    /// What was thrown while reading is thrown here, after the batches before it.
    std::vector<Batch> take(Milliseconds timeout);
    bool hasEnded();
    /// Whether it has got further into a large transaction since the last call. No batch comes until that ends.
    bool isAdvancingSilently() { return m_isAdvancingSilently.exchange(false); }

private:
    void run(const std::stop_token &stop);
    void pump(const std::stop_token &stop);
    void push(const std::stop_token &stop);

    std::unique_ptr<EventSource> m_source;
    Readers m_readers;
    TransactionReader &m_reader; ///< The first. They all agree on where transactions end.
    std::set<LogPosition> m_cuts;
    std::function<void(const LogEvent &)> m_onEvent;

    std::atomic<bool> m_isAdvancingSilently = false;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::deque<std::vector<Batch>> m_batches;
    std::exception_ptr m_failure;
    bool m_hasEnded = false;
    std::jthread m_thread;
};

} // namespace joinwatch
