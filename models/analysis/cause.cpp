#include "models/analysis/cause.h"

#include "models/analysis/rates.h"
#include "models/core/format.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

/// What was counted against one limit in a range, and the table that had most of it.
struct Blame
{
    double allowed = 0;
    double total = 0;
    int table = 0;
    double ofTable = 0;
};

Blame blameWithin(const Observation &observation, Metric metric, double limit, TimeRange range)
{
    Blame blame{.allowed = limit * static_cast<double>(range.length().count()),
                .total = static_cast<double>(observation.timeline.sum({metric}, range))};
    const qsizetype tableCount = observation.pipeline.tables().size();
    for (int table = 0; table < tableCount; ++table) {
        const auto count = static_cast<double>(observation.timeline.sum({metric, table}, range));
        if (count > blame.ofTable) {
            blame.table = table;
            blame.ofTable = count;
        }
    }
    return blame;
}

/// Leaves out the calm around the breaches, which would bring their average below the limit.
TimeRange breachedPart(const Timeline &timeline, LimitKind kind, Metric metric, double limit, TimeRange trouble)
{
    const std::vector<Breach> breaches = findBreaches({kind, limit, trouble.from, timeline.values({metric}, trouble)});
    if (breaches.empty()) {
        return trouble;
    }
    const TimeRange all{breaches.front().range.from, breaches.back().range.to};
    const double mean = static_cast<double>(timeline.sum({metric}, all)) / static_cast<double>(all.length().count());
    return mean > limit ? all : breaches.back().range;
}

double limitAt(const Limits &limits, LimitKind kind, Time time)
{
    return kind == LimitKind::Triggered ? limits.at(time).triggeredTps : limits.at(time).combinedTps;
}

/// Of the parts of the trouble between changes of the limit, the one that went furthest over its own.
TimeRange worstPeriod(const Observation &observation, LimitKind kind, Metric metric, TimeRange trouble)
{
    const Limits &limits = observation.pipeline.limits;
    std::vector<TimeRange> periods{trouble};
    for (const EarlierLimits &earlier : limits.earlier) {
        const TimeRange last = periods.back();
        if (last.contains(earlier.until) && limitAt(limits, kind, earlier.until) != limitAt(limits, kind, last.from)) {
            periods.back().to = earlier.until;
            periods.push_back({earlier.until, last.to});
        }
    }
    return std::ranges::max(periods, {}, [&](TimeRange period) {
        const Blame blame = blameWithin(observation, metric, limitAt(limits, kind, period.from), period);
        return blame.total - blame.allowed;
    });
}

} // namespace

Blamed causeOf(const Observation &observation, LimitKind kind, TimeRange trouble, const QTimeZone &zone)
{
    const Timeline &timeline = observation.timeline;
    const QStringList names = observation.pipeline.tables();
    const bool isFanout = kind == LimitKind::Triggered;
    const Metric metric = isFanout ? Metric::Triggered : Metric::Rows;
    trouble = worstPeriod(observation, kind, metric, trouble);
    const double limit = limitAt(observation.pipeline.limits, kind, trouble.from);

    const Blame blame = blameWithin(observation, metric, limit, trouble);
    if (const std::optional<Transaction> largest = timeline.largestTransactionByTable(trouble)[blame.table]) {
        const auto part = std::ranges::find(largest->parts, blame.table, &Transaction::Part::table);
        const auto amount = static_cast<double>(isFanout ? part->documents : part->rows);
        const double excess = std::clamp(blame.total - blame.allowed, blame.ofTable / 2, blame.ofTable);
        if (amount > limit && 2 * amount >= excess) {
            const QString pattern =
                part->rows == 1
                    ? Text::tr("At %1 one transaction changed %2 row of %3 and caused %4 document writes.")
                    : Text::tr("At %1 one transaction changed %2 rows of %3 and caused %4 document writes.");
            return {blame.table,
                    pattern.arg(formatClock(largest->time, zone), formatCount(static_cast<double>(part->rows)),
                                names[blame.table], formatCount(static_cast<double>(part->documents)))};
        }
    }

    const TimeRange range = breachedPart(timeline, kind, metric, limit, trouble);
    const Blame inBreach = blameWithin(observation, metric, limit, range);
    const double mean = inBreach.total / static_cast<double>(range.length().count());
    const QString pattern =
        isFanout ? Text::tr("From %1 to %2, triggered writes averaged %3 against a limit of %4, %5 of them from %6.")
                 : Text::tr("From %1 to %2, combined changes averaged %3 against a limit of %4, %5 of them to %6.");
    const QString share = formatPercent(inBreach.ofTable / std::max(inBreach.total, 1.0));
    return {inBreach.table,
            pattern.arg(formatClock(range.from, zone), formatClock(range.to, zone), formatAgainst(kind, mean),
                        formatAgainst(kind, limit), share, names[inBreach.table])};
}

} // namespace joinwatch
