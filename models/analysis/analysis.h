#pragma once

#include "models/analysis/status.h"
#include "models/core/masking.h"
#include "models/timeline/observation.h"

#include <QTimeZone>

namespace joinwatch {

// Throughout, an unset figure is unknown: it is never shown as zero.

/// A rate against its limit, in rows, documents or bytes a second.
struct RateFigure
{
    LimitKind kind = LimitKind::Combined;
    std::optional<double> value; ///< The mean of the last 10 s.
    double limit = 0;
    Status status = Status::Unknown;
    Basis basis = Basis::Measured;      ///< Of `value`.
    std::optional<double> mean;         ///< Over the seen seconds of the range.
    std::optional<Peak> peak;           ///< The busiest second of the range.
    Seconds timeOverLimit{};            ///< Seconds of the range whose count is above the limit.
    Basis rangeBasis = Basis::Measured; ///< Of `mean`, `peak` and `timeOverLimit`.
};

struct FanoutFigure
{
    std::optional<double> value;     ///< Weighted N over the last 60 s. Also unset when no secondary row changed.
    std::optional<double> overRange; ///< Weighted N over the whole range.
    double limit = 0;
    Status status = Status::Unknown;
    Basis basis = Basis::Measured;  ///< Of `value`. That of `overRange` is Analysis::basis.
    std::optional<qint64> worstKey; ///< The largest N in any census, or of a hot key of the last 60 s.
    bool atRisk = false;            ///< A ratio or some key is above the limit. Does not colour the verdict.
};

/// The throughput of the writer that primary and triggered writes share, in documents a second.
struct Capacity
{
    enum class Origin { Assumed, Configured, Observed };

    double low = 0;
    double high = 0; ///< Equals `low` unless assumed.
    Origin origin = Origin::Assumed;
    bool limitedByBytes = false; ///< The engine's byte limit lowered `high`.
};

/// What keeps arriving each second, one-off bursts aside.
struct Load
{
    double primary = 0;
    double combined = 0;
    double triggered = 0;
};

/// A job that keeps coming back. Its size is what one run adds; without such a job, that is zero.
struct RecurringJob
{
    double size = 0;
    FractionalSeconds period{1};
    FractionalSeconds dueIn{};

    double rate() const { return size / period.count(); }
};

/// The heaviest recurring job within each part of a Load.
struct RecurringJobs
{
    RecurringJob primary;
    RecurringJob combined;
    RecurringJob triggered;
};

/// Documents not yet written at the end of the range. A lower bound, since what was queued before `since` is unknown.
struct Backlog
{
    std::optional<double> documents; ///< Unset without data, or where the limits are not enforced.
    double primaryDocuments = 0;
    double secondaryDocuments = 0;
    Status status = Status::Unknown;
    Basis basis = Basis::Modelled;
    FractionalSeconds primaryDelay{}; ///< The age of the oldest queued write.
    FractionalSeconds secondaryDelay{};
    FractionalSeconds primaryWait{}; ///< How long a change made now will wait.
    FractionalSeconds secondaryWait{};
    std::optional<FractionalSeconds> clearsIn; ///< Zero with no backlog. Unset: not at this load.
    double growthPerSecond = 0;                ///< Negative while it falls.
    Time since;                                ///< Where the history starts.
    std::optional<Time> began;                 ///< When the queues were last empty.
    std::optional<Peak> peak;                  ///< Within the range.
    bool inherited = false;                    ///< Measurement shows a backlog that the model lacks: read further back.
    bool isLeftByAStop = false;                ///< Search is still working off what queued during Delivery::lastStop.
    std::optional<LimitKind> heldBy; ///< The limit that holds up most of it. Unset: none, or the writer's capacity.
    bool contradicted = false;       ///< Measurement shows less than the model, and these figures follow measurement.

