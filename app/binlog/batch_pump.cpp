#include "app/binlog/batch_pump.h"

#include "app/mysql/connection.h"
#include "models/core/text.h"

#include <ranges>

namespace joinwatch {
namespace {

constexpr qint64 bytesPerBatch = 1'000'000;
constexpr Milliseconds timePerBatch{200};
constexpr size_t maxQueuedStepBytes = 16'000'000;

} // namespace

BatchPump::BatchPump(std::unique_ptr<EventSource> source, Readers readers, std::set<LogPosition> cuts,
                     std::function<void(const LogEvent &)> onEvent)
    : m_source(std::move(source))
    , m_readers(readers)
    , m_reader(*readers.front())
    , m_cuts(std::move(cuts))
    , m_onEvent(std::move(onEvent))
    , m_thread([this](const std::stop_token &stop) { run(stop); })
{}

void BatchPump::run(const std::stop_token &stop)
{
    interruptMysqlOn(stop);
    m_source->interruptOn(stop);
    std::exception_ptr failure;
    // What was read before a failure still counts.
    for (const auto work : {&BatchPump::pump, &BatchPump::push}) {
        try {
            (this->*work)(stop);
        } catch (const std::exception &) {
            failure = failure ? failure : std::current_exception();
        }
    }
    const std::scoped_lock lock(m_mutex);
    m_failure = failure;
    m_hasEnded = true;
    m_changed.notify_all();
}

void BatchPump::pump(const std::stop_token &stop)
{
    auto deadline = std::chrono::steady_clock::now() + timePerBatch;
    LogPosition reached;
    while (!stop.stop_requested()) {
        const LogEvent *event = m_source->next();
        if (!event) {
            break;
        }
        if (m_onEvent) {
            m_onEvent(*event);
        }
        for (const auto &reader : m_readers) {
            reader->consume(*event, m_source->fileName());
        }
        reached = event->end;
        if (m_reader.bytesInBatch() > bytesPerBatch) {
            m_isAdvancingSilently.store(m_reader.isInTransaction(), std::memory_order_relaxed);
        }
        if (m_reader.isInTransaction() || m_reader.bytesInBatch() == 0) {
            continue;
        }
        const bool reachesCut = !m_cuts.empty() && event->end >= *m_cuts.begin();
        if (reachesCut || event->isHeartbeat() || event->type == EventType::Rotate
            || m_reader.bytesInBatch() >= bytesPerBatch || std::chrono::steady_clock::now() >= deadline) {
            push(stop);
            deadline = std::chrono::steady_clock::now() + timePerBatch;
            m_cuts.erase(m_cuts.begin(), m_cuts.upper_bound(event->end));
        }
    }
    if (m_reader.isInTransaction() && !stop.stop_requested()) {
        throw DamagedLog(describeDamage(m_source->fileName(), reached.offset, Text::tr("the file is cut short here")));
    }
}

void BatchPump::push(const std::stop_token &stop)
{
    if (m_reader.bytesInBatch() == 0) {
        return;
    }
    std::vector<Batch> batches;
    for (const auto &reader : m_readers) {
        batches.push_back(reader->takeBatch());
    }
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, stop, [this] {
        size_t stepBytes = 0;
        for (const Batch &batch : m_batches | std::views::join) {
            stepBytes += batch.steps.size();
        }
        return std::ssize(m_batches) < maxQueuedBatches && stepBytes < maxQueuedStepBytes;
    });
    m_batches.push_back(std::move(batches));
    m_changed.notify_all();
}

std::vector<Batch> BatchPump::take(Milliseconds timeout)
{
    std::unique_lock lock(m_mutex);
    m_changed.wait_for(lock, timeout, [this] { return !m_batches.empty() || m_hasEnded; });
    if (m_batches.empty()) {
        if (m_failure) {
            std::rethrow_exception(m_failure);
        }
        return {};
    }
    std::vector<Batch> batches = std::move(m_batches.front());
    m_batches.pop_front();
    m_changed.notify_all();
    return batches;
}

bool BatchPump::hasEnded()
{
    const std::scoped_lock lock(m_mutex);
    return m_hasEnded && m_batches.empty() && !m_failure;
}

} // namespace joinwatch
