#include "app/watch/file_replay.h"

#include "app/binlog/binlog_files.h"
#include "app/binlog/binlog_stream.h"
#include "app/watch/log_counter.h"
#include "app/watch/log_map.h"
#include "models/causes/server_cause.h"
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
    FileReplay(Subscribers &subscribers, const Watch &watch, const std::atomic<bool> &isCancelled)
        : m_subscribers(subscribers)
        , m_server(subscribers.server())
        , m_watch(watch)
        , m_isCancelled(isCancelled)
    {}

    void run();

private:
    bool serverContinues(const LocalBinlog &file);
    bool follows(const LocalBinlog &previous, const LocalBinlog &file) const;
    bool read(LocalBinlog file);
    QStringList problemTexts() const;
    void endRun(const LocalBinlog *continuedOnServer);
    LogCounter::Following following(bool reachesPresent);

    Subscribers &m_subscribers;
    Server &m_server;
    const Watch &m_watch;
    const std::atomic<bool> &m_isCancelled;
    LookBackProgress m_progress{.running = true};
    SteadyClock::time_point m_lastProgress;
    std::optional<quint32> m_serversOwnId; ///< Set if positions in the files are positions in the server's log.
    std::optional<TimeRange> m_covered;
    std::vector<Cause> m_problems;

    // For a run of files with nothing missing between them.
    std::optional<LogCounter> m_counter;
    qint64 m_bytesOfEarlierRuns = 0;
};

bool FileReplay::serverContinues(const LocalBinlog &file)
{
    if (file.serverId != m_server.settings().serverId || !m_server.settings().logsChanges) {
        return false;
    }
    try {
        const LogMap map(m_server, m_server.foreground());
        const LogPosition end{file.number, static_cast<quint64>(file.size)};
        return map.nameOf(file.number) == file.name && map.isUnbrokenFrom(end)
               && map.bytesBetween(end, LogPosition::never()) <= std::min(maxBytesToPresent, m_watch.byteBudget)
               && map.creationTimeOf(file.number) == file.created;
    } catch (const MysqlError &) {
        return false; // Files need no replication privileges.
    }
}

bool FileReplay::follows(const LocalBinlog &previous, const LocalBinlog &file) const
{
    if (file.serverId != previous.serverId) {
        return false;
    }
    const bool followsInTime = std::chrono::abs(file.created - m_counter->checkpoint().time) <= rotationTolerance;
    if (file.number == 0 || previous.number == 0) {
        return followsInTime;
    }
    return file.number == previous.number + 1 && (!previous.wasInUse || followsInTime);
}

LogCounter::Following FileReplay::following(bool reachesPresent)
{
    const auto onTurn = [this] {
        if (SteadyClock::now() >= m_lastProgress + fileProgressEvery) {
            m_lastProgress = SteadyClock::now();
            m_progress.bytesRead = std::min(m_bytesOfEarlierRuns + m_counter->bytesRead(), m_progress.bytesTotal);
            m_subscribers.publish({.lookBack = m_progress});
        }
        return !m_isCancelled;
    };
    return {.onTurn = onTurn, .reachesPresent = reachesPresent};
}

/// Returns whether it was read to its end.
bool FileReplay::read(LocalBinlog file)
{
    if (!m_counter) {
        // A backlog in the range that is shown can come from before it.
        const Time from = m_watch.from ? *m_watch.from - Watch::historyForStatus - Watch::longestLeadIn : Time();
        m_counter.emplace(m_subscribers, m_server.foreground(), CountedSpan{.from = from, .to = m_watch.to});
        m_counter->startReading(from - Seconds(10));
    }
    if (file.serverId != m_serversOwnId) {
        file.number = 0; // Its positions must never be taken to have passed those of look-ups.
    }
    try {
        return m_counter->follow(std::make_unique<BinlogFileReader>(file), following(false));
    } catch (const MysqlError &) {
        throw;
    } catch (const Error &error) {
        const Time last = std::max(m_counter->checkpoint().time, file.created);
        m_subscribers.publish({.coverage = {{oneSecond(last), Quality::Incomplete, error.message()}}});
        m_progress.note = error.message();
        return false;
    }
}

void FileReplay::endRun(const LocalBinlog *continuedOnServer)
{
    m_counter->endAt(m_counter->read(), m_counter->checkpoint().time);
    if (continuedOnServer) {
        try {
            m_counter->follow(
                std::make_unique<BinlogStream>(m_server.open(), continuedOnServer->name, continuedOnServer->size),
                following(true));
        } catch (const MysqlError &error) {
            m_progress.note = error.message(); // N is then today's, and is marked so.
        }
    }
    m_counter->settleWithTodaysFanout(following(false).onTurn);

    const TimeRange covered = m_counter->covered();
    if (m_covered && !covered.isEmpty()) {
        const bool overlaps = covered.from + rotationTolerance < m_covered->to;
        const TimeRange between = overlaps ? TimeRange{covered.from, std::min(covered.to, m_covered->to)}
                                           : TimeRange{m_covered->to - Seconds(1), covered.from + Seconds(1)};
        const Cause cause(overlaps ? ServerCause::FilesOverlap : ServerCause::MissingBetweenFiles);
        m_subscribers.publish({.coverage = {{between, overlaps ? Quality::Incomplete : Quality::Gap, cause},
                                            {oneSecond(covered.from), Quality::Incomplete, cause}}});
    }
    if (!covered.isEmpty()) {
        m_covered = covered;
    }
    m_bytesOfEarlierRuns += m_counter->bytesRead();
    m_counter.reset();
}

QStringList FileReplay::problemTexts() const
{
    QStringList texts;
    std::ranges::transform(m_problems, std::back_inserter(texts),
                           [](const Cause &problem) { return describe(problem); });
    return texts;
}

void FileReplay::run()
{
    std::vector<LocalBinlog> files;
    for (const QString &path : m_watch.binlogFiles) {
        try {
            files.push_back(LocalBinlog::inspect(path));
        } catch (const Error &error) {
            m_problems.emplace_back(error.message());
        }
    }
    files = inLogOrder(std::move(files));
    if (files.empty()) {
        throw Error(joinSentences(problemTexts()));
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
        const bool isPastWindow = m_counter->hasEnded();
        if (isLast || isPastWindow || !isWhole || !follows(*file, *std::next(file))) {
            endRun(isLast && isWhole && m_serversOwnId ? &*file : nullptr);
        }
        if (isPastWindow) {
            break;
        }
    }
    if (m_counter) {
        endRun(nullptr);
    }

    Update last;
    if (m_isCancelled) {
        m_problems.emplace_back(ServerCause::FilesCancelled);
    }
    if (!m_covered || m_covered->to <= m_watch.from) {
        throw Error(joinSentences(problemTexts() << describe(m_progress.note)
                                                 << Text::tr("The files hold nothing of the time asked for.")));
    }
    for (const Cause &problem : m_problems) {
        last.coverage.push_back({oneSecond(m_covered->to - Seconds(1)), Quality::Incomplete, problem});
        m_progress.note = problem;
    }
    m_progress.running = false;
    m_progress.bytesRead = m_progress.bytesTotal;
    last.lookBack = m_progress;
    m_subscribers.publish(last);
}

} // namespace

void replayFiles(Subscribers &subscribers, const Watch &watch, const std::atomic<bool> &isCancelled)
{
    FileReplay(subscribers, watch, isCancelled).run();
}

} // namespace joinwatch
