#include "app/watch/log_counter.h"

#include "app/fanout/last_writes.h"

namespace joinwatch {
namespace {

constexpr Milliseconds longestTurn{50};
/// The mark that closes a second is taken just after it.
constexpr Milliseconds markDelay{20};
constexpr int marksPerInspection = 10;

} // namespace

LogCounter::LogCounter(Subscribers &subscribers, Session &session, const CountedSpan &span)
    : m_server(subscribers.server())
    , m_session(session)
{
    add(subscribers, span);
    dropClosed();
}

LogCounter::LogCounter(Server &server, TransactionTrail &trail)
    : m_server(server)
    , m_session(server.foreground())
    , m_trail(&trail)
{}

void LogCounter::add(Subscribers &subscribers, const CountedSpan &span)
{
    for (WatchedPipeline &pipeline : subscribers) {
        m_parts.push_back({&pipeline, makeCounter(pipeline, m_session, m_answers, span)});
        if (span.isLive) {
            // Stored before any history is, so that a restart never reads that history again.
            publish(m_parts.back(), {.checkpoint = checkpoint()});
        }
    }
}

bool LogCounter::hasClosedToDrop() const
{
    return m_parts.size() > 1 && std::ranges::any_of(m_parts, &Part::isClosed);
}

void LogCounter::dropClosed()
{
    m_readers.clear();
    while (hasClosedToDrop()) {
        m_parts.erase(std::ranges::find_if(m_parts, &Part::isClosed));
    }
}

bool LogCounter::counts(const WatchedPipeline &pipeline) const
{
    return std::ranges::find(m_parts, &pipeline, &Part::pipeline) != m_parts.end();
}

void LogCounter::forEach(const std::function<void(WatchedPipeline &, FanoutCounter &)> &visit)
{
    for (const Part &part : m_parts) {
        visit(*part.pipeline, *part.counter);
    }
}

bool LogCounter::holdsForAll(bool (FanoutCounter::*test)() const) const
{
    return std::ranges::all_of(m_parts, test, &Part::counter);
}

bool LogCounter::hasLookUpsDue() const
{
    return std::ranges::any_of(m_parts, &FanoutCounter::hasLookUpsDue, &Part::counter);
}

void LogCounter::startReading(Time skipBefore)
{
    m_readers.clear();
    for (const Part &part : m_parts) {
        m_readers.push_back(std::make_unique<TransactionReader>(part.pipeline->readingContext(m_session, skipBefore)));
    }
}

bool LogCounter::follow(std::unique_ptr<EventSource> source, const Following &following)
{
    const bool reachesPresent = following.reachesPresent;
    // Reading on only to trace N back is over once it reaches the present, which need not wait for a heartbeat.
    const LogPosition goal = reachesPresent && hasEnded() ? m_session.read(readBinlogStatus).position : last().until();
    BatchPump pump(std::move(source), m_readers, cutsAt(LogEnd::Later, goal), following.onEvent);
    for (const Part &part : m_parts) {
        part.counter->beginReading();
    }
    Time markedSecond = secondOf(m_server.now() - markDelay);
    int marks = 0;
    bool hasLastMark = false;

    while (!m_server.isStopping() && following.onTurn()) {
        const bool mustActNow = hasLookUpsDue() || (reachesPresent && hasEnded() && !hasLastMark);
        takeBatches(pump, LogEnd::Later, mustActNow ? Milliseconds() : longestTurn, following);
        lookUp();

        const Time second = secondOf(m_server.now() - markDelay);
        if (reachesPresent && !hasLastMark && (hasEnded() || second != markedSecond)) {
            hasLastMark = hasEnded();
            markedSecond = second;
            addMarks(following.seeksUnloggedWrites && (hasLastMark || ++marks % marksPerInspection == 0));
        }
        publish();
        if (pump.hasEnded()) {
            return true;
        }
        if (reachesPresent ? hasLastMark && holdsForAll(&FanoutCounter::isSettled) : hasEnded()) {
            break;
        }
    }
    return false;
}

bool LogCounter::drain(std::unique_ptr<EventSource> source, LogEnd end, const Following &following)
{
    BatchPump pump(std::move(source), m_readers, cutsAt(end, LogPosition::never()), following.onEvent);
    while (!pump.hasEnded()) {
        if (m_server.isStopping() || !following.onTurn()) {
            return false;
        }
        takeBatches(pump, end, hasLookUpsDue() ? Milliseconds() : longestTurn, following);
        lookUp();
        restartPatience(); // N cannot settle before the log has been read up to the present.
        publish();
    }
    return true;
}

void LogCounter::beginEarlier(const CountedSpan &stretch)
{
    for (Part &part : m_parts) {
        part.counter->beginEarlier(stretch);
        part.reachedInEarlier = {stretch.start.value_or(LogPosition()), stretch.countsFrom.value_or(stretch.from)};
    }
}

void LogCounter::endEarlier(bool isWhole)
{
    for (const Part &part : m_parts) {
        part.counter->endEarlier(isWhole);
    }
    publish();
}

/// A lost connection can leave the first subscribers one batch ahead, so a batch must end there again.
std::set<LogPosition> LogCounter::cutsAt(LogEnd end, LogPosition goal) const
{
    const LogPosition ahead = m_parts.front().reached(end);
    return {ahead > m_parts.back().reached(end) ? ahead : goal, goal};
}

/// Live figures must not fall behind a queue of look-ups, so this takes in all that is there.
void LogCounter::takeBatches(BatchPump &pump, LogEnd end, Milliseconds wait, const Following &following)
{
    for (int taken = 0; taken < BatchPump::maxQueuedBatches; ++taken) {
        std::vector<Batch> batches = pump.take(std::exchange(wait, {}));
        if (batches.empty()) {
            break;
        }
        if (following.onBatches) {
            following.onBatches(batches);
        }
        const LogPosition servedToAll = m_parts.back().reached(end);
        for (size_t index = 0; index < batches.size(); ++index) {
            Part &part = m_parts[index];
            if (part.reached(end) == servedToAll || batches[index].end > part.reached(end)) {
                part.add(std::move(batches[index]), end);
            }
        }
    }
    if (pump.isAdvancingSilently()) {
        restartPatience();
    }
}

void LogCounter::Part::add(Batch batch, LogEnd end)
{
    if (end == LogEnd::Later) {
        counter->add(std::move(batch));
        return;
    }
    // A stretch is cut by position, so all that is in it counts, also what bears an earlier time than its start.
    for (LoggedTransaction &transaction : batch.transactions) {
        transaction.committed = std::max<PreciseTime>(transaction.committed, reachedInEarlier.second);
    }
    const Landmark reached{std::max(batch.end, reachedInEarlier.position),
                           std::max(secondOf(batch.latest), reachedInEarlier.second)};
    counter->addEarlier(std::move(batch));
    reachedInEarlier = reached;
}

void LogCounter::restartPatience()
{
    for (const Part &part : m_parts) {
        part.counter->restartPatience();
    }
}

void LogCounter::lookUp()
{
    for (const Part &part : m_parts) {
        part.counter->lookUp();
    }
}

void LogCounter::addMarks(bool seeksUnloggedWrites)
{
    std::vector<Mark> marks(m_parts.size());
    PreciseTime time;
    LogPosition position;
    m_session.use([&](Connection &connection) {
        m_server.synchroniseClock(connection);
        for (size_t index = 0; index < marks.size() && seeksUnloggedWrites && !m_server.isBusy(); ++index) {
            marks[index].lastWrites = readLastWrites(connection, *m_parts[index].pipeline->plan());
        }
        time = m_server.now();
        position = readBinlogStatus(connection).position;
    });
    for (size_t index = 0; index < marks.size(); ++index) {
        marks[index].time = time;
        marks[index].position = position;
        m_parts[index].counter->add(std::move(marks[index]));
    }
}

void LogCounter::endAt(LogPosition position, Time second)
{
    for (const Part &part : m_parts) {
        part.counter->endAt(position, second);
    }
}

void LogCounter::lookUpDueKeys(const std::function<bool()> &onTurn)
{
    while (hasLookUpsDue() && onTurn()) {
        lookUp();
        publish();
    }
}

void LogCounter::settleWithTodaysFanout(const std::function<bool()> &onTurn)
{
    while (!holdsForAll(&FanoutCounter::hasAllAnswers) && onTurn()
           && m_server.sleep(hasLookUpsDue() ? Milliseconds() : longestTurn)) {
        lookUp();
    }
    close();
}

void LogCounter::close()
{
    for (const Part &part : m_parts) {
        part.counter->closeAll();
    }
    publish();
}

void LogCounter::publish()
{
    for (Part &part : m_parts) {
        if (std::optional<Update> update = part.counter->takeUpdate()) {
            publish(part, std::move(*update));
        }
    }
}

void LogCounter::publish(Part &part, Update update)
{
    if (update.checkpoint) {
        part.lastCheckpoint = LogPosition::in(update.checkpoint->file, update.checkpoint->offset);
        m_trail->moveOnTo(std::ranges::min_element(m_parts, {}, &Part::lastCheckpoint)->lastCheckpoint);
        m_trail->before(part.lastCheckpoint).storeIn(*update.checkpoint);
    }
    part.pipeline->publish(std::move(update));
}

} // namespace joinwatch
