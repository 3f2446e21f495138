#pragma once

#include "models/timeline/attribution.h"
#include "models/timeline/coverage_map.h"
#include "models/timeline/hour_column.h"
#include "models/timeline/packed_readings.h"
#include "models/timeline/update.h"

#include <functional>
#include <map>

namespace joinwatch {

enum class Metric {
    // Of one table, or of all.
    Inserts,
    Updates,
    Deletes,
    Rows, ///< Of all tables: the combined changes.
    Triggered,
    Avoidable,
    Guessed,
    AtMostMore,
    // Of the whole pipeline only.
    Demand,
    BinlogBytes,
    Delivered,
    NoOps,
};

/// One count per second.
struct Series
{
    static constexpr int allTables = -1;
    static constexpr int primaryTable = 0;

    Metric metric = Metric::Rows;
    int table = allTables; ///< Index into Pipeline::tables().
};

struct Peak
{
    Time time;
    double value = 0;
};

/// All that was seen, by second. Updates may come in any time order.
/// A count reads as zero where nothing was reported: ask coverage() whether that is a real zero or a gap.
class Timeline
{
public:
    /// Beyond this many distinct hours, the one written to longest ago becomes a gap.
    static constexpr std::chrono::hours capacity{14 * 24};

    explicit Timeline(int tableCount);

    void apply(const Update &update);

    int tableCount() const { return m_tableCount; }
    /// From the first to the last second whose changes were seen, at most `capacity` long. Empty at first.
    TimeRange extent() const;
    /// The same as it was at `until`.
    TimeRange extentUntil(Time until) const;
    /// Whether seconds before `time` were seen, be they still held or dropped for room.
    bool sawEarlierThan(Time time) const;
    /// Changes whenever a sample is added to the hours before `time`.
    quint64 revisionBefore(Time time) const;
    /// Of changes: every metric but Delivered and NoOps.
    const CoverageMap &coverage() const { return m_coverage; }
    const CoverageMap &deliveryCoverage() const { return m_deliveryCoverage; }

    qint64 at(Series series, Time time) const;
    qint64 sum(Series series, TimeRange range) const;
    TableCounts counts(int table, TimeRange range) const;
    /// The first second with the largest count.
    Peak peak(Series series, TimeRange range) const;
    /// The peak of each `step` from the start of the range, for charts.
    std::vector<Peak> peaks(Series series, TimeRange range, Seconds step) const;
    /// One count for each second, so the caller bounds the range.
    std::vector<qint64> values(Series series, TimeRange range) const;

    /// In time order.
    std::vector<DelaySample> delays(Side side, TimeRange range) const;
    /// In time order. Days of them are too many to hold unpacked, so a long range is visited instead.
    std::vector<JoinReading> readings(TimeRange range) const;
    void forEachReading(TimeRange range, const std::function<void(const JoinReading &)> &visit) const;
    /// In time order, by their start.
    std::vector<ThrottleSample> throttles(TimeRange range) const;
    /// In time order. Breaches are not among them: see Analysis::breaches.
    std::vector<Event> events(TimeRange range) const;

    /// Most documents first. Loads are lower bounds, and are merged by the minute.
    std::vector<KeyLoad> hotKeys(TimeRange range, int count) const;
    /// Most documents first.
    std::vector<Transaction> largestTransactions(TimeRange range, int count) const;
    /// By table: the transaction that caused most documents through it.
    std::vector<std::optional<Transaction>> largestTransactionByTable(TimeRange range) const;

private:
    struct Hour
    {
        std::vector<HourColumn> columns;
        std::array<std::vector<DelaySample>, 2> delays; ///< By Side, at most one a second.
        std::array<PackedReadings, 60> readings;        ///< By minute.
        std::vector<ThrottleSample> throttles;
        std::vector<Event> events;
        std::array<Attribution, 60> minutes;
        quint64 lastWritten = 0;
    };

    void add(const ChangeSample &sample);
    void add(const DeliverySample &sample);
    void add(const DelaySample &sample);
    void add(const JoinReading &reading);
    void add(const ThrottleSample &sample);
    void add(const Event &event);
    void add(const KeyLoad &load);
    void add(const Transaction &transaction);
    bool hasTable(int table) const { return table >= 0 && table < m_tableCount; }
    Hour &hourFor(Time time);
    Attribution &minuteFor(Time time);
    std::size_t columnOf(Series series) const;

    /// Calls visit(hour, its start, first second, end second) for each stored hour that the range touches.
    template <typename Visitor>
    void forEachHour(TimeRange range, Visitor visit) const;
    std::vector<const Attribution *> minutesIn(TimeRange range) const;

    int m_tableCount;
    std::map<Time, Hour> m_hours; ///< Sparse, so that a stray timestamp costs one hour and no more.
    quint64 m_writes = 0;
    Time m_earliestDropped = Time::max();
    CoverageMap m_coverage;
    CoverageMap m_deliveryCoverage;
};

} // namespace joinwatch
