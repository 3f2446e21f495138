#pragma once

#include "models/timeline/samples.h"

#include <random>

namespace joinwatch {

/// Picks the changed rows of one join that the freshness probe will look for in search.
///
/// Time is cut into windows, each with a quota that falls with age. The picks are spread over as many rows as the
/// window before had. A large transaction also gives its first row, its last, and a few between, since it alone can
/// keep a sync busy for minutes.
class RowSampler
{
public:
    /// Where a row stands in its statement.
    struct Place
    {
        bool opensLongEvent = false;
        bool endsStatement = false;
    };

    /// A few joined rows can be a whole index's worth of documents, so any two make a transaction large.
    explicit RowSampler(Side side)
        : m_largeTransactionRows(side == Side::Primary ? 100 : 2)
    {}

    void begin(PreciseTime committed, PreciseTime now);
    /// Counts a row, and returns whether to offer it. This runs for every row, so it decodes nothing.
    bool wants(Place place)
    {
        ++m_rowsInWindow;
        ++m_rowsInTransaction;
        m_place = place;
        return isDue() || isFirstOfLarge() || isInsideLarge() || isLastOfLarge();
    }
    /// Returns whether a row that wants() asked for is worth describing. A key that was just picked is not.
    bool accepts(size_t keyHash);
    void add(RowChange change);
    /// What has been picked may have been rolled back.
    void withdraw();
    void commit(std::vector<RowChange> &samples);

private:
    enum class Reason { Due, First, Inside, Last };
    struct Pick
    {
        RowChange change;
        Reason reason;
    };

    bool isDue() const { return m_rowsInWindow >= m_nextPick; }
    bool isFirstOfLarge() const { return m_rowsInTransaction == 1 && m_place.opensLongEvent && m_takesLarge; }
    bool isInsideLarge() const { return m_rowsInTransaction >= m_nextInsideLarge; }
    bool isLastOfLarge() const { return m_place.endsStatement && m_rowsInTransaction >= m_leastLarge; }
    void planNextPick();

    Time m_windowEnd;
    int m_quota = 0;
    int m_picks = 0;
    qint64 m_stride = 1; ///< The rows expected for each pick.
    qint64 m_rowsInWindow = 0;
    qint64 m_nextPick = 0;
    qint64 m_refusals = 0;
    std::array<size_t, 4> m_recentKeys{};
    std::minstd_rand m_random;

    qint64 m_largeTransactionRows;
    bool m_takesLarge = true; ///< None has been sampled in this window.
    qint64 m_leastLarge = m_largeTransactionRows;
    qint64 m_rowsInTransaction = 0;
    qint64 m_nextInsideLarge = 0;
    Place m_place;
    std::vector<Pick> m_picked; ///< Of the open transaction, in its order.
};

} // namespace joinwatch
