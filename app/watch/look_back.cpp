#include "app/watch/look_back.h"

#include "app/watch/repeats.h"
#include "app/worker_failure.h"
#include "models/causes/server_cause.h"

#include <QScopeGuard>

namespace joinwatch {
namespace {

constexpr Milliseconds progressEvery{250};
constexpr int attemptsWithoutProgress = 5;
constexpr Seconds pauseBetweenAttempts{2};
/// A lead-in can turn a green status red, so the status waits for one that comes quickly.
constexpr Seconds longestWaitForLeadIn{5};

bool mayPass(const Error &error)
{
    const auto *mysqlError = dynamic_cast<const MysqlError *>(&error);
    return mysqlError && (mysqlError->isConnectionLost() || mysqlError->isTooManyConnections());
}

} // namespace

LookBack::LookBack(Subscribers &subscribers, UnreadLog &unread, const LookBackRequest &request,
                   std::function<Cause()> interruption, std::function<bool()> isAwaited)
    : m_subscribers(subscribers)
    , m_server(subscribers.server())
    , m_unread(unread)
    , m_request(request)
    , m_interruption(std::move(interruption))
    , m_isAwaited(std::move(isAwaited))
    , m_judged(std::min(secondOf(m_server.now()), request.to.value_or(Time::max())))
    , m_hourStart(std::max(request.from, m_judged - Watch::historyForStatus - clockTolerance))
    , m_counter(subscribers, {request.byteBudget, request.waitsForAnswers}, [this] { return onTurn(); })
{}

LookBack::Outcome LookBack::run()
{
    Cause failure;
    bool mayDoBetterLater = false;
    attempt([this] { readAll(); },
            [&](const Error &error) {
                failure = {ServerCause::LookBackFailed, {error.message()}};
                mayDoBetterLater = mayPass(error) && goesOn();
            });
    m_counter.abandon();
    if (const Cause stop = goesOn() ? failure : m_interruption(); !stop.isEmpty()) {
        declareUnread(stop);
    }
    m_progress.bytesRead = m_progress.bytesTotal = m_bytesRead;
    m_progress.hasOlderLog = !m_unread.empty();
    return {m_progress, mayDoBetterLater};
}

Time LookBack::earliestWanted(const UnreadRange &range) const
{
    return range.from.value_or(m_request.leadInFrom.value_or(m_request.from));
}

bool LookBack::wants(const UnreadRange &range) const
{
    if (range.from) {
        return range.end.second >= m_request.from;
    }
    return !m_request.fillsHolesOnly && range.end.second >= earliestWanted(range)
           && (isNeeded(range) || m_leadInBytesRead < m_request.leadInBytes);
}

qint64 LookBack::allowanceFor(const UnreadRange &range) const
{
    const qint64 left = m_request.byteBudget - m_bytesRead;
    const qint64 mostLeadInBytes = m_request.leadInBytes * 11 / 10; // A file of the usual 1 GiB then fits.
    return isNeeded(range) ? left : std::min(left, mostLeadInBytes - m_leadInBytesRead);
}

void LookBack::readAll()
{
    const auto isWanted = [this](const UnreadRange &range) {
        return wants(range);
    };
    if (!goesOn() || std::ranges::none_of(m_unread, isWanted)) {
        return;
    }
    m_server.background().dropIfDead();
    persist([this] {
        m_map.emplace(m_server, m_server.background());
        // A first look-back follows on the heels of the live stream. Before a later one the log may have been reset.
        const Landmark &newest = m_unread.front().end;
        const bool mayBeReset = m_request.isFurther && newest.position.file >= m_map->oldest();
        if (mayBeReset && !m_map->holds(newest.position, newest.second)) {
            declareUnread(Cause(ServerCause::LogIsGone));
            m_unread.clear();
        }
    });
    m_planner.emplace(m_server, *m_map, [this] { return onTurn(); });

    for (Step step = Step::Continues; step == Step::Continues && goesOn();) {
        const auto range = std::ranges::find_if(m_unread, isWanted);
        if (range == m_unread.end()) {
            break;
        }
        if (!isNeeded(*range)) {
            m_verdictDue = std::min(m_verdictDue, SteadyClock::now() + longestWaitForLeadIn);
        }
        persist([&] { m_counter.continuesAt(range->end.position) ? m_counter.traceIfDue() : m_counter.finish(); });
        step = readNextOf(range - m_unread.begin());
    }
    // Keys that cannot be counted yet are doubt, which the status knows how to judge.
    m_verdictDue = std::min(m_verdictDue, SteadyClock::now() + longestWaitForLeadIn);
    m_hasReadAll = true;
    persist([this] { m_counter.finish(); });
}

/// Files that lie wholly after the time asked for are not counted.
void LookBack::skipPastWindow(UnreadRange &range)
{
    if (!m_request.to || range.end.second < *m_request.to || m_bytesRead > 0) {
        return;
    }
    const quint32 file = m_map->fileHolding(*m_request.to);
    if (file < range.end.position.file && m_map->has(file + 1)) {
        range.end = {LogMap::startOf(file + 1), m_map->creationTimeOf(file + 1)};
    }
}

LookBack::Step LookBack::readNextOf(size_t index)
{
    UnreadRange &range = m_unread[index];
    persist([&] { skipPastWindow(range); });
    const auto lastBefore = [this](LogPosition position) {
        return position.offset == firstEventOffset ? m_map->endOf(position.file - 1) : position;
    };
    const LogPosition until = lastBefore(range.end.position);
    if (range.start && (*range.start == range.end.position || *range.start == until)) {
        publishCoverage({*range.from, range.end.second + Seconds(1)}, Quality::Measured, {});
        m_unread.erase(m_unread.begin() + static_cast<ptrdiff_t>(index));
        return Step::Continues;
    }
    if (!m_map->has(until.file)) {
        passMissingFile(index, until.file);
        return Step::Continues;
    }

    const LogPosition below = std::min(until, m_searchedFrom);
    const bool mustGain = m_request.isFurther && m_bytesRead == 0;
    const qint64 allowance = std::max(allowanceFor(range), mustGain ? static_cast<qint64>(below.offset) : 0);
    std::optional<LogPosition> from;
    persist([&] { from = m_planner->startBefore(below, range.start.value_or(LogPosition()), allowance); });
    if (!from) {
        if (isNeeded(range) && goesOn()) {
            m_progress.limitedByBudget = true;
            declareUnread({ServerCause::OverBudget, {QString::number(m_request.byteBudget)}});
        }
        return Step::Stops;
    }
    m_bytesPlanned = m_bytesRead + m_map->bytesBetween(*from, until);
    readStretch(index, *from, until);
    return Step::Continues;
}

void LookBack::passMissingFile(size_t index, quint32 file)
{
    UnreadRange &range = m_unread[index];
    quint32 earlier = file;
    while (earlier >= std::max(m_map->oldest(), 1U) && !m_map->has(earlier)) {
        --earlier;
    }
    const bool isPurged = file < m_map->oldest();
    const Cause cause =
        isPurged ? Cause(ServerCause::LogPurged) : Cause(ServerCause::LogFileRemoved, {m_map->nameOf(file)});
    if (isNeeded(range)) {
        m_progress.note = isPurged && !range.from ? Cause(ServerCause::StartsAtOldestLog) : cause;
    }
    const bool goesOnBefore = m_map->has(earlier) && isNeeded(range) && (!range.start || range.start->file <= earlier);
    if (!goesOnBefore) {
        declareLost({range.from.value_or(m_hourStart), range.end.second + Seconds(1)}, cause);
        m_unread.erase(m_unread.begin() + static_cast<ptrdiff_t>(index));
        return;
    }
    Time last;
    persist([&] {
        m_counter.finish();
        last = std::min(m_map->lastTimeOf(earlier), range.end.second);
    });
    declareLost({std::min(last + Seconds(1), range.end.second), range.end.second + Seconds(1)}, cause);
    range.end = {m_map->endOf(earlier), last};
}

std::unique_ptr<Stretch> LookBack::openStretch(LogPosition from, LogPosition until)
{
    const auto meter = [this](qint64 bytes, Time reached) {
        m_bytesRead += bytes;
        m_leadInBytesRead += reached < m_judged - Watch::historyForStatus ? bytes : 0;
        return goesOn();
    };
    return std::make_unique<Stretch>(m_server, m_planner->compression(), m_map->nameOf(from.file), from, until, meter);
}

void LookBack::readStretch(size_t index, LogPosition from, LogPosition until)
{
    UnreadRange &range = m_unread[index];
    // A hole has no use for a time: it ends at a place, or at what was counted before.
    const Stretch::Unwanted unwanted{.before = range.from ? Time() : earliestWanted(range),
                                     .counted = range.start ? nullptr : range.countedBefore.get(),
                                     .searchedFrom = m_searchedFrom};
    std::unique_ptr<Stretch> stretch;
    std::optional<Stretch::Start> start;
    persist([&] {
        stretch.reset();
        stretch = openStretch(from, until);
        start = from == range.start ? Stretch::Start{{from, *range.from}} : stretch->findStart(unwanted);
    });
    m_searchedFrom = start ? LogPosition::never() : from;
    if (!start) {
        return;
    }

    const Landmark &found = start->landmark;
    const Time second = std::min(std::max(found.second, range.from.value_or(Time())), range.end.second);
    const bool startsLog = found.position == LogMap::startOf(m_map->oldest());
    const bool isLast = range.from ? found.position == range.start || start->isAfterCounted
                                         || (unwanted.counted && startsLog && found.second < *range.from)
                                   : startsLog && found.position.file == 1;
    // A second is covered once all of it has been read.
    const Time coveredFrom = isLast ? range.from.value_or(std::min(second, range.declaredFrom)) : second + Seconds(1);
    const CountedSpan span{.from = coveredFrom,
                           .start = start->holdsNothing ? until : found.position,
                           .file = m_map->nameOf(from.file),
                           .to = m_request.to,
                           .until = until,
                           .untilSecond = range.end.second,
                           .countsFrom = std::max(std::min(second, coveredFrom), unwanted.before)};
    if (start->isByTime) {
        publishCoverage(oneSecond(*range.from), Quality::Estimated, {ServerCause::FailoverPlacedByTime});
    }
    persist([&] { m_counter.begin(span, {found.position, second}, range.end); });

    UnreadRange rest{.end = std::exchange(range.end, {found.position, second}), .countedBefore = range.countedBefore};
    estimateTotal(range);
    const auto place = m_unread.begin() + static_cast<ptrdiff_t>(index);
    const bool goesOnBefore = !isLast || range.hasUnreadLogBefore;
    if (isLast) {
        range = {.end = range.end};
    }
    const auto placeOfRest = goesOnBefore ? place : m_unread.erase(place);
    auto keepRest = qScopeGuard([&] {
        rest.from = std::min(m_counter.reached().second, rest.end.second);
        rest.start = m_counter.reached().position;
        m_unread.insert(placeOfRest, rest);
    });
    if (count(std::move(stretch), until, rest.countedBefore)) {
        keepRest.dismiss();
    }
}

bool LookBack::count(std::unique_ptr<Stretch> stretch, LogPosition until,
                     const std::shared_ptr<const CountedTransactions> &countedBefore)
{
    bool isWhole = false;
    persist([&] {
        if (!stretch) {
            stretch = openStretch(m_counter.reached().position, until);
        }
        TransactionStarts starts;
        Repeats repeats(countedBefore);
        LogCounter::Following following;
        if (countedBefore) {
            following.onEvent = [&](const LogEvent &event) {
                if (const std::optional<TransactionStart> transaction = starts.find(event)) {
                    repeats.note(*transaction);
                }
            };
            following.onBatches = std::bind_front(&Repeats::mark, &repeats);
        }
        isWhole = m_counter.read(std::move(stretch), following);
    });
    return isWhole;
}

void LookBack::persist(const std::function<void()> &work)
{
    for (int failures = 0;;) {
        const qint64 bytesBefore = m_bytesRead;
        try {
            work();
            return;
        } catch (const MysqlError &error) {
            failures = m_bytesRead == bytesBefore ? failures + 1 : 0;
            if (!mayPass(error) || failures == attemptsWithoutProgress) {
                throw;
            }
            for (Milliseconds paused{}; paused < pauseBetweenAttempts; paused += progressEvery) {
                if (!onTurn() || !m_server.sleep(progressEvery)) {
                    throw;
                }
            }
        }
    }
}

/// For time that no later request can read. Its last second is known in part.
void LookBack::declareLost(TimeRange range, const Cause &cause)
{
    if (!range.isEmpty()) {
        publishCoverage(range, Quality::Gap, cause);
        publishCoverage(oneSecond(range.to - Seconds(1)), Quality::Incomplete, cause);
    }
}

void LookBack::declareUnread(const Cause &cause)
{
    for (UnreadRange &range : m_unread) {
        if (wants(range) && isNeeded(range)) {
            m_progress.note = cause;
            range.declaredFrom = std::min(range.declaredFrom, m_request.from);
            publishCoverage({range.from.value_or(m_request.from), range.end.second + Seconds(1)}, Quality::Gap, cause);
        }
    }
}

void LookBack::publishCoverage(TimeRange range, Quality quality, const Cause &cause)
{
    const TimeRange wanted = overlap(range, {m_request.from, m_request.to.value_or(Time::max())});
    if (!wanted.isEmpty()) {
        m_subscribers.publish({.coverage = {{wanted, quality, cause}}});
    }
}

/// Takes the rest of the time to be as busy as that read so far.
void LookBack::estimateTotal(const UnreadRange &range)
{
    const Seconds read = m_judged - range.end.second;
    const Seconds left = range.end.second - range.from.value_or(m_request.from);
    if (read <= Seconds::zero() || left <= Seconds::zero()) {
        return;
    }
    const qint64 available = m_map->bytesBetween(range.start.value_or(LogPosition()), range.end.position);
    const qint64 likely = m_bytesPlanned / read.count() * left.count();
    m_progress.bytesTotal = std::min(m_bytesPlanned + std::min(available, likely), m_request.byteBudget);
}

bool LookBack::onTurn()
{
    const auto now = SteadyClock::now();
    if (now >= m_lastProgress + progressEvery && m_progress.running) {
        m_lastProgress = now;
        m_progress.running = now < m_verdictDue;
        m_progress.bytesRead = m_bytesRead;
        m_progress.bytesTotal = std::max({m_progress.bytesTotal, m_bytesPlanned, m_progress.bytesRead});
        m_subscribers.publish({.lookBack = m_progress});
    }
    const bool onlyWaits = m_hasReadAll && m_request.waitsForAnswers && !m_progress.running;
    return goesOn() && !(onlyWaits && m_isAwaited());
}

} // namespace joinwatch
