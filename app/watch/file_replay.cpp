#include "app/watch/file_replay.h"

#include "app/binlog/binlog_files.h"
#include "app/binlog/binlog_stream.h"
#include "app/watch/follow_log.h"
#include "app/watch/start_file.h"
#include "models/core/joining.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

/// So much more of the server's log is worth reading to learn N as it was.
constexpr qint64 maxBytesToPresent = 256'000'000;
constexpr Seconds rotationTolerance{2};
constexpr Milliseconds fileProgressEvery{250};

class FileReplay
{
public:
    FileReplay(WatchedServer &server, const Watch &watch, const std::atomic<bool> &isCancelled)
        : m_server(server)
        , m_watch(watch)
        , m_isCancelled(isCancelled)
    {}

    void run();

private:
    bool serverContinues(const LocalBinlog &file);
    bool follows(const LocalBinlog &previous, const LocalBinlog &file) const;
    bool read(LocalBinlog file);
    void endRun(const LocalBinlog *continuedOnServer);
    Following following(bool reachesPresent);

    WatchedServer &m_server;
    const Watch &m_watch;
    const std::atomic<bool> &m_isCancelled;
    LookBackProgress m_progress{.running = true};
    SteadyClock::time_point m_lastProgress;
    std::optional<quint32> m_serversOwnId; ///< Set if positions in the files are positions in the server's log.
    std::optional<TimeRange> m_covered;
    QStringList m_problems;

    // For a run of files with nothing missing between them.
    std::unique_ptr<FanoutCounter> m_ledger;
    std::optional<TransactionReader> m_reader;
    qint64 m_bytesOfEarlierRuns = 0;
};

bool FileReplay::serverContinues(const LocalBinlog &file)
{
    if (file.serverId != m_server.settings().serverId || !m_server.settings().logsChanges) {
        return false;
    }
    try {
        const std::vector<BinlogFile> files = m_server.foreground().read(readBinlogFiles);
        const LogPosition end{file.number, static_cast<quint64>(file.size)};
        return std::ranges::count(files, file.name, &BinlogFile::name) > 0 && holdsPosition(files, end)
               && bytesBetween(files, end, LogPosition::never()) <= std::min(maxBytesToPresent, m_watch.byteBudget)
               && readCreationTime(m_server.login(), file.name) == file.created;
    } catch (const MysqlError &) {
        return false; // Files need no replication privileges.
    }
}

bool FileReplay::follows(const LocalBinlog &previous, const LocalBinlog &file) const
{
    if (file.serverId != previous.serverId) {
        return false;
    }
    const bool followsInTime = std::chrono::abs(file.created - m_ledger->checkpoint().time) <= rotationTolerance;
    if (file.number == 0 || previous.number == 0) {
        return followsInTime;
    }
    return file.number == previous.number + 1 && (!previous.wasInUse || followsInTime);
}

Following FileReplay::following(bool reachesPresent)
{
    const auto onTurn = [this] {
        if (SteadyClock::now() >= m_lastProgress + fileProgressEvery) {
            m_lastProgress = SteadyClock::now();
            m_progress.bytesRead = std::min(m_bytesOfEarlierRuns + m_ledger->bytesRead(), m_progress.bytesTotal);
            m_server.publish({.lookBack = m_progress});
        }
        return !m_isCancelled;
    };
    return {m_server, m_server.foreground(), *m_ledger, onTurn, reachesPresent};
}

/// Returns whether it was read to its end.
bool FileReplay::read(LocalBinlog file)
{
    if (!m_ledger) {
        const Time from = m_watch.from.value_or(Time());
        m_ledger = makeCounter(m_server, m_server.foreground(), CountedSpan{.from = from, .to = m_watch.to});
        m_reader.emplace(m_server.readingContext(m_server.foreground(), from - Seconds(10)));
    }
    if (file.serverId != m_serversOwnId) {
        file.number = 0; // Its positions must never be taken to have passed those of look-ups.
    }
    try {
        return followLog(following(false), std::make_unique<BinlogFileReader>(file), *m_reader);
    } catch (const MysqlError &) {
        throw;
    } catch (const Error &error) {
        const Time last = std::max(m_ledger->checkpoint().time, file.created);
        m_server.publish({.coverage = {{oneSecond(last), Quality::Incomplete, error.message()}}});
        m_progress.note = error.message();
        return false;
    }
}

