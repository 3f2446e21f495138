#include "app/watch/binlog_watch.h"

#include "app/watch/repeats.h"
#include "models/causes/counting_cause.h"
#include "models/causes/server_cause.h"

namespace joinwatch {
namespace {

/// The same error also reports a clash of server ids, which a new attempt cures.
constexpr int attemptsAtUnreadablePosition = 3;

} // namespace

BinlogWatch::BinlogWatch(Roster &roster, HealthBoard &health, Watch watch)
    : m_roster(roster)
    , m_server(roster.server())
    , m_health(health)
    , m_watch(std::move(watch))
{
    const PreciseTime began = m_server.now();
    const Landmark present = readPresent();
    m_end = endOfWatch(m_watch, m_server.now());
    const bool isLive = m_watch.liveFor != Seconds::zero() && m_end.value_or(Time::max()) > present.second;
    const bool resumes =
        std::ranges::any_of(roster.cohorts(), [](const Cohort &cohort) { return cohort.watch.resumeFrom.has_value(); });
    const ExecutedGtids executed = isLive || resumes ? m_server.foreground().read(readExecutedGtids) : ExecutedGtids();
    if (isLive) {
        Connection connection = m_server.open();
        if (roster.cohorts().front().watch.looksBack()) {
            m_server.openAhead();
        }
        m_stream = std::make_unique<BinlogStream>(std::move(connection), m_file, present.position.offset);
        startCounting(present, {GtidSet::parse(executed.all), began}, false);
    }
    for (Cohort &cohort : roster.cohorts()) {
        lookBackFrom(cohort, present, executed);
    }
}

BinlogWatch::Cohorts BinlogWatch::allCohorts() const
{
    Cohorts cohorts;
    std::ranges::transform(m_roster.cohorts(), std::back_inserter(cohorts), [](Cohort &cohort) { return &cohort; });
    return cohorts;
}

void BinlogWatch::publishToCounted(const Update &update) const
{
    for (const Cohort &cohort : m_roster.cohorts()) {
        cohort.subscribers.publish(update);
    }
}

Landmark BinlogWatch::readPresent()
{
    const BinlogStatus status = m_server.foreground().read(readBinlogStatus);
    m_file = status.file;
    // Seconds are never counted twice, so after the server's clock was set back the present is where counting stopped.
    const Watch &first = m_roster.cohorts().front().watch;
    const Time counted = (m_counter ? m_counter->checkpoint() : first.resumeFrom.value_or(Checkpoint())).time;
    return {status.position, std::max(secondOf(m_server.now()), counted)};
}

void BinlogWatch::startCounting(const Landmark &present, CountedTransactions before, bool followsHole)
{
    m_trail.emplace(std::move(before));
    m_identity = m_server.settings().identity;
    m_counter.emplace(m_server, *m_trail);
    for (Cohort &cohort : m_roster.cohorts()) {
        m_counter->add(cohort.subscribers, liveSpanFrom(present, followsHole));
    }
}

CountedSpan BinlogWatch::liveSpanFrom(const Landmark &start, bool followsHole) const
{
    return {.from = start.second + Seconds(followsHole ? 1 : 0),
            .start = start.position,
            .file = m_file,
            .to = m_end,
            .isLive = true,
            .countsFrom = start.second};
}

void BinlogWatch::lookBackFrom(Cohort &cohort, const Landmark &present, const ExecutedGtids &executed)
{
    const Time judged = std::min(present.second, m_watch.to.value_or(Time::max()));
    LookBackRequest request{.from = cohort.watch.neededFrom(present.second),
                            .leadInFrom = judged - Watch::historyForStatus - Watch::longestLeadIn,
                            .to = m_watch.to,
                            .byteBudget = m_watch.byteBudget,
                            .waitsForAnswers = m_watch.isOpenEnded(),
                            .isOff = !cohort.watch.looksBack()};
    const std::optional<Checkpoint> &checkpoint = cohort.watch.resumeFrom;
    if (!checkpoint) {
        cohort.history.read(request, {{.end = present}});
        return;
    }

    // What lies before a checkpoint is in a recording, which asks for whatever it lacks.
    request.leadInFrom.reset();
    request.isOff = false;
    const Landmark stopped{LogPosition::in(checkpoint->file, checkpoint->offset), checkpoint->time};
    const LogMap map(m_server, m_server.foreground());
    const bool isSameServer = checkpoint->serverIdentity == m_server.settings().identity;
    std::optional<CountedTransactions> counted = CountedTransactions::before(*checkpoint);
    if (m_server.now() + clockTolerance < stopped.second) {
        // The changes since bear times that have been counted already.
        cohort.subscribers.publish(
            {.coverage = {{oneSecond(stopped.second), Quality::Incomplete, {CountingCause::ClockSetBack}}}});
        cohort.history.read(request);
    } else if (isSameServer && map.holds(stopped.position, stopped.second)) {
        fill(cohort, {{.end = present, .from = stopped.second, .start = stopped.position}, {.end = stopped}});
    } else if (!isSameServer && counted) {
        UnreadRange hole = jumpToOtherLog({&cohort}, present, stopped.second, *counted, executed, false);
        hole.hasUnreadLogBefore = true;
        fill(cohort, {hole});
    } else {
        request.from = stopped.second + Seconds(1);
        cohort.history.read(request, {{.end = present}});
    }
}

void BinlogWatch::resume()
{
    const LogMap map(m_server, m_server.foreground());
    const LogPosition position = m_counter->read();
    const Time reached = m_counter->checkpoint().time;
    const bool isSameServer = m_server.settings().identity == m_identity;
    const bool isHeld = isSameServer && map.holds(position, reached);
    if (isHeld && BinlogStream::canStartAt(position) && m_unreadableAttempts < attemptsAtUnreadablePosition) {
        m_stream = std::make_unique<BinlogStream>(m_server.open(), map.nameOf(position.file), position.offset);
        return;
    }

    const ExecutedGtids executedBefore = m_server.foreground().read(readExecutedGtids);
    const Landmark present = readPresent();
    auto stream = std::make_unique<BinlogStream>(m_server.open(), m_file, present.position.offset);
    m_counter->close();
    const bool isPurged = isSameServer && !map.has(position.file) && position.file < map.newest();
    CountedTransactions counted = m_trail->before(position);
    const std::optional<UnreadRange> hole =
        isHeld || isPurged ? jumpWithinLog(map, present, reached)
                           : jumpToOtherLog(allCohorts(), present, reached, counted, executedBefore, isSameServer);
    counted.add(GtidSet::parse(executedBefore.all));
    startCounting(present, std::move(counted), hole.has_value());
    if (hole) {
        for (Cohort &cohort : m_roster.cohorts()) {
            fill(cohort, {*hole});
        }
    }
    m_unreadableAttempts = 0;
    m_stream = std::move(stream);
}

/// The place reached is purged or unreadable, so counting goes on with the next file that there is.
/// Returns what is then left for the history.
std::optional<UnreadRange> BinlogWatch::jumpWithinLog(const LogMap &map, const Landmark &present, Time lost)
{
    quint32 next = m_counter->read().file + 1;
    const Cause cause =
        map.has(next - 1) ? Cause(ServerCause::LogUnreadable, {m_unreadable}) : Cause(ServerCause::LogPurged);
    while (next < map.newest() && !map.has(next)) {
        ++next;
    }
    const bool hasLaterFile = map.has(next);
    const Time found = hasLaterFile ? std::clamp(map.creationTimeOf(next), lost, present.second) : present.second;

    publishToCounted(
        {.coverage = {{{lost, found}, Quality::Gap, cause}, {oneSecond(found), Quality::Incomplete, cause}},
         .events = {{present.second, EventKind::Connection, cause}}});
    if (!hasLaterFile) {
        return std::nullopt;
    }
    return UnreadRange{.end = present, .from = found, .start = LogMap::startOf(next)};
}

/// After a failover or a reset, the live count goes on from the present at once, and the history searches back from
/// there for the last transaction that was counted.
UnreadRange BinlogWatch::jumpToOtherLog(const Cohorts &cohorts, const Landmark &present, Time lost,
                                        CountedTransactions &counted, const ExecutedGtids &executed, bool isReset)
{
    Update update{
        .events = {
            {present.second, EventKind::Connection, {isReset ? ServerCause::LogPurged : ServerCause::Failover}}}};
    if (isReset || !counted.ids().sharesOriginWith(GtidSet::parse(executed.all))) {
        counted.forgetIds();
    }
    const bool hasAllUnlogged = !counted.ids().isEmpty() && counted.ids().contains(GtidSet::parse(executed.replicated));
    if (isReset) {
        update.coverage.push_back({oneSecond(lost), Quality::Incomplete, {ServerCause::LogPurged}});
    } else if (!m_server.settings().logsReplicatedChanges && !hasAllUnlogged) {
        update.coverage.push_back(
            {{lost, present.second + Seconds(1)}, Quality::Incomplete, {ServerCause::ReplicatedChangesNotLogged}});
    }
    for (Cohort *cohort : cohorts) {
        cohort->subscribers.publish(update);
        cohort->history.forgetLog();
    }

    m_countedElsewhere = std::make_shared<CountedTransactions>(counted);
    return {.end = present, .from = lost, .countedBefore = m_countedElsewhere};
}

/// Has the history read the first of these, which is a hole.
void BinlogWatch::fill(Cohort &cohort, const UnreadLog &unread)
{
    cohort.history.read({.from = *unread.front().from,
                         .to = m_end,
                         .byteBudget = m_watch.byteBudget,
                         .waitsForAnswers = m_watch.isOpenEnded(),
                         .fillsHolesOnly = true},
                        unread);
}

void BinlogWatch::run(const std::atomic<bool> &finishNow)
{
    if (!m_counter) {
        return;
    }
    const Server::OpenStream openStream(m_server);
    try {
        do {
            startDueLookBacks();
            if (!m_stream) {
                resume();
            }
        } while (follow(finishNow));
    } catch (const MysqlError &error) {
        if (isUnreadablePosition(error)) {
            const LogPosition read = m_counter->read();
            m_unreadableAttempts = std::exchange(m_unreadableAt, read) == read ? m_unreadableAttempts + 1 : 1;
            m_unreadable = error.message();
        }
        throw;
    }
}

bool BinlogWatch::isTimeToRegroup()
{
    m_roster.dropClosedCohorts(std::bind_front(&LogCounter::counts, &*m_counter));
    const bool hasAnyToAdmit = m_roster.hasAnyToAdmit();
    if (!hasAnyToAdmit) {
        m_admissionAt.reset();
    } else if (!m_admissionAt) {
        m_admissionAt = m_server.foreground().read(readBinlogStatus).position;
    }
    const LogPosition read = m_counter->read();
    const bool isDue = hasAnyToAdmit ? read >= m_admissionAt : m_counter->hasClosedToDrop();
    return isDue && BinlogStream::canStartAt(read) && !m_counter->hasEnded();
}

/// The readers are ahead of the counters, so a change of pipelines means reading again from where those are.
void BinlogWatch::regroup()
{
    const Landmark reached{m_counter->read(), m_counter->checkpoint().time};
    for (Cohort *cohort : m_admissionAt ? m_roster.admit() : Cohorts()) {
        m_counter->add(cohort->subscribers, liveSpanFrom(reached, false));
        m_lookBacksDue.emplace_back(cohort, reached);
    }
    m_counter->dropClosed();
}

/// Apart from regroup(), so that a connection that is lost meanwhile costs no newcomer its history.
void BinlogWatch::startDueLookBacks()
{
    for (; !m_lookBacksDue.empty(); m_lookBacksDue.pop_back()) {
        const auto &[cohort, start] = m_lookBacksDue.back();
        lookBackFrom(*cohort, start, m_server.foreground().read(readExecutedGtids));
    }
}

bool BinlogWatch::follow(const std::atomic<bool> &finishNow)
{
    m_admissionAt.reset();
    m_trail->rewindTo(m_counter->read());
    TransactionStarts starts;
    Repeats repeats(m_countedElsewhere);
    Time clockChecked;
    const auto onEvent = [&](const LogEvent &event) {
        std::optional<TransactionStart> transaction = starts.find(event);
        if (!transaction) {
            return;
        }
        // The first change after a step of the clock comes before the next mark, and must not pass for mistimed.
        const Time now = secondOf(m_server.now());
        if (transaction->time > now + Seconds(1) && std::exchange(clockChecked, now) != now) [[unlikely]] {
            m_server.foreground().use([this](Connection &connection) { m_server.synchroniseClock(connection); });
        }
        repeats.note(*transaction);
        m_trail->note(std::move(*transaction));
    };

    bool isFinishing = false;
    bool regroups = false;
    const auto onTurn = [&] {
        m_roster.gather();
        m_health.tick();
        m_counter->forEach([this](const WatchedPipeline &pipeline, FanoutCounter &counter) {
            m_health.setReaderProblem(pipeline, counter.problem());
            counter.setBlindSpot(m_health.logProblem(pipeline));
        });
        if (finishNow && !std::exchange(isFinishing, true)) {
            const Landmark present = readPresent();
            m_counter->endAt(present.position, present.second);
        }
        regroups = !isFinishing && isTimeToRegroup();
        return !regroups;
    };

    m_counter->startReading();
    m_counter->follow(std::move(m_stream), {.onTurn = onTurn,
                                            .seeksUnloggedWrites = true,
                                            .onEvent = onEvent,
                                            .onBatches = std::bind_front(&Repeats::mark, &repeats)});
    if (regroups) {
        regroup();
    }
    return regroups;
}

void BinlogWatch::abandon(const Cause &cause)
{
    if (!m_counter) {
        return;
    }
    m_counter->close();
    const Time covered = m_counter->covered().to;
    const Time end = std::min(m_end.value_or(Time::max()), std::chrono::ceil<Seconds>(m_server.now()));
    publishToCounted({.coverage = {{{covered, std::max(end, covered)}, Quality::Gap, cause}}});
}

} // namespace joinwatch
