#include "app/watch/binlog_watch.h"

#include "app/binlog/binlog_stream.h"
#include "app/watch/start_file.h"
#include "models/core/text.h"

#include <QScopeGuard>

namespace joinwatch {
namespace {

/// The same error also reports a clash of server ids, which a new attempt cures.
constexpr int attemptsAtUnreadablePosition = 3;

} // namespace

std::optional<Time> endOfWatch(const Watch &watch, PreciseTime now)
{
    if (!watch.liveFor) {
        return watch.to;
    }
    return std::min(std::chrono::ceil<Seconds>(now) + *watch.liveFor, watch.to.value_or(Time::max()));
}

BinlogWatch::BinlogWatch(WatchedServer &server, HealthBoard &health, History &history, Watch watch)
    : m_server(server)
    , m_health(health)
    , m_history(history)
    , m_watch(std::move(watch))
{
    const Present present = readPresent();
    m_end = endOfWatch(m_watch, m_server.now());
    const bool isLive = m_watch.liveFor != Seconds::zero() && m_end.value_or(Time::max()) > present.second;
    if (isLive) {
        m_stream = std::make_unique<BinlogStream>(m_server.login(), present.file, present.position.offset);
        startLedger(present);
    }
    lookBackFrom(present);
}

BinlogWatch::Present BinlogWatch::readPresent()
{
    const BinlogStatus status = m_server.foreground().read(readBinlogStatus);
    // Seconds are never counted twice, so after the server's clock was set back the present is where counting stopped.
    const Time counted = (m_ledger ? m_ledger->checkpoint() : m_watch.resumeFrom.value_or(Checkpoint())).time;
    const Time now = secondOf(m_server.now());
    return {status.file, status.position, now + clockTolerance < counted ? counted : now};
}

void BinlogWatch::startLedger(const Present &present)
{
    m_identity = m_server.settings().identity;
    m_file = present.file;
    m_ledger = makeCounter(
        m_server, m_server.foreground(),
        CountedSpan{
            .from = present.second, .start = present.position, .file = present.file, .to = m_end, .isLive = true});
    // Stored before any history is, so that a restart never reads that history again.
    m_server.publish({.checkpoint = m_ledger->checkpoint()});
}

void BinlogWatch::lookBackFrom(const Present &present)
{
    const bool looksBack = m_watch.from || m_watch.lookBack > Seconds::zero();
    const Time last = std::min(present.second, m_watch.to.value_or(Time::max()));
    const Time from = looksBack ? m_watch.from.value_or(last - m_watch.lookBack) : present.second + Seconds(1);
    m_history.readFirst({.from = from, .to = m_watch.to, .until = present.position, .untilSecond = present.second},
                        m_watch.resumeFrom, m_watch.byteBudget);
}

void BinlogWatch::resume()
{
    const bool isSameServer = m_server.settings().identity == m_identity;
    const std::vector<BinlogFile> files = m_server.foreground().read(readBinlogFiles);
    LogPosition position = m_ledger->read();
    if (isSameServer && holdsPosition(files, position) && m_unreadableAttempts < attemptsAtUnreadablePosition) {
        const QString file = fileNameAt(position, m_file);
        if (wasBegunBy(m_ledger->checkpoint().time, m_server.login(), file)) {
            m_stream = std::make_unique<BinlogStream>(m_server.login(), file, position.offset);
            return;
        }
    }

    const QString cause = !isSameServer ? Text::tr("Another server now answers at this address, as after a failover.")
                          : m_unreadableAttempts > 0
                              ? m_unreadable
                              : Text::tr("The binlog was purged or reset before it could be read.");
    const Present present = readPresent();
    const auto next = std::ranges::find_if(
        files, [&](const BinlogFile &file) { return LogPosition::in(file.name, 0).file > position.file; });
    const bool hasLaterFiles = isSameServer && next != files.end();
    const Time nextCreated = hasLaterFiles ? readCreationTime(m_server.login(), next->name) : Time();
    // Nothing may fail from here on, or the old ledger would go on with the new stream.
    m_stream = std::make_unique<BinlogStream>(m_server.login(), present.file, present.position.offset);
    m_unreadableAttempts = 0;

    // The second in which the stream broke off, and the one in which it goes on, are known only in part.
    m_ledger->closeAll();
    publishLedger(m_server, *m_ledger);
    const Time lost = m_ledger->covered().to;
    const Time found = std::max(present.second, lost) + Seconds(1);
    m_server.publish({.coverage = {{{lost, found}, Quality::Gap, cause}},
                      .events = {{present.second, EventKind::Connection, cause}}});
    if (hasLaterFiles) {
        position = LogPosition::in(next->name, firstEventOffset);
        const Time begun = std::clamp(nextCreated, lost, found);
        m_server.publish({.coverage = {{oneSecond(begun), Quality::Incomplete, cause}}});
        m_history.readGap({.from = std::min(begun, present.second),
                           .start = position,
                           .file = next->name,
                           .to = m_end,
                           .until = present.position,
                           .untilSecond = present.second},
                          m_watch.byteBudget);
    } else {
        m_server.publish({.coverage = {{oneSecond(present.second), Quality::Incomplete, cause}}});
    }
    startLedger(present);
}

void BinlogWatch::run(const std::atomic<bool> &finishNow)
{
    if (!m_ledger) {
        return;
    }
    bool isFinishing = false;
    const auto onTurn = [&] {
        m_health.setReaderProblem(m_ledger->problem());
        m_health.tick();
        m_ledger->setBlindSpot(m_health.logProblem());
        if (finishNow && !std::exchange(isFinishing, true)) {
            const Present present = readPresent();
            m_ledger->endAt(present.position, present.second);
        }
        return true;
    };

    ++m_health.streams();
    const auto countStream = qScopeGuard([this] { --m_health.streams(); });
    try {
        if (!m_stream) {
            resume();
        }
        TransactionReader reader(m_server.readingContext(m_server.foreground(), {}));
        followLog({m_server, m_server.foreground(), *m_ledger, onTurn, true, true}, std::move(m_stream), reader);
    } catch (const MysqlError &error) {
        if (isUnreadablePosition(error)) {
            m_unreadableAttempts =
                std::exchange(m_unreadableAt, m_ledger->read()) == m_ledger->read() ? m_unreadableAttempts + 1 : 1;
            m_unreadable = error.message();
        }
        throw;
    }
}

void BinlogWatch::abandon(const QString &cause)
{
    if (!m_ledger) {
        return;
    }
    m_ledger->closeAll();
    publishLedger(m_server, *m_ledger);
    const Time end = std::min(m_end.value_or(Time::max()), std::chrono::ceil<Seconds>(m_server.now()));
    m_server.publish(
        {.coverage = {{{m_ledger->covered().to, std::max(end, m_ledger->covered().to)}, Quality::Gap, cause}}});
}

} // namespace joinwatch
