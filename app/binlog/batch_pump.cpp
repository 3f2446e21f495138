#include "app/binlog/batch_pump.h"

#include "app/mysql/connection.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

constexpr qint64 bytesPerBatch = 1'000'000;
constexpr Milliseconds timePerBatch{200};
constexpr size_t maxQueuedStepBytes = 16'000'000;

} // namespace

BatchPump::BatchPump(std::unique_ptr<EventSource> source, TransactionReader &reader, LogPosition cutAt)
    : m_source(std::move(source))
    , m_reader(reader)
    , m_cutAt(cutAt)
    , m_thread([this](const std::stop_token &stop) { run(stop); })
{}

void BatchPump::run(const std::stop_token &stop)
{
    interruptMysqlOn(stop);
    m_source->interruptOn(stop);
    std::exception_ptr failure;
    try {
        pump(stop);
    } catch (const std::exception &) {
        failure = std::current_exception();
    }
    push(stop);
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
        m_reader.consume(*event, m_source->fileName());
        reached = event->end;
        if (m_reader.bytesInBatch() > bytesPerBatch) {
            m_isAdvancingSilently.store(m_reader.isInTransaction(), std::memory_order_relaxed);
        }
        if (m_reader.isInTransaction() || m_reader.bytesInBatch() == 0) {
            continue;
        }
        const bool reachesCut = event->end >= m_cutAt;
        if (reachesCut || event->isHeartbeat() || event->type == EventType::Rotate
            || m_reader.bytesInBatch() >= bytesPerBatch || std::chrono::steady_clock::now() >= deadline) {
            push(stop);
            deadline = std::chrono::steady_clock::now() + timePerBatch;
            m_cutAt = reachesCut ? LogPosition::never() : m_cutAt;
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
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, stop, [this] {
        size_t stepBytes = 0;
        for (const Batch &batch : m_batches) {
            stepBytes += batch.steps.size();
        }
        return std::ssize(m_batches) < maxQueuedBatches && stepBytes < maxQueuedStepBytes;
    });
    m_batches.push_back(m_reader.takeBatch());
    m_changed.notify_all();
}

std::optional<Batch> BatchPump::take(Milliseconds timeout)
{
    std::unique_lock lock(m_mutex);
    m_changed.wait_for(lock, timeout, [this] { return !m_batches.empty() || m_hasEnded; });
    if (m_batches.empty()) {
        if (m_failure) {
            std::rethrow_exception(m_failure);
        }
        return std::nullopt;
    }
    Batch batch = std::move(m_batches.front());
    m_batches.pop_front();
    m_changed.notify_all();
    return batch;
}

bool BatchPump::hasEnded()
{
    const std::scoped_lock lock(m_mutex);
    return m_hasEnded && m_batches.empty() && !m_failure;
}

} // namespace joinwatch
