#include "app/recording/recorder.h"

#include "app/recording/merging.h"
#include "app/recording/recording_writer.h"
#include "app/worker_failure.h"

#include <QScopeGuard>

#include <atomic>
#include <condition_variable>
#include <future>

namespace joinwatch {
namespace {

constexpr Seconds storeRetryInterval{3};
/// Bounds the work of one attempt to store, however long the disk has been full.
constexpr int partsPerBatch = 1000;

std::atomic<int> recordersAtWork;

/// Each store waits for the disk several times, which costs far more than all the rest of a pipeline. So the recorders
/// of a process share two stores a second.
Milliseconds storeInterval()
{
    return std::min<Milliseconds>(recordersAtWork.load() * Milliseconds(500), Seconds(10));
}

} // namespace

Recorder::Recorder(const QString &path, RecordingKind kind, const Pipeline &pipeline)
{
    std::promise<void> opened;
    std::future<void> outcome = opened.get_future();
    m_thread = std::jthread([&, this, opened = std::move(opened)](const std::stop_token &stop) mutable {
        std::optional<RecordingWriter> writer;
        try {
            writer.emplace(path, kind, pipeline);
        } catch (const std::exception &) {
            opened.set_exception(std::current_exception());
            return;
        }
        opened.set_value();
        storeUntil(stop, *writer);
    });
    outcome.get();
}

Recorder::~Recorder()
{
    close();
}

void Recorder::add(const Update &update)
{
    const std::scoped_lock lock(m_mutex);
    if (m_waiting.empty() || m_waiting.back().parts == partsPerBatch) {
        m_waiting.emplace_back();
    }
    Batch &batch = m_waiting.back();
    append(batch.update, update);
    if (++batch.parts == partsPerBatch) {
        condense(batch.update);
    }
}

QString Recorder::close()
{
    if (m_thread.joinable()) {
        m_thread.request_stop();
        m_thread.join();
    }
    return m_waiting.empty() ? QString() : m_problem;
}

void Recorder::storeUntil(const std::stop_token &stop, RecordingWriter &writer)
{
    ++recordersAtWork;
    const auto leave = qScopeGuard([] { --recordersAtWork; });
    std::condition_variable_any stopped;
    bool isLastRound = false;
    while (!isLastRound) {
        std::unique_lock lock(m_mutex);
        stopped.wait_for(lock, stop, m_problem.isEmpty() ? storeInterval() : storeRetryInterval, [] { return false; });
        lock.unlock();

        isLastRound = stop.stop_requested();
        attempt([&] {
            storeWaiting(writer);
            if (isLastRound || writer.isPackingDue()) {
                writer.pack();
            }
        });
    }
}

void Recorder::storeWaiting(RecordingWriter &writer)
{
    std::unique_lock lock(m_mutex);
    for (auto left = m_waiting.size(); left > 0; --left) {
        Batch batch = std::move(m_waiting.front());
        m_waiting.pop_front();
        lock.unlock();
        try {
            writer.store(batch.update);
        } catch (const std::exception &) {
            lock.lock();
            m_waiting.push_front(std::move(batch));
            throw;
        }
        lock.lock();
    }
}

void Recorder::attempt(const std::function<void()> &work)
{
    QString problem;
    joinwatch::attempt(work, [&problem](const Error &error) { problem = error.message(); });
    if (std::exchange(m_problem, problem) != problem) {
        emit problemChanged(problem);
    }
}

} // namespace joinwatch
