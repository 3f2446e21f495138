#pragma once

#include "models/timeline/samples.h"

#include <functional>
#include <memory>
#include <span>

namespace joinwatch {

/// What the documents say of one sampled change.
enum class Arrival {
    Arrived, ///< Those that were read hold its value or a later one.
    Waiting, ///< One of them provably predates it.
    Unclear, ///< It has no document or compared field, or its row has moved on and the documents do not tell.
};

/// A document that is not as its rows are now.
struct StaleDocument
{
    QString id;
    std::vector<int> roles;     ///< Whose fields differ. A missing document counts for the primary table.
    std::size_t rowsDigest = 0; ///< Stays the same for as long as the rows' values in those fields do.
};

struct SpotCheck
{
    int compared = 0; ///< Of the random ones.
    std::vector<StaleDocument> stale;
};

/// What the probe asks of the comparer. Each look costs one search, and may throw Error.
struct ProbeLooks
{
    /// One answer for each change.
    std::function<std::vector<Arrival>(std::span<const RowChange> changes)> arrivalsOf;
    /// Compares about `count` documents chosen at random, and those with the ids in `again`.
    std::function<SpotCheck(int count, const QStringList &again)> spotCheck;
    /// By the MySQL server's clock.
    std::function<PreciseTime()> now;
};

/// Finds how far the sync has come in each join, by choosing which sampled changes to look for. It does no I/O.
class FreshnessProbe
{
public:
    struct Budget
    {
        Seconds period{1}; ///< Between rounds.
        int looksPerRound = 6;
        int looksAtTheEnd = 24; ///< No round follows the last, so it may go on until it has found each front.
        int changesPerLook = 32;
    };

    FreshnessProbe(int roleCount, const Budget &budget);
    ~FreshnessProbe();

    /// Changes may come in any order.
    void add(const RowChange &change);
    /// Forgets what it has seen, after the index or its fields have changed.
    void startOver();
    /// One reading for each join that it knows anything of. If a look throws, what was learnt before it is kept.
    std::vector<JoinReading> round(const ProbeLooks &looks, bool isLast);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace joinwatch
