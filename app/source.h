#pragma once

#include "models/timeline/update.h"

#include <QObject>

#include <atomic>

namespace joinwatch {

/// The MySQL server's clock, which times every sample. The MySQL source sets it; any thread reads it.
class ServerClock
{
public:
    PreciseTime now() const { return localNow() + offset(); }
    Milliseconds offset() const { return m_offset.load(); }
    void setOffset(Milliseconds offset) { m_offset.store(offset); }

private:
    std::atomic<Milliseconds> m_offset{};
};

/// What to read.
struct Watch
{
    static constexpr qint64 defaultByteBudget = 8'000'000'000; ///< An hour at the source limit.
    /// The status rests on this much history whatever range is shown, and on a lead-in before it where that is cheap.
    static constexpr std::chrono::hours historyForStatus{1};
    static constexpr std::chrono::hours longestLeadIn{24};

    bool isOpenEnded() const { return !liveFor && !to; }
    bool looksBack() const { return from || lookBack > Seconds::zero(); }
    /// Where the range to be shown begins, for a watch that starts now.
    Time shownFrom(Time now) const { return from.value_or(std::min(now, to.value_or(now)) - lookBack); }
    /// The same, or earlier as the status needs.
    Time neededFrom(Time now) const
    {
        return looksBack() ? std::min(shownFrom(now), std::min(now, to.value_or(now)) - historyForStatus) : now;
    }

    Seconds lookBack{3600};               ///< Zero: no history is read at all.
    std::optional<Time> from;             ///< Replaces `lookBack`.
    std::optional<Time> to;               ///< Changes from then on are not counted.
    std::optional<Seconds> liveFor;       ///< Unset: until finish(). Zero: history only.
    std::optional<Checkpoint> resumeFrom; ///< History starts here instead, where the server still has it.
    qint64 byteBudget = defaultByteBudget;
    Seconds longestWaitForCensus{15}; ///< At the end, for one that will finish within that time.
    QStringList binlogFiles;          ///< Read whole, in place of the stream.
};

/// Something that reports Updates. No call blocks, and destruction stops it within a second.
class Source : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    virtual void start() = 0;
    /// Ends the watch now: reports what is still owed, then emits finished().
    virtual void finish() = 0;

signals:
    void updated(const joinwatch::Update &update);
    void finished();
};

} // namespace joinwatch
