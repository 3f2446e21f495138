#pragma once

#include "models/analysis/by_side.h"
#include "models/analysis/status.h"
#include "models/core/masking.h"
#include "models/timeline/observation.h"

#include <QTimeZone>

#include <memory>

namespace joinwatch {

struct Replay;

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

    /// As it is shown, to one decimal.
    bool isAboveLimit(std::optional<double> fanout) const { return fanout >= limit + 0.05; }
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
    double bytes = 0; ///< Of the source's binlog.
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

/// What was asked and is not done at the end of the range.
struct Backlog
{
    std::optional<double> documents; ///< The low end of the doubt.
    std::optional<double> atMost;    ///< The high end. Also unset while nothing bounds it.
    QString doubt;                   ///< Why the high end could be critical. Empty when it cannot.
    Status status = Status::Unknown;
    Basis basis = Basis::Modelled;

    BySide<double> queued;
    BySide<FractionalSeconds> delay;           ///< The age of the oldest queued write.
    BySide<FractionalSeconds> wait;            ///< How long a change made now will wait.
    std::optional<double> speed;               ///< Documents a second, as measured while this backlog was worked off.
    std::optional<FractionalSeconds> clearsIn; ///< Zero with no backlog. Unset: not at this load.
    double growthPerSecond = 0;                ///< Negative while it falls.
    bool willRecur = false;                    ///< A job that keeps coming back is a large part of the load.

    Time since;                        ///< Where the history starts.
    std::optional<Time> began;         ///< When there was last no queue.
    std::optional<Time> stoppedSince;  ///< Work is due, and nothing has been done since.
    std::optional<TimeRange> lastStop; ///< The latest stop that is over, within this backlog or the range.
    std::optional<Seconds> awaitsStep; ///< The sync works in steps this far apart, which explains all of the delay.
    std::optional<Peak> peak;          ///< Within the range.
    std::optional<LimitKind> heldBy;   ///< The limit that holds up most of it. Unset: none, or the sync's speed.
    bool hasJustCleared = false;       ///< By the model alone, which is not exact to the second.
    bool inherited = false;            ///< It began before the history, so all its figures are lower bounds.
    bool contradicted = false;         ///< Search is measured to be further along than the limits allow.

    bool isLate() const { return status == Status::Warning || status == Status::Critical; }
    bool followsAStop() const { return began && lastStop && lastStop->to > *began; }
    /// Before support could act on a ticket, and for good.
    bool clearsSoon() const { return clearsIn && *clearsIn <= std::chrono::minutes(10) && !willRecur && !inherited; }
};

/// The measured delay of one side, or of one join.
struct Freshness
{
    std::optional<FractionalSeconds> delay; ///< The latest, unless it is out of date.
    bool atLeast = false;                   ///< The change had not shown yet.
    bool isArriving = false;                ///< Changes were seen to arrive, and none is late or lost.
    Status status = Status::Unknown;        ///< Unknown, when not measured, does not colour the verdict.
    std::optional<FractionalSeconds> worst; ///< Of a side, within the range.
    QString notMeasured;                    ///< Why `delay` is unset, as a sentence.
};

/// Changes that will not arrive by waiting.
struct Loss
{
    Status status = Status::Ok;
    std::vector<int> roles;    ///< The worst first. None where a format 1 recording does not name the join.
    bool isTotal = false;      ///< None of the changes to the first of them arrives.
    int changes = 0;           ///< Of those sampled.
    std::optional<Time> since; ///< The first of them.
    int compared = 0;          ///< Documents chosen at random.
    int differing = 0;         ///< Zero unless they are more than the backlog explains.
};

/// The search side's writes.
struct Delivery
{
    std::optional<qint64> delivered; ///< Over the polled seconds of the range.
    std::optional<qint64> noOps;
    Seconds polled{};                         ///< How much of the range search was watched for.
    std::optional<double> perSecond;          ///< The mean of the last 10 s.
    std::optional<double> throttledPerSecond; ///< Alibaba Cloud's latest figure.
    QString refusal;                          ///< Why the index takes no writes, or holds none. Empty when it does.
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
    std::optional<double> ratio; ///< Documents for each of the table's rows.
    Basis ratioBasis = Basis::Estimated;
    std::optional<Distribution> distribution;
    bool atRisk = false; ///< The ratio or some key is above the limit.
    bool indexed = true;
    bool isFromMany = true; ///< As in Census.
    bool isToMany = false;
    std::optional<double> rowsPerDocument; ///< Of a child or link table.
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
    std::optional<double> safePace;           ///< Rows a second that fit beside the other tables, whatever the range.
    std::optional<Transaction> largestTransaction;
};

/// What a verdict names as the cause: a table, and within it a transaction or a key where one stands out.
struct Suspect
{
    int table = 0;
    Time since;           ///< When the trouble began.
    qint64 rows = 0;      ///< Of the transaction, else of the key, else of the table since then.
    qint64 documents = 0; ///< Likewise.
    std::optional<Transaction> transaction;
    std::optional<KeyLoad> key;
    double avoidableShare = 0; ///< Of the table's documents since then.

