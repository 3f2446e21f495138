#include "app/verify/sync_progress.h"

#include <set>

namespace joinwatch::verify {
namespace {

constexpr size_t mostSamplesPerRole = 8192;
constexpr size_t recentRows = 1 << 18;
/// One prompt change proves little.
constexpr size_t arrivalsInARow = 3;

Milliseconds ofSeconds(double seconds)
{
    return std::chrono::round<Milliseconds>(FractionalSeconds(seconds));
}

/// A few in a row at both ends, and at each doubling of the distance from either.
std::set<size_t> placesToAsk(size_t count)
{
    std::set<size_t> places;
    const auto addRun = [&](size_t first) {
        for (size_t place = first; place < std::min(first + arrivalsInARow, count); ++place) {
            places.insert(place);
        }
    };
    addRun(0);
    for (size_t distance = arrivalsInARow; distance < count; distance *= 2) {
        addRun(distance);
        addRun(count - distance);
    }
    return places;
}

} // namespace

SyncProgress::SyncProgress(size_t roles, const Limits &limits)
    : m_warning(ofSeconds(limits.delayWarningSeconds))
    , m_critical(ofSeconds(limits.delayCriticalSeconds))
    , m_recent(recentRows)
    , m_lines(roles)
{}

void SyncProgress::noteChange(int role, const QStringList &key, LogMoment moment)
{
    const size_t hash = qHashMulti(0, role, key);
    Recent &recent = m_recent[hash % m_recent.size()];
    if (recent.last != moment.position || recent.hash != hash) {
        recent = {moment.position, recent.last == moment.position ? recent.previous : recent.last, hash, moment.row};
    }
}

void SyncProgress::add(const RowChange &sample, LogMoment moment)
{
    std::deque<Sample> &samples = m_lines[sample.role].samples;
    const size_t hash = qHashMulti(0, sample.role, sample.key);
    const Recent &recent = m_recent[hash % m_recent.size()];
    moment.row = recent.last == moment.position && recent.hash == hash ? recent.row : 0;
    samples.push_back({sample, moment, recent.last == moment.position ? recent.previous : LogPosition::never()});
    if (samples.size() > mostSamplesPerRole) {
        samples.pop_front();
    }
}

void SyncProgress::look(const Look &arrivalsOf, PreciseTime now)
{
    std::vector<Sample *> asked;
    std::vector<RowChange> changes;
    for (Line &line : m_lines) {
        std::vector<Sample *> open;
        for (Sample &sample : line.samples) {
            if (sample.arrival != Arrival::Arrived) {
                open.push_back(&sample);
            }
        }
        for (const size_t place : placesToAsk(open.size())) {
            asked.push_back(open[place]);
            changes.push_back(open[place]->change);
        }
    }
    const std::vector<Arrival> arrivals = changes.empty() ? std::vector<Arrival>() : arrivalsOf(changes);
    for (size_t index = 0; index < asked.size(); ++index) {
        asked[index]->arrival = arrivals[index];
        if (arrivals[index] == Arrival::Waiting) {
            asked[index]->seenWaiting = asked[index]->seenWaiting.value_or(now);
            m_hasSeenWaiting = true;
        }
    }
    for (Line &line : m_lines) {
        std::erase_if(line.samples, [](const Sample &sample) { return sample.arrival == Arrival::Unclear; });
        advance(line, now);
    }
}

/// The front is the end of the last run of arrivals that is long enough, or that ends the line and outweighs what
/// waits. A flag that was set and cleared seems to have arrived though the sync is dead. So a change that was never
/// seen to wait counts only if its row had no other that may be waiting still.
void SyncProgress::advance(Line &line, PreciseTime now)
{
    LogPosition front = line.front.value_or(LogMoment()).position;
    size_t passed = 0;
    size_t run = 0;
    size_t waiting = 0;
    for (size_t place = 0; place < line.samples.size(); ++place) {
        const Sample &sample = line.samples[place];
        if (sample.arrival == Arrival::Waiting) {
            ++waiting;
            run = 0;
        } else if (sample.arrival == Arrival::Arrived && (sample.seenWaiting || sample.previous <= front)) {
            ++run;
            if (run >= arrivalsInARow || (run >= waiting && place + 1 == line.samples.size())) {
                passed = place + 1;
                front = sample.moment.position;
            }
        }
    }
    if (passed == 0) {
        return;
    }
    // The front has moved, and so long did the first change that it has passed take.
    if (const Sample &first = line.samples.front(); first.seenWaiting && first.arrival == Arrival::Arrived) {
        noteArrival(first.moment.time, now);
    }
    line.front = line.samples[passed - 1].moment;
    line.samples.erase(line.samples.begin(), line.samples.begin() + static_cast<qsizetype>(passed));
}

const SyncProgress::Sample *SyncProgress::Line::oldestWaiting() const
{
    const auto waiting = std::ranges::find(samples, Arrival::Waiting, &Sample::arrival);
    return waiting == samples.end() ? nullptr : &*waiting;
}

void SyncProgress::noteArrival(PreciseTime changed, PreciseTime now)
{
    Milliseconds &worst = m_delays[secondOf(now)];
    worst = std::max(worst, now - changed);
}

Milliseconds SyncProgress::worstDelay(PreciseTime now) const
{
    Milliseconds worst{};
    for (auto delay = m_delays.lower_bound(secondOf(now - m_critical)); delay != m_delays.end(); ++delay) {
        worst = std::max(worst, delay->second);
    }
    return worst;
}

bool SyncProgress::isClearlyOlder(Milliseconds age, Milliseconds delay) const
{
    return age > delay + std::min(delay, m_critical);
}

bool SyncProgress::isOverdue(PreciseTime changed, PreciseTime now) const
{
    return now - changed > m_critical && isClearlyOlder(now - changed, worstDelay(now));
}

bool SyncProgress::hasPassed(int role, LogMoment change, PreciseTime now) const
{
    const Line &line = m_lines[role];
    const Sample *waiting = line.oldestWaiting();
    // The front's own change is not passed: it was seen in a few documents, and the others may be yet to come.
    if (line.front && change < *line.front) {
        const Milliseconds lag = waiting ? now - waiting->moment.time : Milliseconds();
        return isClearlyOlder(now - change.time, std::max(lag, worstDelay(now)));
    }

    // No later change of this table speaks for the sync. The head of a queue that moves does not wait for long.
    const bool hasWatched = !waiting || now - waiting->seenWaiting.value_or(now) >= m_warning;
    const bool passedInAnotherTable =
        std::ranges::any_of(m_lines, [change](const Line &other) { return other.front && change < *other.front; });
    return passedInAnotherTable && hasWatched && isOverdue(change.time, now);
}

/// A sync with a queue of its own may hold changes that the server has purged, but then it owes the logged ones too.
bool SyncProgress::owesNothingBefore(PreciseTime logStart, PreciseTime now) const
{
    const bool isBeforeAllHistory = logStart == PreciseTime();
    return isOverdue(logStart, now) && (isBeforeAllHistory || !m_hasSeenWaiting);
}

} // namespace joinwatch::verify
