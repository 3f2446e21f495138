#pragma once

#include "app/fanout/watched_pipeline.h"
#include "app/search/compare/source_tables.h"
#include "app/verify/log_moment.h"
#include "app/verify/pace.h"

namespace joinwatch::verify {

/// Reads the binlog up to its present end, and on from there at each later call. Calls block, and throw Error.
class ChangeReader
{
public:
    /// A change that can reach search. After a dropped connection, one may be told again.
    struct Touch
    {
        const TouchedRow &row;
        std::vector<int> columns; ///< Positions in the layout; `wholeRow` if it came, went or changed its key.
        LogMoment moment;
    };

    struct Listeners
    {
        std::function<void(const Touch &)> onTouch;
        std::function<void(const RowChange &, LogMoment)> onSample;
        /// A change of no synced column, after which many syncs write the whole document all the same.
        std::function<void(const Touch &)> onUnsyncedTouch = [](const Touch &) {
        };
    };

    static constexpr int wholeRow = -1;

    /// Without a time, it starts about a gigabyte back. Throws if the log cannot be read.
    ChangeReader(Server &server, const compare::SourceTables &tables, Pace &pace, std::optional<Time> from,
                 Listeners listeners);
    Q_DISABLE_COPY_MOVE(ChangeReader)

    void readToEnd();

    /// Its time is the epoch where the log holds all that the server has ever done.
    LogMoment start() const { return m_start; }
    /// Whether the server holds no earlier log than that.
    bool isFromOldest() const { return m_isFromOldest; }
    Time firstTime() const { return m_firstTime; }
    QString fileNameOf(LogPosition position) const { return fileNameAt(position, m_someFile); }
    /// The last transaction whose rows the log does not name, and why.
    const std::optional<std::pair<LogMoment, Cause>> &lastUnnamed() const { return m_lastUnnamed; }

private:
    void stream();
    void touch(const TouchedRow &row);
    void takeBatch();

    Server &m_server;
    const compare::Layout &m_layout;
    Pace &m_pace;
    Listeners m_listeners;
    WatchedPipeline m_pipeline;
    Time m_skipBefore;
    LogMoment m_start;
    Time m_firstTime;
    bool m_isFromOldest = false;
    qint64 m_rowsRead = 0;
    LogPosition m_next;
    QString m_someFile;
    std::unique_ptr<TransactionReader> m_reader;
    std::optional<std::pair<LogMoment, Cause>> m_lastUnnamed;
};

} // namespace joinwatch::verify