    bool exceedsModel() const { return inherited || isLeftByAStop; }
};

/// The measured delay of one side.
struct Freshness
{
    std::optional<FractionalSeconds> delay; ///< The latest, unless it is out of date.
    bool atLeast = false;                   ///< The change had not shown yet.
    bool hasLateArrivals = false;    ///< A recent one has shown late, so the delay is known to be about this long.
    Status status = Status::Unknown; ///< Unknown, when not measured, does not colour the verdict.
    std::optional<FractionalSeconds> worst; ///< Within the range.
    QString notMeasured;                    ///< Why `delay` is unset, as a sentence.
};

/// The search side's writes.
struct Delivery
{
    std::optional<qint64> delivered; ///< Over the polled seconds of the range.
    std::optional<qint64> noOps;
    Seconds polled{};                         ///< How much of the range search was watched for.
    std::optional<double> perSecond;          ///< The mean of the last 10 s.
    std::optional<double> throttledPerSecond; ///< Alibaba Cloud's latest figure.
    bool stopped = false;                     ///< Nothing for a minute, although writes were due.
    std::optional<TimeRange> lastStop;        ///< The latest such time that bears on the range. It may still last.
    qint64 unansweredUpdates = 0; ///< Primary updates in such a silence that may have changed no synced column.
};

/// A stretch in which a rate's 10 s mean was above its limit.
struct Breach
{
    LimitKind kind = LimitKind::Combined; ///< See effectOf().
    TimeRange range;                      ///< From the first to the last second above the limit.
    Peak peak;
    double limit = 0;
    double excess = 0; ///< What was counted in the range, less what the limit allows.
};

/// N over the referenced keys of one join.
struct Distribution
{
    qint64 keys = 0;
    qint64 p50 = 0;
    qint64 p99 = 0;
    qint64 max = 0;
    qint64 keysOverLimit = 0;
    std::array<qint64, Census::bucketTops.size() + 1> histogram{}; ///< Keys by Census::bucketTops.
    bool finished = false; ///< Until then it covers only `progress` of the keys.
    double progress = 0;
};

/// One edge of the join map.
struct JoinFigures
{
    int role = 0;
    int table = 0;
    std::optional<double> ratio;
    Basis ratioBasis = Basis::Estimated;
    std::optional<Distribution> distribution;
    bool atRisk = false; ///< The ratio or some key is above the limit.
    bool indexed = true;
};

/// One table over the range.
struct TableFigures
{
    int table = 0; ///< Index into Pipeline::tables().
    QString name;
    bool isPrimary = false;
    bool isSecondary = false; ///< Both, for a primary table that joins itself.
    TableCounts counts;
    qint64 documents = 0;                     ///< Caused: triggered, plus its own rows for the primary table.
    double share = 0;                         ///< Of all demand, from 0 to 1.
    std::optional<double> rowsPerSecond;      ///< The mean of the last 10 s.
    std::optional<double> weightedFanout;     ///< Documents per changed row.
    std::optional<double> ratio;              ///< Summed over its joins.
    std::optional<Distribution> distribution; ///< Of its join with the largest N.
    std::optional<double> avoidableShare;     ///< Of triggered. Needs `columns` and the binlog.
    std::optional<double> safePace;           ///< Rows a second that fit within the limits beside the other tables.
    std::optional<Transaction> largestTransaction;
};

/// The table that a verdict names as the cause, and when the trouble began.
struct Suspect
{
    int table = 0;
    Time since;
};

/// Plain text that holds names from the server, but no key values or SQL.
struct Verdict
{
    Diagnosis diagnosis = Diagnosis::NoData;
    QString headline;
    QString detail;
    std::optional<Suspect> suspect;
};

struct Analysis
{
    TimeRange range;      ///< As asked for, without what lies before the history or has not been covered yet.
    Time judgedAt;        ///< Status and current figures are of the seconds just before this.
    bool hasData = false; ///< Without it, every count is unknown rather than zero.
    Method method = Method::Auto;
    Basis basis = Basis::Measured; ///< Of the counts over the range.
    bool complete = false;
    QStringList notes;

    Status status = Status::Unknown;
    Verdict verdict;
    QString problem; ///< Why current changes cannot be counted; empty when they can.

    Limits limits; ///< As they stood at the end of the range.
    RateFigure combined;
    RateFigure triggered;
    FanoutFigure fanout;
    RateFigure sourceVolume;
    RateFigure engineVolume; ///< Unknown, without colouring the verdict, until the size of a document is known.
    Backlog backlog;
    Freshness primaryFreshness;
    Freshness secondaryFreshness;
    Delivery delivery;
    Capacity capacity;
    Load load;
    RecurringJobs jobs;

    TableCounts totals;               ///< rows() is the combined count.
    std::vector<TableFigures> tables; ///< Most documents first.
    std::vector<JoinFigures> joins;   ///< In the order of the secondary roles: role 1 comes first.
    std::vector<Breach> breaches;     ///< In time order.

    std::array<const RateFigure *, 4> rates() const { return {&combined, &triggered, &sourceVolume, &engineVolume}; }
};

/// Judges the end of the range, and sums up the whole of it. `now` is the server's time. A live view passes a range
/// that reaches `now`; one that ends earlier is judged as it was then. Times in sentences are in `zone`.
Analysis analyse(const Observation &observation, TimeRange range, PreciseTime now,
                 const QTimeZone &zone = QTimeZone::utc());

/// Judges the range as it was at its end, even where that is the newest data.
Analysis analyseAsPast(const Observation &observation, TimeRange range, const QTimeZone &zone = QTimeZone::utc());

/// The largest transactions and hottest keys of the analysed range, ready for export.
struct Culprits
{
    std::vector<Transaction> transactions;
    std::vector<KeyLoad> keys;
};

Culprits culpritsOf(const Observation &observation, const Analysis &analysis, int count, Masking masking);

/// The timeline's events and the breaches of the analysed range, in time order.
std::vector<Event> eventsOf(const Observation &observation, const Analysis &analysis);

/// With its documented effect.
QString describe(const Breach &breach);

} // namespace joinwatch