    /// Empty without a key. Masked, it is "#1" in every export.
    QString keyText(Masking masking) const
    {
        return !key ? QString() : masking == Masking::Masked ? KeyMask()(table, key->key) : key->key;
    }
    /// Of the transaction, where that is known.
    std::optional<Author> author() const { return transaction ? transaction->author : std::nullopt; }
};

/// Plain text that holds names from the server, but no SQL. Only `detail` can hold user data, and only if asked to.
struct Verdict
{
    /// The part of JoinWatch that `action` points to.
    enum class Tool { None, Ticket, Verify };

    Diagnosis diagnosis = Diagnosis::NoData;
    QString headline; ///< What is wrong, and how badly.
    QString detail;   ///< Why, since when and until when.
    QString action;   ///< The one thing to do now. Empty when all is well.
    std::optional<Suspect> suspect;
    Tool tool = Tool::None;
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
    FractionalSeconds refreshInterval{};
    RateFigure combined;
    RateFigure triggered;
    FanoutFigure fanout;
    RateFigure sourceVolume;
    RateFigure engineVolume; ///< Unknown, without colouring the verdict, until the size of a document is known.
    Backlog backlog;
    std::shared_ptr<const Replay> replay; ///< The backlog of every second. Null without data.
    BySide<Freshness> freshness;
    std::vector<Freshness> freshnessByRole;
    Loss loss;
    Delivery delivery;
    Capacity capacity;
    Load load;
    RecurringJobs jobs;

    TableCounts totals;               ///< rows() is the combined count.
    std::vector<TableFigures> tables; ///< Most documents first.
    std::vector<JoinFigures> joins;   ///< In the order of the secondary roles: role 1 comes first.
    std::vector<Breach> breaches;     ///< In time order.

    /// Documents a second, as measured in this backlog or else in the last one.
    std::optional<double> syncSpeed() const
    {
        return backlog.speed || capacity.origin != Capacity::Origin::Observed ? backlog.speed : capacity.high;
    }
    const TableFigures &table(int index) const { return *std::ranges::find(tables, index, &TableFigures::table); }
    std::array<const RateFigure *, 4> rates() const { return {&combined, &triggered, &sourceVolume, &engineVolume}; }
};

/// Judges the end of the range, and sums up the whole of it. `now` is the server's time. A live view passes a range
/// that reaches `now`; one that ends earlier is judged as it was then. Times in sentences are in `zone`.
Analysis analyse(const Observation &observation, TimeRange range, PreciseTime now,
                 const QTimeZone &zone = QTimeZone::utc(), Masking masking = Masking::Masked);

/// Judges the range as it was at its end, even where that is the newest data.
Analysis analyseAsPast(const Observation &observation, TimeRange range, const QTimeZone &zone = QTimeZone::utc(),
                       Masking masking = Masking::Masked);

/// One in which the key that the verdict names has the number that the verdict gives it.
KeyMask keyMaskFor(const Analysis &analysis);
/// Likewise for the author that it names.
AuthorMask authorMaskFor(const Analysis &analysis, Masking masking);

/// The largest transactions and hottest keys of the analysed range, ready for export.
struct Culprits
{
    std::vector<Transaction> transactions;
    std::vector<KeyLoad> keys;
    /// These go on with their numbering, for other authors and keys in the same export.
    AuthorMask authors;
    KeyMask keyMask;
};

Culprits culpritsOf(const Observation &observation, const Analysis &analysis, int count, Masking masking);

/// The timeline's events and the breaches of the analysed range, in time order.
std::vector<Event> eventsOf(const Observation &observation, const Analysis &analysis);

/// With its documented effect.
QString describe(const Breach &breach);

} // namespace joinwatch
