#pragma once

#include "app/binlog/batch.h"

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <mutex>

namespace joinwatch {

/// The rows sampled for the freshness probe, which must hear of every later change to them. The live reader and
/// the look-back share it, and hold its mutex while they use it.
class FollowedRows
{
public:
    std::mutex &mutex() { return m_mutex; }

    /// Returns the farewell to a row that it stops following to make room.
    std::optional<SampledRow> follow(const SampledRow &sample);

    enum class Interest { None, Report, LastReport };
    /// Counts a change to the row. A row that changes very often is given up, so that it cannot flood the probe.
    Interest noteChange(int role, Bytes key, PreciseTime time);

private:
    struct Following
    {
        PreciseTime since;
        int reportsLeft;
    };

    std::mutex m_mutex;
    absl::flat_hash_map<std::string, Following> m_rows;
    std::deque<SampledRow> m_farewells; ///< Oldest row first.
};

/// Picks the changes whose arrival in search is timed: one a second for each side, and fewer of older ones.
class RowSampler
{
public:
    explicit RowSampler(FollowedRows &followed)
        : m_followed(followed)
    {}

    FollowedRows &followed() { return m_followed; }

    void begin(PreciseTime committed, PreciseTime now);
    PreciseTime time() const { return m_time; }
    /// A large transaction is wanted more, since its last row waits longest.
    bool wants(int role, qint64 rowsSoFar) const;
    void offer(SampledRow sample);
    /// The row changed again in the same transaction, so the offered value will never show.
    void withdraw(int role, Bytes key);
    void withdrawAll() { m_offers = {}; }
    void commit(Remarks &remarks);

private:
    FollowedRows &m_followed;
    PreciseTime m_time;
    Milliseconds m_interval{};
    std::array<PreciseTime, 2> m_lastTaken{};
    std::array<std::optional<SampledRow>, 2> m_offers; ///< For the primary side and the secondary side.
};

} // namespace joinwatch
