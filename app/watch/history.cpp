#include "app/watch/history.h"

#include "app/binlog/binlog_stream.h"
#include "app/mysql/blind_spot.h"
#include "app/watch/start_file.h"
#include "models/core/text.h"

#include <QLocale>
#include <QScopeGuard>

namespace joinwatch {
namespace {

constexpr Milliseconds progressEvery{250};
constexpr int attemptsWithoutProgress = 5;
constexpr Seconds pauseBetweenAttempts{2};
/// Moves this long before the span are still read, in case a look-up comes right after them.
constexpr Seconds leadIn{10};

} // namespace

History::History(WatchedServer &server, std::atomic<int> &streams, const std::stop_token &stop)
    : m_server(server)
    , m_streams(streams)
    , m_stop(stop)
    , m_thread([this] { run(); })
{}

void History::readFirst(const CountedSpan &span, const std::optional<Checkpoint> &checkpoint, qint64 byteBudget)
{
    Request request{span, byteBudget};
    if (checkpoint) {
        const LogPosition start = LogPosition::in(checkpoint->file, checkpoint->offset);
        const std::vector<BinlogFile> files = m_server.foreground().read(readBinlogFiles);
        const bool isSameLog = checkpoint->serverIdentity == m_server.settings().identity && holdsPosition(files, start)
                               && wasBegunBy(checkpoint->time, m_server.login(), checkpoint->file);
        if (isSameLog && bytesBetween(files, start, span.until) <= byteBudget) {
            request.span.from = std::min(checkpoint->time, span.untilSecond);
            request.span.start = start;
            request.span.file = checkpoint->file;
        } else {
            request.span.from = std::max(span.from, checkpoint->time + Seconds(1));
        }
    }
    enqueue(request);
}

void History::readFurther(Time from, qint64 byteBudget)
{
    enqueue({.span = {.from = from}, .byteBudget = byteBudget, .isFurther = true});
}

void History::readGap(const CountedSpan &span, qint64 byteBudget)
{
    enqueue({.span = span, .byteBudget = byteBudget, .extendsHistory = false});
}

void History::enqueue(const Request &request)
{
    const std::scoped_lock lock(m_mutex);
    m_isCancelled = false;
    m_requests.push_back(request);
    m_requests.back().serverIdentity = m_server.settings().identity;
    m_changed.notify_all();
}

void History::cancel()
{
    m_isCancelled = true;
}

bool History::waitUntilIdle(Milliseconds longest)
{
    std::unique_lock lock(m_mutex);
    return m_changed.wait_for(lock, m_stop, longest, [this] { return m_requests.empty(); });
}

void History::run()
{
    interruptMysqlOn(m_stop);
    std::unique_lock lock(m_mutex);
    while (m_changed.wait(lock, m_stop, [this] { return !m_requests.empty(); }) && !m_stop.stop_requested()) {
        Request request = m_requests.front();
        lock.unlock();
        m_progress = {.hasOlderLog = m_progress.hasOlderLog};
        if (request.isFurther && m_unfinished) {
            read(*std::exchange(m_unfinished, std::nullopt));
        }
        if (!request.isFurther) {
            read(request);
        } else if (m_earlier && request.span.from <= m_earlier->untilSecond && !m_unfinished) {
            m_earlier->from = request.span.from;
            read({.span = *m_earlier,
                  .byteBudget = request.byteBudget,
                  .serverIdentity = m_identity,
                  .isFurther = true});
        }
        m_progress.running = false;
        m_progress.hasOlderLog |= m_unfinished.has_value();
        publishProgress();
        lock.lock();
        m_requests.pop_front();
        m_changed.notify_all();
    }
}

void History::requireSameLog(const Request &request)
{
    const CountedSpan &span = request.span;
    const bool isSameServer = m_server.background().read(readSettings).identity == request.serverIdentity;
    const std::vector<BinlogFile> files = m_server.background().read(readBinlogFiles);
    if (!isSameServer || !holdsPosition(files, span.until)
        || !wasBegunBy(span.untilSecond, m_server.login(), fileNameAt(span.until, files.front().name))) {
        throw Error(Text::tr("The server no longer has that part of the binlog, as after a purge or a failover."));
    }
}

void History::persist(const FanoutCounter &ledger, const std::function<void(bool)> &work)
{
    int failures = 0;
    for (bool isRetry = false;; isRetry = true) {
        const LogPosition read = ledger.read();
        try {
            work(isRetry);
            return;
        } catch (const MysqlError &error) {
            failures = ledger.read() == read ? failures + 1 : 0;
            const bool mayPass = error.isConnectionLost() || error.isTooManyConnections();
            if (!mayPass || failures == attemptsWithoutProgress || m_isCancelled
                || !m_server.sleep(pauseBetweenAttempts)) {
                throw;
            }
        }
    }
}

void History::publishProgress()
{
    m_server.publish({.lookBack = m_progress});
}

void History::read(Request request)
{
    const CountedSpan &span = request.span;
    if (request.extendsHistory) {
        m_identity = request.serverIdentity;
        m_earliestFile = request.isFurther ? m_earliestFile : span.until.file + 1;
        m_earlier = CountedSpan{.until = span.until, .untilSecond = span.untilSecond};
        m_progress.hasOlderLog = true;
    }
    if (span.from > span.untilSecond) {
        return;
    }
    m_progress.running = true;
    publishProgress();

    const auto counter = makeCounter(m_server, m_server.background(), span);
    FanoutCounter &ledger = *counter;
    LogStretch stretch;
    QString failure;
    try {
        m_server.background().dropIfDead();
        persist(ledger, [&](bool isRetry) {
            if (request.isFurther || isRetry) {
                requireSameLog(request);
            }
            stretch = findStretch(m_server, span, request.byteBudget,
                                  request.isFurther ? std::optional(m_earliestFile) : std::nullopt);
        });
        if (stretch.startsAtBudget) {
            ledger.skipFirstSecond();
        }
        m_progress.bytesTotal = stretch.bytes;
        if (!stretch.firstFile.isEmpty()) {
            follow(request, ledger, stretch.firstFile, stretch.reachesPresent);
        } else if (!stretch.startsAtBudget) {
            m_progress.hasOlderLog &= !request.extendsHistory;
            return;
        }
    } catch (const Error &error) {
        failure = Text::tr("The look-back stopped early. %1").arg(error.message());
    }
    ledger.closeAll();
    publishLedger(m_server, ledger);

    const bool hasRead = ledger.read() != LogPosition();
    const TimeRange covered = hasRead ? ledger.covered() : TimeRange{span.untilSecond, span.untilSecond};
    if (stretch.startsAtBudget && covered.from > span.from) {
        m_progress.limitedByBudget = true;
        m_progress.note = Text::tr("The look-back starts later than asked, to stay within its budget of %1 of binlog.")
                              .arg(QLocale().formattedDataSize(request.byteBudget, 1, QLocale::DataSizeSIFormat));
    } else if (hasRead && covered.from > span.from && request.extendsHistory) {
        m_progress.note = Text::tr("The look-back starts at the server's oldest binlog.");
    }
    if (request.extendsHistory && hasRead) {
        m_earliestFile = LogPosition::in(stretch.firstFile, 0).file;
        m_earlier =
            CountedSpan{.until = ledger.firstCounted(), .untilSecond = std::min(covered.from, span.untilSecond)};
        m_progress.hasOlderLog = stretch.hasOlderFiles || covered.from == span.from;
    }
    if (!failure.isEmpty() || (m_isCancelled && !ledger.hasEnded())) {
        m_progress.note = failure.isEmpty() ? Text::tr("The look-back was cancelled.") : failure;
        const Time end = std::min(span.untilSecond, span.to.value_or(Time::max()));
        m_server.publish({.coverage = {{{hasRead ? covered.to : span.from, end}, Quality::Gap, m_progress.note}}});
        if (hasRead && !ledger.hasEnded()) {
            const Checkpoint reached = ledger.checkpoint();
            request.extendsHistory = false;
            request.isFurther = true;
            if (reached.time >= span.from) {
                request.span.from = reached.time;
                request.span.start = ledger.read();
                request.span.file = reached.file;
                m_unfinished = request;
            } else {
                m_earlier = CountedSpan{.until = span.until, .untilSecond = span.untilSecond};
            }
        }
    }
}

void History::follow(const Request &request, FanoutCounter &ledger, const QString &file, bool reachesPresent)
{
    Session &session = m_server.background();
    SteadyClock::time_point lastProgress;
    const auto onTurn = [&] {
        if (SteadyClock::now() >= lastProgress + progressEvery) {
            lastProgress = SteadyClock::now();
            m_progress.bytesRead = std::min(ledger.bytesRead(), m_progress.bytesTotal);
            publishProgress();
        }
        return !m_isCancelled;
    };
    const ServerSettings settings = m_server.settings();
    const Following following{m_server, session, ledger, onTurn, reachesPresent, settings.logsCommitTimes};
    const std::optional<BlindSpot> blindSpot = session.read(findBlindSpot, m_server.pipeline(), settings);
    ledger.setBlindSpot(blindSpot && blindSpot->coversHistory ? blindSpot->message() : QString());

    ++m_streams;
    const auto countStream = qScopeGuard([this] { --m_streams; });
    persist(ledger, [&](bool isRetry) {
        if (isRetry) {
            requireSameLog(request);
        }
        const LogPosition start =
            ledger.read() == LogPosition() ? LogPosition::in(file, firstEventOffset) : ledger.read();
        TransactionReader reader(
            m_server.readingContext(session, request.span.start ? Time() : request.span.from - leadIn));
        followLog(following, std::make_unique<BinlogStream>(m_server.login(), fileNameAt(start, file), start.offset),
                  reader);
    });
    settleWithTodaysFanout(following);
    m_progress.bytesRead = m_progress.bytesTotal;
}

} // namespace joinwatch
