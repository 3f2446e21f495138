#pragma once

#include "app/search/backoff.h"
#include "app/search/secret_provider.h"
#include "app/source.h"

#include <QTimer>

#include <memory>

namespace joinwatch {

class DocumentFinder;
class Prober;

/// Watches the search side in rounds, one request at a time: first the back end's figures, then freshness.
/// It can be moved to another thread before start(). It never finishes by itself, and retries whatever fails.
class SearchSource : public Source
{
    Q_OBJECT

public:
    ~SearchSource() override;

    void start() final;
    /// Runs one last round. finished() follows within `finishTimeout`, whatever the server does.
    void finish() final;

    /// A secret has been typed, so a refused login is worth another try at once.
    void retryLogin();

    /// What is behind SearchHealth::problem.
    const std::optional<SearchError> &problem() const { return m_problem; }

    static constexpr Seconds finishTimeout{6};

public slots:
    /// Takes every report of the MySQL side. Its RowChanges are what the freshness probe looks for, and its health
    /// and look-back progress say whether all the later changes of those rows are known yet.
    void observe(const joinwatch::Update &update);

protected:
    SearchSource(const Pipeline &pipeline, const Watch &watch, const ServerClock &clock, Seconds interval);

    /// Reads the back end's figures into health() and report(), then calls one of the two, or throws Error.
    virtual void poll(const OnDone &onDone, const OnFailure &onFailure) = 0;
    virtual DocumentFinder &finder() = 0;
    /// Drops whatever is in flight, without an answer.
    virtual void cancel() = 0;
    /// The MySQL side has read history from `from` on.
    virtual void coverHistory(Time /*from*/) {}
    /// A back end with delay figures of its own clears the reasons that they make untrue.
    virtual void amendReasons(SearchHealth &) const {}

    const ServerClock &clock() const { return m_clock; }
    SearchHealth &health() { return m_health; }
    Update &report() { return m_report; }
    /// For a problem that leaves some of the figures readable. Unset: there is none.
    void setProblem(std::optional<SearchError> problem);
    void indexChanged(const QString &description);
    /// When finish() was called, if it has been.
    std::optional<PreciseTime> finishedAt() const { return m_finishedAt; }

private:
    void beginRound();
    void pollSucceeded();
    void pollFailed(const SearchError &error);
    void endRound(Milliseconds rest);
    void giveUp();

    const ServerClock &m_clock;
    Seconds m_interval;
    bool m_isInRound = false;
    bool m_isLastRound = false;
    bool m_hasLastFigures = false;
    std::optional<PreciseTime> m_finishedAt;
    PreciseTime m_lossReportedAt;
    QTimer m_nextRound{this};
    QTimer m_finishDeadline{this};
    Backoff m_backoff;
    std::unique_ptr<Prober> m_prober;
    SearchHealth m_health;
    std::optional<SearchError> m_problem;
    Update m_report;
};

/// The source for `pipeline.search`, which must be set. `clock` must outlive it, and so must whatever `secret`
/// refers to: see searchSecretOf(). Faults in the settings are reported through SearchHealth, like any other.
std::unique_ptr<SearchSource> makeSearchSource(const Pipeline &pipeline, const Watch &watch, const ServerClock &clock,
                                               SecretProvider secret);

} // namespace joinwatch
