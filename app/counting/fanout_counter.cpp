#include "app/counting/fanout_counter.h"

#include "models/causes/counting_cause.h"

namespace joinwatch {
namespace {

constexpr Seconds patienceWhileCounting{10};
constexpr Seconds patienceAtEnd{3};
constexpr Seconds patienceForCensus{30};
constexpr Seconds behindAfter{3};
constexpr size_t maxPendingRuns = 3'000'000;
/// Beyond the first, only the largest transactions are kept once their N is in; beyond the second, at once.
constexpr size_t maxPendingTransactions = 20'000;
constexpr size_t maxUnrankedTransactions = 300'000;
/// A large transaction is written and synced after its commit time is taken, and is visible only then.
constexpr qint64 slowestCommitBytesPerMs = 50'000;

/// When all that was logged before the span's start was visible to queries.
PreciseTime seenFromOf(const CountedSpan &span, PreciseTime now, Milliseconds visibilityMargin)
{
    return span.start ? std::min<PreciseTime>(span.from + Seconds(1), now) + visibilityMargin : PreciseTime();
}

/// Whether the table's rows bear on N of any join.
bool mayMoveDocuments(const Pipeline &pipeline, int table)
{
    return std::ranges::any_of(std::views::iota(1, static_cast<int>(pipeline.roles.size())), [&](int role) {
        const Role &join = pipeline.roles[role];
        return pipeline.tableOf(join.parent) == table || (join.inner && pipeline.tableOf(role) == table);
    });
}

} // namespace

FanoutCounter::FanoutCounter(std::unique_ptr<LookUps> lookUps, const CountingSettings &settings,
                             const CountedSpan &span)
    : m_lookUps(std::move(lookUps))
    , m_settings(settings)
    , m_cache(*m_lookUps, settings, seenFromOf(span, m_lookUps->now(), settings.visibilityMargin), span.isTraceOnly)
    , m_later{LogEnd::Later, span, {m_cache, LogEnd::Later}, span.start ? span.from : Time()}
    , m_earlier{LogEnd::Earlier, {}, {m_cache, LogEnd::Earlier}}
    , m_history{span.from, span.from}
    , m_unloggedWrites(m_cache.plan().pipeline.tables().size())
    , m_file(span.file)
    , m_read(span.start.value_or(LogPosition()))
    , m_countedUpTo(m_read)
    , m_isServerClockBehind(m_lookUps->now() + clockTolerance < m_later.clock)
    , m_hasReachedPresent(span.isLive || span.isTraceOnly)
    , m_lastProgress(m_lookUps->steadyNow())
{
    startCoverageAt(span.from);
    advanceTo(m_read);
}

void FanoutCounter::startCoverageAt(Time time)
{
    m_later.covered = {time, time};
    m_unloggedWrites.setSeenFrom(allVisibleAfter(time));
}

void FanoutCounter::setBlindSpot(const Cause &cause)
{
    m_later.pending.coverage().setBlindSpot(cause);
    m_earlier.pending.coverage().setBlindSpot(cause);
}

QString FanoutCounter::problem() const
{
    return m_isServerClockBehind ? describe({CountingCause::ClockSetBack}) : QString();
}

void FanoutCounter::beginReading()
{
    restartPatience();
    m_readingBegan = m_lookUps->now();
    if (m_later.span.isLive) {
        m_resumedAt = covered().to;
        m_later.pending.schemas().forgetRows();
    }
}

void FanoutCounter::forgetKeys(Inexact why)
{
    report(SteadyClock::time_point::max(), why);
    m_cache.forgetKeys(m_later.clock + m_settings.visibilityMargin);
    m_cache.detachHistory();
    m_earlier.pending.forgetKeys();
}

void FanoutCounter::refreshPlan()
{
    if (!m_cache.refreshPlan()) {
        forgetKeys(Inexact::Drifted);
    }
}

void FanoutCounter::prepareFor(const Batch &batch)
{
    refreshPlan();
    const bool overflows =
        m_cache.isFull() || m_later.pending.runCount() + m_earlier.pending.runCount() > maxPendingRuns;
    if (overflows
        || m_later.pending.transactionCount() + m_earlier.pending.transactionCount() > maxUnrankedTransactions) {
        while (m_cache.lookUp(m_read, true) > 0) {
        }
        m_later.pending.keepLeadersBeyond(maxPendingTransactions);
        m_earlier.pending.keepLeadersBeyond(maxPendingTransactions);
    }
    if (overflows) {
        forgetKeys(Inexact::Overflowed);
    }
    m_cache.prepare(batch);
    m_bytesRead += batch.bytesRead;
}

void FanoutCounter::add(Batch batch)
{
    prepareFor(batch);
    if (CountedSpan &span = m_later.span; m_file.isEmpty() && !span.start) {
        span.from = std::max(span.from, batch.fileCreated.value_or(Time()));
        startCoverageAt(span.from);
    }
    m_file = batch.file;
    for (const PlacedRows &rows : batch.placements) {
        m_later.pending.schemas().noteRows(rows);
    }

    PendingBatches::Entry entry = m_later.pending.open(m_lookUps->steadyNow());
    entry.start = checkpoint();
    for (size_t index = 0; index < batch.transactions.size(); ++index) {
        m_later.clock = std::max(m_later.clock, batch.transactions[index].committed);
        advanceTo(batch.transactions[index].start);
        replay(batch, index, m_later, entry);
    }
    m_later.clock = std::max(m_later.clock, batch.latest);
    advanceTo(std::max(m_read, batch.end));
    if (m_lookUps->now() - m_later.clock > behindAfter) {
        restartPatience();
    }
    if (!entry.batch.isEmpty()) {
        entry.batch.finishReading(std::move(batch));
        m_later.pending.add(std::move(entry));
    }
}

void FanoutCounter::add(Mark mark)
{
    m_isServerClockBehind = mark.time + clockTolerance < m_later.clock;
    m_marks.push_back(std::move(mark));
    advanceTo(m_read);
}

void FanoutCounter::beginEarlier(const CountedSpan &stretch)
{
    m_cache.beginStretch();
    m_earlier.span = stretch;
    m_earlier.clock = stretch.countsFrom.value_or(stretch.from) - Seconds(1);
    m_earlier.covered = {stretch.from, stretch.from};
    if (stretch.isFollowedByHole) {
        m_cache.detachHistory();
        noteUnreadLog({stretch.until, stretch.untilSecond}, m_earlier);
    }
    restartPatience();
}

void FanoutCounter::addEarlier(Batch batch)
{
    prepareFor(batch);
    for (const PlacedRows &rows : batch.placements) {
        m_earlier.pending.schemas().noteRows(rows);
    }
    PendingBatches::Entry entry = m_earlier.pending.open(m_lookUps->steadyNow());
    for (size_t index = 0; index < batch.transactions.size(); ++index) {
        m_earlier.clock = std::max(m_earlier.clock, batch.transactions[index].committed);
        replay(batch, index, m_earlier, entry);
    }
    m_earlier.clock = std::max(m_earlier.clock, batch.latest);

    const CountedSpan &span = m_earlier.span;
    const Time readUntil = std::min({secondOf(m_earlier.clock), span.untilSecond, span.to.value_or(Time::max())});
    entry.covers = {m_earlier.covered.to, std::max(m_earlier.covered.to, readUntil)};
    m_earlier.covered.to = entry.covers.to;
    entry.batch.finishReading(std::move(batch));
    m_earlier.pending.add(std::move(entry));
    restartPatience();
}

void FanoutCounter::endEarlier(bool isWhole)
{
    const CountedSpan &span = m_earlier.span;
    if (isWhole) {
        PendingBatches::Entry rest = m_earlier.pending.open(m_lookUps->steadyNow());
        const Time end = std::min(span.untilSecond + Seconds(1), span.to.value_or(Time::max()));
        rest.covers = {m_earlier.covered.to, std::max(m_earlier.covered.to, end)};
        m_earlier.covered.to = rest.covers.to;
        m_earlier.pending.add(std::move(rest));
    } else {
        m_cache.detachHistory();
        noteUnreadLog({span.until, span.untilSecond}, m_earlier);
    }
    // Without that, nothing is known of the moves just before the origin.
    const bool isAttached = isWhole && !span.isFollowedByHole && span.untilSecond + Seconds(1) >= m_history.from;
    m_earlier.pending.endStretch();
    m_cache.endStretch(isAttached ? allVisibleAfter(span.from) : PreciseTime::max());
    markMisreadFilters(m_earlier, m_earlier.covered);
    if (isAttached) {
        m_history.from = std::min(m_history.from, span.from);
        m_unloggedWrites.setSeenFrom(allVisibleAfter(m_history.from));
        findUnloggedWrites(LogEnd::Earlier);
    }
    restartPatience();
}

void FanoutCounter::endAt(LogPosition position, Time second)
{
    if (position < m_later.span.until) {
        m_later.span.until = position;
        m_later.span.untilSecond = second;
        advanceTo(m_read);
    }
}

void FanoutCounter::advanceTo(LogPosition position)
{
    const CountedSpan &span = m_later.span;
    m_read = position;
    m_cache.advanceTo(position);
    const bool wasCounting = !hasEnded();
    if (wasCounting && position >= span.until) {
        m_end = std::min(span.untilSecond + Seconds(1), span.to.value_or(Time::max()));
    }
    for (; !m_marks.empty() && m_marks.front().position <= position; m_marks.pop_front()) {
        m_later.clock = std::max(m_later.clock, m_marks.front().time);
        m_hasReachedPresent = true;
        m_unloggedWrites.noteLastWrites(m_marks.front().lastWrites);
        findUnloggedWrites(LogEnd::Later);
    }
    if (wasCounting) {
        m_countedUpTo = position;
        if (!hasEnded() && span.to && m_later.clock >= *span.to) {
            m_end = span.to;
        }
        if (hasEnded()) {
            restartPatience();
        }
    }
}

void FanoutCounter::findUnloggedWrites(LogEnd end)
{
    // No sync that reads the log sees these writes either, so they add nothing to its backlog and get no range.
    const Pipeline &pipeline = m_cache.plan().pipeline;
    for (const auto &[table, time] : m_unloggedWrites.find()) {
        const bool mayMoveFanout = mayMoveDocuments(pipeline, table);
        const TimeRange counted = end == LogEnd::Earlier     ? m_earlier.covered
                                  : m_later.span.isTraceOnly ? TimeRange()
                                                             : TimeRange{covered().from, m_end.value_or(Time::max())};
        // A move spoils what the live cache has said since, and what a look-back undoes before it.
        TimeRange spoilt = oneSecond(time);
        if (mayMoveFanout && m_later.span.isLive) {
            spoilt.to = std::max(spoilt.to, covered().to);
        } else if (mayMoveFanout) {
            spoilt.from = counted.from;
        }
        addCoverage(m_update, {overlap(spoilt, counted),
                               Quality::Estimated,
                               {CountingCause::UnloggedWrite, {pipeline.tables().at(table)}}});
        if (mayMoveFanout && end == LogEnd::Later) {
            m_cache.addDrift(0, 1, end, time + Seconds(1));
        } else if (mayMoveFanout) {
            m_cache.detachHistory();
        }
    }
}

std::optional<Time> FanoutCounter::countedSecond(const LoggedTransaction &transaction, const Front &front)
{
    const CountedSpan &span = front.span;
    const bool isLater = front.end == LogEnd::Later;
    const bool endsAtPosition = span.until != LogPosition::never();
    const Time time = endsAtPosition ? std::min(secondOf(front.clock), span.untilSecond) : secondOf(front.clock);
    const bool isPastEnd = isLater ? hasEnded() : time >= span.to.value_or(Time::max());
    if (isPastEnd || time < span.countsFrom.value_or(span.from) || transaction.isRepeat) {
        return std::nullopt;
    }
    if (transaction.isMistimed || (isLater && m_isServerClockBehind)) [[unlikely]] {
        // All such changes would fall in this one second, and look like a burst.
        addCoverage(m_update, {oneSecond(time), Quality::Incomplete, {CountingCause::ClockSetBack}});
        return std::nullopt;
    }
    return time;
}

void FanoutCounter::replay(const Batch &batch, size_t index, Front &front, PendingBatches::Entry &entry)
{
    const LoggedTransaction &transaction = batch.transactions[index];
    const PreciseTime visible =
        front.clock + m_settings.visibilityMargin + Milliseconds(transaction.bytes / slowestCommitBytesPerMs);
    for (const TableRows &rows : transaction.rows.of(batch.rows)) {
        m_unloggedWrites.noteLogged(rows.table, visible);
        if (rows.table == 0 && front.end == LogEnd::Later) {
            m_cache.notePrimaryInserts(rows.inserts - rows.deletes);
        }
    }

    const Remarks *remarks = transaction.remarks < 0 ? nullptr : &batch.remarks[transaction.remarks];
    const std::optional<Time> second = countedSecond(transaction, front);
    if (second) {
        entry.batch.beginTransaction(index, *second, batch);
    }
    applySteps(transaction.steps.of(batch.steps), front.end, visible, second ? &entry.batch : nullptr);
    if (second) {
        entry.batch.endTransaction(remarks && !remarks->columnChanges.empty());
    }
    if (!remarks) [[likely]] {
        return;
    }
    for (const ColumnChange &change : remarks->columnChanges) {
        noteColumnChange(change, {transaction.start, secondOf(front.clock)}, front.end);
    }
    if (second) {
        noteRemarks(*remarks, *second, front.clock, entry.remarks);
    }
}

void FanoutCounter::applySteps(Bytes steps, LogEnd end, PreciseTime visible, PendingBatch *counted)
{
    std::optional<KeyTable::Key> previous;
    for (ByteReader reader(steps); !reader.atEnd();) {
        const Step step = takeStep(reader);
        if (step.movesDocuments()) {
            m_cache.applyMoves(step, end, visible);
        } else if (step.kind == Step::Kind::Cascade) {
            Cascade cascade = m_cache.noteCascade(step, end, visible);
            if (counted) {
                counted->addCascade(step.role, std::move(cascade));
            }
        } else if (!counted) {
            continue;
        } else if (step.kind == Step::Kind::UnseenChanges) {
            const qint64 documents = m_cache.documents();
            counted->addUnseenChanges(
                step.role, step.count == Step::anyNumber ? documents : std::min<qint64>(step.count, documents));
        } else {
            const std::optional<KeyTable::Key> key =
                step.isChange() ? m_cache.table(step.role).keyOfRow(step.key) : std::nullopt;
            if (!key) {
                counted->changes().addKeyless(step.role, step.count);
            } else if (step.kind != Step::Kind::ChangeOfNewKey || key != previous) {
                addChange(step, *key, step.kind == Step::Kind::ChangeOfNewKey ? previous : std::nullopt, end,
                          counted->changes());
            }
            previous = key;
        }
    }
}

void FanoutCounter::addChange(const Step &step, KeyTable::Key key, std::optional<KeyTable::Key> oldKey, LogEnd end,
                              ChangeList &changes)
{
    const bool isAvoidable = step.kind == Step::Kind::AvoidableChange;
    if (TracedJoin *traced = m_cache.traced(step.role)) {
        traced->addChange(changes.addTraced(step.role, {key, oldKey.value_or(TracedChange::noKey)}, isAvoidable), end);
    } else {
        changes.add(step.role, key, isAvoidable);
    }
    m_cache.want(step.role, key, end);
}

void FanoutCounter::noteRemarks(const Remarks &remarks, Time time, PreciseTime committed, Update &update) const
{
    for (const Doubt &doubt : remarks.doubts) {
        addCoverage(update, {oneSecond(time), doubt.quality, doubt.cause});
    }
    for (const RowChange &sample : remarks.samples) {
        update.rowChanges.emplace_back(sample).committed = committed;
    }
    for (const Cause &change : remarks.schemaChanges) {
        update.events.push_back({time, EventKind::SchemaChange, change});
    }
}

void FanoutCounter::noteColumnChange(const ColumnChange &change, SchemaHistory::Point point, LogEnd end)
{
    m_earlier.pending.schemas().noteChange(change, point);
    // DDL that came after reading began was not in the schema that the rows before it were read with.
    if (end == LogEnd::Later && m_later.clock < m_readingBegan && !m_later.span.isTraceOnly) {
        m_later.pending.schemas().noteChange(change, point);
        markMisreadFilters(m_later, {std::max(covered().from, m_resumedAt), m_end.value_or(Time::max())});
    }
}

void FanoutCounter::noteUnreadLog(SchemaHistory::Point point, Front &front)
{
    for (int role = 0; role < std::ssize(m_cache.plan().roles); ++role) {
        front.pending.schemas().noteChange({role, {Placement::Guessed}}, point);
    }
}

void FanoutCounter::markMisreadFilters(Front &front, TimeRange range)
{
    for (int role = 0; role < std::ssize(m_cache.plan().roles); ++role) {
        if (!m_cache.plan().roles[role].filter.empty()) {
            const Time until = front.pending.schemas().misreadUntil(role).time + Seconds(1);
            addCoverage(m_update,
                        {overlap(range, {Time(), until}), Quality::Estimated, {CountingCause::FilterAltered}});
        }
    }
}

void FanoutCounter::lookUp()
{
    refreshPlan();
    const qint64 firstAnswers = m_cache.lookUp(m_read, hasEnded());
    // A watch that ends must not wait for a busy server: what is left over then becomes doubt.
    if (firstAnswers > 0 && (m_cache.hasQueuedKeys() || hasEnded()) && m_lookUps->problem().isEmpty()) {
        restartPatience();
    }
    if (!m_cache.hasQueuedKeys() && !m_cache.awaitsCensus()) {
        m_later.pending.keepLeadersBeyond(maxPendingTransactions);
        m_earlier.pending.keepLeadersBeyond(maxPendingTransactions);
    }
}

bool FanoutCounter::hasAllAnswers() const
{
    const SteadyClock::time_point since = endOfPatience();
    const bool isWaiting = m_later.pending.hasAnyOpenedSince(since) || m_earlier.pending.hasAnyOpenedSince(since);
    return !isWaiting || (!m_cache.hasQueuedKeys() && !m_cache.awaitsCensus());
}

SteadyClock::time_point FanoutCounter::endOfPatience() const
{
    const Milliseconds patience = m_cache.awaitsCensus() ? patienceForCensus
                                  : hasEnded()           ? patienceAtEnd
                                                         : patienceWhileCounting;
    const SteadyClock::time_point waitingSince = m_lookUps->steadyNow() - patience - m_settings.visibilityMargin;
    // While it counts on, progress on newer keys is no reason to wait longer for one that is never quiet.
    const bool isCaughtUp = m_later.span.isLive && !hasEnded() && m_lookUps->now() - m_later.clock <= behindAfter;
    return isCaughtUp || m_lastProgress < waitingSince ? waitingSince : SteadyClock::time_point::min();
}

void FanoutCounter::closeAll()
{
    if (!m_hasReachedPresent) {
        noteUnreadLog({LogPosition::never(), secondOf(m_later.clock)}, m_later);
    }
    report(SteadyClock::time_point::max(), Inexact::Untraced);
    const auto isFiltered = [](const PlannedRole &role) {
        return !role.filter.empty();
    };
    if (!m_hasReachedPresent && std::ranges::any_of(m_cache.plan().roles, isFiltered)) {
        addCoverage(m_update, {covered(), Quality::Estimated, {CountingCause::SchemaMayDiffer}});
    }
}

void FanoutCounter::report(SteadyClock::time_point givesUpBefore, Inexact whyUntraced)
{
    const CountedSpan &span = m_later.span;
    const PendingBatches::Patience patience{.now = m_lookUps->steadyNow(),
                                            .givesUpBefore = givesUpBefore,
                                            .waitsForAnswers = span.waitsForAnswers || (span.isLive && !hasEnded()),
                                            .lookUpProblem = m_lookUps->problem(),
                                            .whyUntraced = whyUntraced};
    m_earlier.pending.report(patience, m_update);
    m_later.pending.report(patience, m_update);
    if (span.isTraceOnly) {
        return;
    }

    const std::optional<Checkpoint> unreported = m_later.pending.firstUnreported();
    Time readUntil =
        unreported ? std::min(unreported->time, m_end.value_or(Time::max())) : m_end.value_or(secondOf(m_later.clock));
    if (span.until != LogPosition::never() && !hasEnded()) {
        readUntil = std::min(readUntil, span.untilSecond);
    }
    m_later.pending.coverage().cover({m_later.covered.to, readUntil}, m_update);
    m_later.covered.to = std::max(m_later.covered.to, readUntil);
}

Checkpoint FanoutCounter::checkpoint() const
{
    const Time time = std::min(secondOf(m_later.clock), m_end ? *m_end - Seconds(1) : Time::max());
    return {m_settings.serverIdentity, fileNameAt(m_countedUpTo, m_file), m_countedUpTo.offset, time};
}

std::optional<Update> FanoutCounter::takeUpdate()
{
    report(endOfPatience(), Inexact::Untraced);
    if (m_update.coverage.empty() && m_update.changes.empty() && m_update.keys.empty() && m_update.transactions.empty()
        && m_update.rowChanges.empty()) {
        return std::nullopt;
    }
    if (m_later.span.isLive) {
        m_update.checkpoint = m_later.pending.firstUnreported().value_or(checkpoint());
    }
    return std::exchange(m_update, {});
}

} // namespace joinwatch
