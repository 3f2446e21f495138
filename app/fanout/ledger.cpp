#include "app/fanout/ledger.h"

#include "models/core/text.h"

#include <ranges>

namespace joinwatch {
namespace {

constexpr Milliseconds liveLookUpInterval{400};
constexpr Seconds patienceWhileCounting{10};
constexpr Seconds patienceAtEnd{3};
constexpr Seconds patienceForPass{30};
constexpr Seconds behindAfter{3};
constexpr size_t maxOpenChanges = 4'000'000;
/// Beyond the first, only the largest transactions are kept once their N is in; beyond the second, at once.
constexpr size_t maxOpenTransactions = 20'000;
constexpr size_t maxUnrankedTransactions = 300'000;
/// A large transaction is written and synced after its commit time is taken, and is visible only then.
constexpr qint64 slowestCommitBytesPerMs = 50'000;

QString clockSetBackCause()
{
    return Text::tr("The server's clock was set back. Changes are not counted while it repeats a time that has been "
                    "counted already.");
}

} // namespace

Ledger::Ledger(WatchedServer &server, Session &session, const CountedSpan &span)
    : m_server(server)
    , m_settings(server.settings())
    , m_span(span)
    , m_cache(server, session, span.start ? span.from + Seconds(1) + visibilityMargin(m_settings) : PreciseTime(),
              span.isLive ? liveLookUpInterval : Milliseconds())
    , m_open(server.pipeline(), m_cache, m_coverage)
    , m_file(span.file)
    , m_read(span.start.value_or(LogPosition()))
    , m_countedUpTo(m_read)
    , m_clock(span.start ? span.from : Time())
    , m_isServerClockBehind(server.now() + clockTolerance < m_clock)
{
    startCoverageAt(span.from);
    advanceTo(m_read);
}

void Ledger::startCoverageAt(Time time)
{
    m_coveredFrom = time;
    m_coverage.startAt(time);
    m_unloggedWrites.startAt(time + Seconds(1) + visibilityMargin(m_settings), m_server.pipeline().tables().size());
}

void Ledger::forgetKeys(Inexact why)
{
    report(SteadyClock::time_point::max(), why);
    m_cache.forgetKeys(m_clock + visibilityMargin(m_settings));
}

void Ledger::boundMemory()
{
    const bool overflows = m_cache.isFull() || m_open.changeCount() > maxOpenChanges;
    if (!overflows && m_open.transactionCount() <= maxUnrankedTransactions) {
        return;
    }
    while (hasLookUpsDue() && !m_server.isStopping()) {
        lookUp();
    }
    m_open.keepLeadersBeyond(maxOpenTransactions);
    if (overflows) {
        forgetKeys(Inexact::Overflowed);
    }
}

void Ledger::add(Batch batch)
{
    if (!m_cache.refreshPlan()) {
        forgetKeys();
    }
    boundMemory();
    m_cache.prepare(batch);

    m_now = m_server.now();
    if (m_file.isEmpty() && !m_span.start) {
        const Time created = batch.fileCreated.value_or(Time());
        m_span.from = std::max(m_span.from, created + Seconds(m_skipsFirstSecond ? 1 : 0));
        startCoverageAt(m_span.from);
    }
    m_file = batch.file;
    m_bytesRead += batch.bytesRead;

    OpenAccount open{
        .account = Account(m_server.pipeline(), m_cache), .opened = SteadyClock::now(), .start = checkpoint()};
    for (size_t index = 0; index < batch.transactions.size(); ++index) {
        replay(batch, index, open);
    }
    m_clock = std::max(m_clock, batch.latest);
    advanceTo(std::max(m_read, batch.end));
    if (m_now - m_clock > behindAfter) {
        restartPatience();
    }

    if (!open.account.isEmpty() || !open.samples.empty()) {
        open.account.close(std::move(batch));
        m_open.add(std::move(open));
    }
}

void Ledger::beginReading()
{
    restartPatience();
    m_readingBegan = m_server.now();
    m_resumedAt = m_span.isLive ? covered().to : Time();
}

void Ledger::add(Mark mark)
{
    m_isServerClockBehind = mark.time + clockTolerance < m_clock;
    m_marks.push_back(std::move(mark));
    advanceTo(m_read);
}

QString Ledger::problem() const
{
    return m_isServerClockBehind ? clockSetBackCause() : QString();
}

void Ledger::endAt(LogPosition position, Time second)
{
    if (position < m_span.until) {
        m_span.until = position;
        m_span.untilSecond = second;
        advanceTo(m_read);
    }
}

void Ledger::advanceTo(LogPosition position)
{
    m_read = position;
    m_cache.lookUps().advanceTo(position);
    const bool wasCounting = !hasEnded();
    if (wasCounting && position >= m_span.until) {
        m_end = std::min(m_span.untilSecond + Seconds(1), m_span.to.value_or(Time::max()));
    }
    for (; !m_marks.empty() && m_marks.front().position <= position; m_marks.pop_front()) {
        m_clock = std::max(m_clock, m_marks.front().time);
        findUnloggedWrites(m_marks.front());
    }
    if (wasCounting) {
        m_countedUpTo = position;
        if (!hasEnded() && m_span.to && m_clock >= *m_span.to) {
            m_end = m_span.to;
        }
        if (hasEnded()) {
            restartPatience();
        }
    }
}

void Ledger::findUnloggedWrites(const Mark &mark)
{
    for (const auto &[table, time] : m_unloggedWrites.find(mark.lastWrites)) {
        const UnloggedEffect effect = effectOfUnloggedWrite(m_cache.plan(), table);
        const Time end = m_end.value_or(Time::max());
        addCoverage(m_update, {{time, std::min(time + Seconds(1), end)}, effect.quality, effect.cause});
        if (!effect.mayMoveFanout) {
            continue;
        }
        // That spoils what the live cache has said since, and what a look-back undoes before it.
        const TimeRange spoilt =
            m_span.isLive ? TimeRange{time, covered().to} : TimeRange{m_coveredFrom, std::min(time, end)};
        addCoverage(m_update, {spoilt, Quality::Estimated, effect.cause});
        if (m_span.isLive) {
            m_cache.breakJoins(0, time + Seconds(1));
        }
    }
}

void Ledger::replay(const Batch &batch, size_t index, OpenAccount &open)
{
    const LoggedTransaction &transaction = batch.transactions[index];
    m_clock = std::max(m_clock, transaction.committed);
    advanceTo(transaction.start);

    const PreciseTime visible =
        m_clock + visibilityMargin(m_settings) + Milliseconds(transaction.bytes / slowestCommitBytesPerMs);
    for (const TableRows &rows : transaction.rows.of(batch.rows)) {
        m_unloggedWrites.noteLogged(rows.table, visible);
    }

    const bool endsAtPosition = m_span.until != LogPosition::never();
    const Time time = endsAtPosition ? std::min(secondOf(m_clock), m_span.untilSecond) : secondOf(m_clock);
    bool counts = !hasEnded() && time >= m_span.from;
    if (counts && (transaction.isMistimed || m_isServerClockBehind)) [[unlikely]] {
        // All such changes would fall in this one second, and look like a burst.
        addCoverage(m_update, {oneSecond(time), Quality::Incomplete, clockSetBackCause()});
        counts = false;
    }
    if (counts) {
        m_firstCounted = m_firstCounted.value_or(transaction.start);
        open.account.beginTransaction(index, time, batch);
    }
    applySteps(transaction.steps.of(batch.steps), visible, counts ? &open.account : nullptr);
    if (counts) {
        open.account.endTransaction();
    }
    if (transaction.remarks < 0) {
        return;
    }
    const Remarks &remarks = batch.remarks[transaction.remarks];
    if (remarks.mayMoveFilterColumns && m_clock < m_readingBegan) {
        addCoverage(m_update,
                    {{std::max(m_coveredFrom, m_resumedAt), std::min(time + Seconds(1), m_end.value_or(Time::max()))},
                     Quality::Estimated,
                     Text::tr("A filtered table was altered later, so the filter may have read another column.")});
    }
    if (counts) {
        noteRemarks(remarks, time, open);
    }
}

void Ledger::applySteps(Bytes steps, PreciseTime visible, Account *account)
{
    std::optional<KeyTable::Key> previous;
    for (ByteReader reader(steps); !reader.atEnd();) {
        const Step step = takeStep(reader);
        if (step.kind == Step::Kind::Move) {
            m_cache.move(step, visible);
            continue;
        }
        if (step.kind == Step::Kind::Break) {
            m_cache.breakJoins(step.role, visible);
            continue;
        }
        if (!account) {
            continue;
        }
        KeyTable &table = m_cache.table(step.role);
        const std::optional<KeyTable::Key> key =
            step.kind == Step::Kind::UnknownChanges ? std::nullopt : table.keyOfRow(step.key);
        if (!key) {
            account->addKeylessChanges(step.role, step.count);
        } else if (step.kind != Step::Kind::ChangeOfNewKey || key != previous) {
            account->addChange(step.role, *key, step.kind == Step::Kind::AvoidableChange);
            m_cache.want(step.role, *key, m_now);
        }
        previous = key;
    }
}

void Ledger::noteRemarks(const Remarks &remarks, Time time, OpenAccount &open)
{
    for (const Doubt &doubt : remarks.doubts) {
        addCoverage(open.remarks, {oneSecond(time), doubt.quality, doubt.cause});
    }
    for (const RowChange &sample : remarks.samples) {
        open.samples.emplace_back(sample).committed = m_clock;
    }
    for (const QString &change : remarks.schemaChanges) {
        open.remarks.events.push_back({time, EventKind::SchemaChange, change});
    }
}

void Ledger::lookUp()
{
    if (!m_cache.refreshPlan()) {
        forgetKeys();
    }
    LookUps &lookUps = m_cache.lookUps();
    const qint64 answersBefore = lookUps.firstAnswers();
    lookUps.run(m_cache.plan(), m_read);
    // On a busy server, figures become estimates rather than late.
    if (lookUps.firstAnswers() > answersBefore && (lookUps.hasQueuedKeys() || hasEnded()) && !m_server.isBusy()) {
        restartPatience();
    }
    m_cache.adoptPasses(m_read);
    if (!lookUps.hasQueuedKeys() && !awaitsPass()) {
        m_open.keepLeadersBeyond(maxOpenTransactions);
    }
}

bool Ledger::awaitsPass() const
{
    for (int role = 1; role < std::ssize(m_server.pipeline().roles); ++role) {
        if (!m_cache.isIndexed(role) && !m_cache.table(role).pass()) {
            return true;
        }
    }
    return false;
}

bool Ledger::hasAllAnswers() const
{
    return !m_open.hasAnyOpenedSince(endOfPatience()) || (!m_cache.lookUps().hasQueuedKeys() && !awaitsPass());
}

SteadyClock::time_point Ledger::endOfPatience() const
{
    const Milliseconds patience = awaitsPass() ? patienceForPass : hasEnded() ? patienceAtEnd : patienceWhileCounting;
    const SteadyClock::time_point waitingSince = SteadyClock::now() - patience - visibilityMargin(m_settings);
    return m_lastProgress < waitingSince ? waitingSince : SteadyClock::time_point::min();
}

void Ledger::closeAccounts()
{
    report(SteadyClock::time_point::max());
}

void Ledger::report(SteadyClock::time_point givesUpBefore, Inexact whyUnanchored)
{
    m_open.report(givesUpBefore, whyUnanchored, m_update);

    const std::optional<Checkpoint> unreported = m_open.firstUnreported();
    const Time readUntil =
        unreported ? std::min(unreported->time, m_end.value_or(Time::max())) : m_end.value_or(secondOf(m_clock));
    const bool endsAtPosition = m_span.until != LogPosition::never() && !hasEnded();
    m_coverage.coverUntil(endsAtPosition ? std::min(readUntil, m_span.untilSecond) : readUntil, m_update);
}

Checkpoint Ledger::checkpoint() const
{
    const Time time = std::min(secondOf(m_clock), m_end ? *m_end - Seconds(1) : Time::max());
    return {m_settings.identity, fileNameAt(m_countedUpTo, m_file), m_countedUpTo.offset, time};
}

std::optional<Update> Ledger::takeUpdate()
{
    report(endOfPatience());
    if (m_update.coverage.empty() && m_update.changes.empty() && m_update.keys.empty() && m_update.transactions.empty()
        && m_update.rowChanges.empty()) {
        return std::nullopt;
    }
    if (m_span.isLive) {
        m_update.checkpoint = m_open.firstUnreported().value_or(checkpoint());
    }
    return std::exchange(m_update, {});
}

} // namespace joinwatch
