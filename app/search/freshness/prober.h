#pragma once

#include "app/search/backoff.h"
#include "app/search/freshness/freshness_tracker.h"
#include "app/source.h"

#include <array>

namespace joinwatch {

/// Measures the freshness of both sides with a few searches a round.
class Prober
{
public:
    static constexpr int searchesPerSide = 3;
    /// No round follows the last one, so it may go on until it has found the front of a backlog.
    static constexpr int searchesPerSideAtEnd = 12;

    Prober(const Pipeline &pipeline, const Watch &watch, const ServerClock &clock, Seconds interval);
    Q_DISABLE_COPY_MOVE(Prober)

    void observe(const Update &update);
    /// Runs one round's searches. A failure ends the round early, and becomes the reason for "not measured".
    void search(DocumentFinder &finder, bool isLastRound, const OnDone &onDone);
    /// Adds what the round found.
    void endRound(Update &report, SearchHealth &health);

    /// After the index has changed.
    void forgetFields() { m_fieldsReadAt.reset(); }

private:
    void searchNext();
    void searchFailed(const SearchError &error);
    QString obstacle() const;
    FreshnessTracker &trackerOf(Side side) { return m_trackers[static_cast<size_t>(side)]; }

    const ServerClock &m_clock;
    FieldMap m_fields;
    std::array<FreshnessTracker, 2> m_trackers;
    PreciseTime m_localStart = localNow();
    std::optional<std::chrono::steady_clock::time_point> m_fieldsReadAt;

    QString m_whyOff;
    QString m_mysqlObstacle;
    QString m_searchFailure;
    Backoff m_backoff;
    std::chrono::steady_clock::time_point m_restUntil;

    DocumentFinder *m_finder = nullptr;
    int m_searchesLeft = 0; ///< The sides take turns.
    OnDone m_onDone;
};

} // namespace joinwatch
