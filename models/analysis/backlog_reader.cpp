#include "models/analysis/backlog_reader.h"

namespace joinwatch {

BacklogReader::BacklogReader(const Moment &moment, const Asked &asked, const Evidence &evidence, const Replay &replay)
    : m_moment(moment)
    , m_asked(asked)
    , m_seconds(evidence.seconds)
    , m_replay(replay)
    , m_last(asked.length() - 1)
{}

std::optional<std::pair<Time, double>> BacklogReader::lastMeasuredSpeed() const
{
    // Lost changes hold up the front for a moment, although the sync has time to spare.
    const auto isHeldByLosses = [this](int second) {
        const int earlier = std::max(0, second - static_cast<int>(judgingPeriod.count()));
        return m_replay.points[second].lostFor > 0 && FractionalSeconds(delayAt(earlier)) <= m_moment.lateAfter;
    };
    int last = m_last;
    while (last >= 0 && (isHeldByLosses(last) || speedAt(last).value_or(0) <= 0)) {
        --last;
    }
    if (last < 0) {
        return std::nullopt;
    }
    // Searches lag behind the writes, so the last readings of a backlog that is over take in time with nothing to do.
    const int minute = last < m_last ? 60 : 0;
    std::vector<double> speeds;
    for (int second = std::max(0, last - minute); second <= last; ++second) {
        if (const double speed = speedAt(second).value_or(0); speed > 0) {
            speeds.push_back(speed);
        }
    }
    std::ranges::sort(speeds);
    // A sync that was mended has ended it at its new speed.
    return std::pair(m_asked.timeOf(last), std::max(speeds[speeds.size() * 3 / 4], *speedAt(last)));
}

Backlog BacklogReader::present() const
{
    const BacklogPoint &point = m_replay.points.back();
    Backlog backlog{.queued = point.documents, .speed = speedAt(m_last), .since = m_moment.historyStart};
    for (const Side side : bothSides) {
        backlog.delay[side] = FractionalSeconds(std::max(point.delay[side], point.measuredDelay[side]));
    }
    const int began = startOfDelayAt(m_last);
    if (backlog.delay.max() > m_moment.lateAfter) {
        backlog.began =
            std::min(m_asked.timeOf(began), m_asked.range.to - std::chrono::floor<Seconds>(backlog.delay.max()));
    } else if (backlog.queued.sum() > 0) {
        backlog.began = m_asked.timeOf(began);
    }
    if (const FractionalSeconds ordinary = ordinaryDelayAt(m_last);
        ordinary > m_moment.lateAfter && recentDelay() <= ordinary) {
        backlog.awaitsStep = Seconds(m_seconds.back().usualPause + 1);
    }
    if (point.isKnown) {
        backlog.documents = backlog.queued.sum();
    }
    const int stoppedFrom = std::max(m_replay.lastProgress + 1, m_last + 1 - static_cast<int>(point.delay.max()));
    if (isStop(stoppedFrom, m_last + 1)) {
        backlog.stoppedSince = m_asked.timeOf(stoppedFrom);
    }
    backlog.lastStop = lastEndedStop(std::clamp(m_asked.secondOf(m_moment.counted.from), 0, began));
    backlog.inherited = std::min(m_seconds.back().waitingIn.primary, m_seconds.back().waitingIn.secondary) < 0;
    backlog.contradicted =
        m_moment.limits.enforced && m_replay.lastAheadOfModel >= std::max(0, std::min(began, m_last - 60));
    backlog.basis = basisOf(began);
    constexpr int modelsMargin = 30;
    for (int second = std::max(0, m_last - modelsMargin); second < m_last && backlog.basis == Basis::Modelled;
         ++second) {
        backlog.hasJustCleared =
            backlog.hasJustCleared || m_moment.statusOf(FractionalSeconds(delayAt(second))) == Status::Critical;
    }
    return backlog;
}

FractionalSeconds BacklogReader::recentDelay() const
{
    const int began = startOfQueueAt(m_last);
    float longest = 0;
    for (int second = std::max(began, m_last + 1 - static_cast<int>(judgingPeriod.count())); second <= m_last;
         ++second) {
        // The last arrivals of an earlier queue are still being reported when the next few changes wait.
        if (FractionalSeconds(delayAt(second)) <= Seconds(second + 1 - began) + m_moment.lateAfter) {
            longest = std::max(longest, delayAt(second));
        }
    }
    return FractionalSeconds(std::max(longest, delayAt(m_last)));
}

FractionalSeconds BacklogReader::longestWait(const BySide<FractionalSeconds> &wait) const
{
    FractionalSeconds longest = wait.max();
    for (const Side side : bothSides) {
        const double queued = m_replay.points.back().documents[side];
        double upToIt = queued;
        for (int second = m_last; second >= 0 && upToIt >= 1; --second) {
            if (const double asked = m_asked.documents[side].in(second); asked > 0) {
                longest =
                    std::max(longest, Seconds(m_asked.timeBetween(second, m_last)) + wait[side] * upToIt / queued);
                upToIt -= asked;
            }
        }
    }
    return longest;
}

double BacklogReader::lateWrites() const
{
    return meanWrites(std::max(0, m_last - 4), m_last + 1).value_or(0);
}

float BacklogReader::delayAt(int second) const
{
    return std::max(m_replay.points[second].delay.max(), m_replay.points[second].measuredDelay.max());
}

/// A delay up to this shows neither a stop nor a sync at full speed.
FractionalSeconds BacklogReader::ordinaryDelayAt(int second) const
{
    const FractionalSeconds step(1.5 * m_seconds[second].usualPause);
    return std::max(m_moment.lateAfter, step + m_moment.refreshInterval);
}

/// Of the queue that the delay tells of. The last arrivals of one are reported for a moment after it has gone.
int BacklogReader::startOfDelayAt(int second, int earliest) const
{
    const int began = startOfQueueAt(second, earliest);
    const int oldest = std::max(earliest, second + 1 - static_cast<int>(delayAt(second)));
    const bool isOfAnEarlierQueue = oldest < began && FractionalSeconds(delayAt(second)) > m_moment.lateAfter
                                    && m_replay.points[oldest].delay.max() > inFlight.count();
    return isOfAnEarlierQueue ? startOfQueueAt(oldest, earliest) : began;
}

int BacklogReader::startOfQueueAt(int second, int earliest) const
{
    const std::vector<BacklogPoint> &points = m_replay.points;
    // Some syncs always have a few seconds' work in hand, so a queue begins where the delay was last at its lowest.
    const auto late = static_cast<float>(m_moment.lateAfter.count());
    int calmFor = 0;
    for (int earlier = second; earlier >= earliest && points[second].delay.max() > inFlight.count(); --earlier) {
        const float delay = points[earlier].delay.max();
        if (delay > late ? calmFor >= judgingPeriod.count() : static_cast<float>(second - earlier) > late) {
            break;
        }
        if (delay > late || delay <= inFlight.count() || delay < points[second].delay.max() - 1) {
            second = earlier;
        }
        calmFor = delay > late ? 0 : calmFor + 1;
    }
    // A queue that grows slowly has been there for a while before anything waits that long.
    while (second > earliest && points[second - 1].documents.sum() < points[second].documents.sum()) {
        --second;
    }
    return std::max(earliest, second + 1 - static_cast<int>(points[second].delay.max()));
}

std::optional<double> BacklogReader::meanWrites(int from, int to) const
{
    double written = 0;
    int polls = 0;
    for (const Evidence::Second &second : std::span(m_seconds).first(to).subspan(from)) {
        written += second.isPolled ? second.written : 0;
        polls += second.isPolled ? 1 : 0;
    }
    return polls > 0 ? std::optional(written / polls) : std::nullopt;
}

/// From the end of one step to the end of another, so that each counts with its own pause.
std::optional<double> BacklogReader::meanOfWholeSteps(int from, int to) const
{
    int firstEnd = to;
    int lastEnd = from;
    for (int end = from + 1; end <= to && m_seconds[to - 1].usualPause > 1; ++end) {
        if (!m_seconds[end - 1].isSilent() && (end == to || m_seconds[end].isSilent())) {
            firstEnd = std::min(firstEnd, end);
            lastEnd = end;
        }
    }
    return firstEnd < lastEnd ? meanWrites(firstEnd, lastEnd) : meanWrites(from, to);
}

/// Where the stretch began that shows the pace of a late sync. If it writes in steps, its pauses are part of that.
int BacklogReader::startOfLateWork(int last) const
{
    const int longestPause = qRound((ordinaryDelayAt(last) - m_moment.refreshInterval).count());
    const int began = startOfDelayAt(last, std::max(0, last + 1 - 3 * longestPause));
    int from = last + 1;
    bool hasPaused = false;
    for (int second = last; second >= began; --second) {
        const bool isSteady = !hasPaused && last + 1 - from >= longestPause / 2;
        if (!m_seconds[second].isSilent()) {
            hasPaused = hasPaused || second + 1 < from;
            from = second;
        } else if (isSteady || from - second >= longestPause) {
            return from;
        }
    }
    return began;
}

/// A sync that outruns the load for some seconds, and still has work left, is at full speed before anything is late.
std::optional<double> BacklogReader::speedWhileAhead(int last, int fewest) const
{
    constexpr int most = 30;
    // The poll of the last second may be still to come.
    last -= last > 0 && !m_seconds[last].isPolled ? 1 : 0;
    int first = last + 1;
    while (first > std::max(0, last - most) && m_seconds[first - 1].isAhead
           && m_replay.points[first - 1].documents.sum() > inFlight.count() * m_seconds[first - 1].written) {
        --first;
    }
    // It set to work at some point of the first second.
    return last - first >= fewest ? meanWrites(first + 1, last + 1) : std::nullopt;
}

/// D's slope. The probe's front gives it in what was asked, which is more than is written if the sync merges or
/// skips.
std::optional<double> BacklogReader::speedAt(int last) const
{
    const Evidence::Second &now = m_seconds[last];
    if (FractionalSeconds(delayAt(last)) <= ordinaryDelayAt(last) || !(now.isCounted || now.showsAQueueAt(last))) {
        constexpr int fewestBeforeLate = 5;
        return speedWhileAhead(last, fewestBeforeLate);
    }
    int from = startOfLateWork(last);
    std::optional<double> written = meanOfWholeSteps(from, last + 1);
    // Work takes a while to reach a sync, and the seconds before it set to it say nothing of its speed.
    constexpr int fewestWhenLate = 2;
    if (const auto ahead = speedWhileAhead(last, fewestWhenLate);
        now.usualPause <= 1 && ahead > 1.15 * written.value_or(0)) {
        written = ahead;
    }
    // The front is known only from the probe's first reading on.
    while (from < last && m_seconds[from].doneBefore.max() == 0) {
        ++from;
    }
    if (last - from >= m_moment.limits.delayWarningSeconds / 2 && (!now.isCountBetter || !written)) {
        const double progress = doneAt(last) - doneAt(from);
        if (std::max(doubtAt(from), doubtAt(last)) < 0.3 * progress) {
            return progress / (last - from);
        }
    }
    return written;
}

double BacklogReader::doneAt(int second) const
{
    const BySide<int> &before = m_seconds[second].doneBefore;
    return m_asked.documents.primary[before.primary] + m_asked.documents.secondary[before.secondary];
}

/// How many documents lie between what the probe saw to have arrived and what it saw waiting.
double BacklogReader::doubtAt(int second) const
{
    const BySide<int> &waitingIn = m_seconds[second].waitingIn;
    return m_asked.documents.primary.between(0, std::min(waitingIn.primary, second) + 1)
           + m_asked.documents.secondary.between(0, std::min(waitingIn.secondary, second) + 1) - doneAt(second);
}

bool BacklogReader::isStop(int from, int to) const
{
    // Changes that were on their way when a silence began make search late a little before the silence is that long.
    const FractionalSeconds ordinary = ordinaryDelayAt(to - 1);
    const bool isLate = FractionalSeconds(delayAt(to - 1)) > ordinary;
    const FractionalSeconds headStart = std::min(m_moment.refreshInterval + inFlight, m_moment.lateAfter / 3);
    if (FractionalSeconds(to - from) <= ordinary - (isLate ? headStart : FractionalSeconds())) {
        return false;
    }
    const int recent = std::max(from, to - static_cast<int>(m_moment.limits.delayWarningSeconds));
    const auto seconds = std::span(m_seconds).first(to).subspan(recent);
    if (std::ranges::any_of(seconds, &Evidence::Second::isCounted)) {
        return std::ranges::count(seconds, 0, &Evidence::Second::written) == std::ssize(seconds);
    }
    // Where nothing counts the writes, a front that stands still may be inside one large second.
    const int front = std::max(0, to - static_cast<int>(m_replay.points[to - 1].delay.max()));
    return m_seconds[to - 1].showsAQueueAt(to - 1)
           && m_asked.documentsBetween(front, front + 1) <= m_moment.limits.triggeredTps + m_moment.limits.combinedTps;
}

std::optional<TimeRange> BacklogReader::lastEndedStop(int earliest) const
{
    const auto isSilent = [this](int second) {
        return m_seconds[second].isSilent() && m_replay.points[second].documents.sum() > 0;
    };
    // A sync that starts again may repeat old work before it makes any progress.
    int lastWrite = m_last;
    while (lastWrite > m_replay.lastProgress && m_seconds[lastWrite].written == 0) {
        --lastWrite;
    }
    for (int to = lastWrite, from = to; to > earliest; to = --from) {
        while (from > 0 && isSilent(from - 1)) {
            --from;
        }
        if (to > from && m_seconds[to - 1].isCounted && isStop(from, to)) {
            return TimeRange{m_asked.timeOf(from), m_asked.timeOf(to)};
        }
    }
    return std::nullopt;
}

Basis BacklogReader::basisOf(int began) const
{
    const Evidence::Second &now = m_seconds.back();
    if (!now.isProbed && !now.showsAQueueAt(m_last)) {
        const bool isCounted =
            m_last - began > 5 && m_seconds[began].isCounted && m_seconds[(began + m_last) / 2].isCounted;
        return isCounted ? Basis::Estimated : Basis::Modelled;
    }
    const double queued = m_replay.points.back().documents.sum();
    const bool isPinned = now.isProbed && (!now.showsAQueueAt(m_last) || doubtAt(m_last) <= 0.15 * queued);
    const bool isAllPolled = m_seconds[std::min(began, m_last)].isPolled && now.isCounted;
    return isAllPolled || (isPinned && (now.isCounted || now.showsAQueueAt(m_last) || queued < 1)) ? Basis::Measured
           : now.showsAQueueAt(m_last)                                                             ? Basis::Estimated
                                                                                                   : Basis::Modelled;
}

} // namespace joinwatch
