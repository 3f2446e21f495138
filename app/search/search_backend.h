#pragma once

#include "app/search/compare/document_index.h"
#include "app/search/probe/freshness_probe.h"
#include "app/search/search_error.h"
#include "app/search/secret_provider.h"
#include "app/source.h"

namespace joinwatch {

/// A lasting state is an event again after this long, so that an excerpt of a recording holds it too.
constexpr std::chrono::hours statesRepeatedAfter{6};

/// One of the figures that the service itself publishes.
struct ServiceMetric
{
    QString name;
    QString unit;
    bool isDelay = false;
    bool isListed = false;
    std::optional<Time> time; ///< Of its latest datapoint.
    double value = 0;
};

/// What the search side knows after a round.
struct SearchReport
{
    Update update; ///< Of this round alone. The rest carries over.
    SearchHealth health;
    std::optional<SearchError> problem; ///< What is behind SearchHealth::problem.
    Cause whyUnseen;                    ///< Why no search would show a write.
    std::vector<ServiceMetric> metrics;

    void setProblem(std::optional<SearchError> error)
    {
        health.problem = error ? error->message() : QString();
        problem = std::move(error);
    }
};

/// One kind of search service. It belongs to the thread that made it, and its calls block.
class SearchBackend
{
public:
    virtual ~SearchBackend() = default;

    /// Reads the service's own figures, and sets or clears a problem that leaves some of them readable.
    /// `finishedAt` is set for the last poll. Throws Error.
    virtual void poll(SearchReport &report, std::optional<PreciseTime> finishedAt) = 0;
    /// The MySQL side has read history from `from` on.
    virtual void coverHistory(Time /*from*/) {}

    /// Valid once a poll has succeeded.
    virtual compare::DocumentIndex &documents() = 0;
    virtual FreshnessProbe::Budget budget() const = 0;
    virtual int documentsToLearnFrom() const = 0;
};

/// For `pipeline.search`, which must be set. `clock` must outlive it, and so must whatever `secret` refers to.
/// Its calls fail at once when `stop` is requested.
std::unique_ptr<SearchBackend> makeSearchBackend(const Pipeline &pipeline, const Watch &watch, const ServerClock &clock,
                                                 SecretProvider secret, const std::stop_token &stop);

} // namespace joinwatch