void FileReplay::endRun(const LocalBinlog *continuedOnServer)
{
    m_ledger->endAtLastRead();
    if (continuedOnServer) {
        try {
            followLog(
                following(true),
                std::make_unique<BinlogStream>(m_server.login(), continuedOnServer->name, continuedOnServer->size),
                *m_reader);
        } catch (const MysqlError &error) {
            m_progress.note = error.message(); // N is then today's, and is marked so.
        }
    }
    settleWithTodaysFanout(following(false));

    const TimeRange covered = m_ledger->covered();
    if (m_covered && !covered.isEmpty()) {
        const bool overlaps = covered.from + rotationTolerance < m_covered->to;
        const TimeRange between = overlaps ? TimeRange{covered.from, std::min(covered.to, m_covered->to)}
                                           : TimeRange{m_covered->to - Seconds(1), covered.from + Seconds(1)};
        const QString cause = overlaps ? Text::tr("The binlog files overlap in time, so changes may be counted twice.")
                                       : Text::tr("Part of the binlog is missing between the files.");
        m_server.publish({.coverage = {{between, overlaps ? Quality::Incomplete : Quality::Gap, cause},
                                       {oneSecond(covered.from), Quality::Incomplete, cause}}});
    }
    if (!covered.isEmpty()) {
        m_covered = covered;
    }
    m_bytesOfEarlierRuns += m_ledger->bytesRead();
    m_ledger.reset();
}

void FileReplay::run()
{
    std::vector<LocalBinlog> files;
    for (const QString &path : m_watch.binlogFiles) {
        try {
            files.push_back(LocalBinlog::inspect(path));
        } catch (const Error &error) {
            m_problems.append(error.message());
        }
    }
    files = inLogOrder(std::move(files));
    if (files.empty()) {
        throw Error(joinSentences(m_problems));
    }
    for (const LocalBinlog &file : files) {
        m_progress.bytesTotal += file.size;
    }
    if (serverContinues(files.back())) {
        m_serversOwnId = files.back().serverId;
    }

    for (auto file = files.begin(); file != files.end() && !m_isCancelled && !m_server.isStopping(); ++file) {
        const bool isWhole = read(*file);
        const bool isLast = std::next(file) == files.end();
        const bool isPastWindow = m_ledger->hasEnded();
        if (isLast || isPastWindow || !isWhole || !follows(*file, *std::next(file))) {
            endRun(isLast && isWhole && m_serversOwnId ? &*file : nullptr);
        }
        if (isPastWindow) {
            break;
        }
    }
    if (m_ledger) {
        endRun(nullptr);
    }

    Update last;
    if (m_isCancelled) {
        m_problems.append(Text::tr("Reading was cancelled."));
    }
    if (!m_covered) {
        throw Error(joinSentences(m_problems << describe(m_progress.note)
                                             << Text::tr("The files hold nothing of the time asked for.")));
    }
    for (const QString &problem : m_problems) {
        last.coverage.push_back({oneSecond(m_covered->to - Seconds(1)), Quality::Incomplete, problem});
        m_progress.note = problem;
    }
    m_progress.running = false;
    m_progress.bytesRead = m_progress.bytesTotal;
    last.lookBack = m_progress;
    m_server.publish(std::move(last));
}

} // namespace

void replayFiles(WatchedServer &server, const Watch &watch, const std::atomic<bool> &isCancelled)
{
    FileReplay(server, watch, isCancelled).run();
}

} // namespace joinwatch
