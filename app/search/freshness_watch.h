#pragma once

#include "app/mysql/session.h"
#include "app/search/backoff.h"
#include "app/search/compare/comparer.h"
#include "app/search/search_backend.h"

namespace joinwatch {

/// Runs the freshness probe on the comparer: it decides when to learn, when to leave a server alone, and what to say
/// of the joins that cannot be measured. For one thread.
class FreshnessWatch
{
public:
    /// MySQL is not connected to until it is being watched and there is something to compare.
    FreshnessWatch(const Pipeline &pipeline, const Watch &watch, const ServerClock &clock, SearchBackend &backend,
                   std::function<Connection()> openMysql, const std::stop_token &stop);

    /// Takes every report of the MySQL side.
    void observe(const Update &update);
    /// After the index has changed.
    void forget();
    /// Blocks. What fails becomes the reason why the joins are not measured.
    void round(bool isLast, SearchReport &report);

private:
    using Instant = std::chrono::steady_clock::time_point;

    /// How often the log has shown something to change.
    struct ChangeCount
    {
        qint64 all = 0;
        qint64 whenLearnt = 0;

        /// Whether the fields were learnt from next to none, and there are now many more.
        bool isNews() const
        {
            constexpr int enoughChanges = 4;
            return whenLearnt < enoughChanges && all > 2 * whenLearnt;
        }
    };

    Cause obstacle() const;
    void probe(bool isLast, SearchReport &report);
    void learnIfDue();
    bool hasLogNews() const;
    std::vector<Arrival> arrivalsOf(std::span<const RowChange> changes);
    SpotCheck spotCheck(int count, const QStringList &again);
    bool isProof(compare::ColumnId column) const;

    Pipeline m_pipeline;
    const ServerClock &m_clock;
    SearchBackend &m_backend;
    Cause m_whyOff;
    std::stop_token m_stop;
    Session m_session;
    compare::ChangeLog m_log;
    FreshnessProbe m_probe;
    std::optional<compare::Comparer> m_comparer;

    std::optional<MysqlHealth> m_mysql;
    Cause m_failure;
    Backoff m_backoff;
    Instant m_restUntil;
    Instant m_loadCheckDue;
    Instant m_selectsPaidUntil;

    Instant m_learntAt;
    Seconds m_learningInterval{};
    std::map<std::pair<int, QString>, ChangeCount> m_changesByColumn; ///< Of updates alone.
    std::map<int, ChangeCount> m_changesByRole;
    /// When a doubtful field was last found holding a value that its row had long lost.
    std::map<compare::ColumnId, Instant> m_seenStale;
};

} // namespace joinwatch
