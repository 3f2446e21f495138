#include "models/analysis/table_figures.h"

#include "models/analysis/rates.h"
#include "models/analysis/safe_pace.h"
#include "models/analysis/steady_rate.h"

#include <set>

namespace joinwatch {
namespace {

constexpr int mostKeysWeighed = 10;

std::optional<double> quotient(qint64 dividend, qint64 divisor)
{
    if (divisor <= 0) {
        return std::nullopt;
    }
    return static_cast<double>(dividend) / static_cast<double>(divisor);
}

std::optional<Distribution> distributionOf(const Census &census, double limit)
{
    if (census.frequencies.empty() && !census.finished) {
        return std::nullopt;
    }
    Distribution distribution{.finished = census.finished, .progress = census.finished ? 1 : census.progress};
    for (const auto &[fanout, keys] : census.frequencies) {
        distribution.keys += keys;
        distribution.max = std::max(distribution.max, fanout);
        distribution.keysOverLimit += static_cast<double>(fanout) > limit ? keys : 0;
        distribution.histogram.at(std::ranges::lower_bound(Census::bucketTops, fanout) - Census::bucketTops.begin()) +=
            keys;
    }
    const auto percentile = [&](qint64 percent) {
        qint64 keysSoFar = 0;
        for (const Census::Frequency &frequency : census.frequencies) {
            keysSoFar += frequency.keys;
            if (keysSoFar * 100 >= distribution.keys * percent) {
                return frequency.fanout;
            }
        }
        return distribution.max;
    };
    distribution.p50 = percentile(50);
    distribution.p99 = percentile(99);
    return distribution;
}

/// Adds what the joins of a table say about it.
void addJoins(TableFigures &figures, const Observation &observation, const std::vector<JoinFigures> &joins)
{
    bool knowsColumns = false;
    bool knowsRatios = true;
    for (const JoinFigures &join : joins) {
        if (join.table != figures.table) {
            continue;
        }
        figures.isSecondary = true;
        knowsColumns = knowsColumns || !observation.pipeline.roles[join.role].columns.isEmpty();
        knowsRatios = knowsRatios && join.ratio;
        figures.ratio = knowsRatios ? std::optional(figures.ratio.value_or(0) + *join.ratio) : std::nullopt;
        if (join.distribution && (!figures.distribution || join.distribution->max > figures.distribution->max)) {
            figures.distribution = join.distribution;
        }
    }
    if (knowsColumns && observation.mysql.method != Method::Counters) {
        figures.avoidableShare = quotient(figures.counts.avoidable, figures.counts.triggered);
    }
}

/// The triggered writes that one more changed row of the table may cause: the most of its ratio, of what its rows
/// caused in the last hour, and of what those of its last large job did. Unset while none of them is known.
std::optional<double> fanoutToExpect(const TableFigures &figures, const Timeline &timeline, TimeRange hour,
                                     const std::optional<Transaction> &largest, const Capacity &capacity,
                                     const Limits &limits)
{
    if (!figures.isSecondary) {
        return 0;
    }
    const TableCounts counts = timeline.counts(figures.table, hour);
    std::optional<double> fanout = std::max(figures.ratio, quotient(counts.triggered, counts.rows()));
    if (largest) {
        const auto part = std::ranges::find(largest->parts, figures.table, &Transaction::Part::table);
        if (part->rows > 1 && static_cast<double>(part->documents) > std::min(limits.triggeredTps, capacity.high)) {
            fanout = std::max(fanout, quotient(part->documents, part->rows));
        }
    }
    return fanout ? std::optional(std::max(*fanout, 1.0)) : std::nullopt;
}

/// A table's pace is what the others' steady load leaves of every limit and of the sync's speed.
void addSafePaces(std::vector<TableFigures> &tables, const Observation &observation, const Moment &moment,
                  const Capacity &capacity)
{
    const Timeline &timeline = observation.timeline;
    const Limits &limits = moment.limits;
    const auto steady = [&](Series series, double limit) {
        return steadyRate(timeline, series, limit, capacity, moment).mean;
    };
    std::vector<Load> loads;
    Load total;
    for (const TableFigures &figures : tables) {
        const double rows = steady({Metric::Rows, figures.table}, limits.combinedTps);
        loads.push_back(
            {figures.isPrimary ? rows : 0, rows, steady({Metric::Triggered, figures.table}, limits.triggeredTps)});
        total = {total.primary + loads.back().primary, total.combined + rows, total.triggered + loads.back().triggered};
    }
    const double bytes = steady({Metric::BinlogBytes}, limits.sourceBytesPerSecond);
    const TimeRange hour{moment.counted.to - neededHistory, moment.counted.to};
    const auto largest = timeline.largestTransactionByTable(hour);
    for (TableFigures &figures : tables) {
        const std::optional<double> fanout =
            fanoutToExpect(figures, timeline, hour, largest[figures.table], capacity, limits);
        if (!fanout) {
            continue;
        }
        const Load &own = loads[figures.table];
        Load row{figures.isPrimary ? 1.0 : 0.0, 1, *fanout};
        // The log does not give bytes by table, so the size of a row is taken from the table's busiest second.
        const Peak busiest = timeline.peak({Metric::Rows, figures.table}, hour);
        const double added = static_cast<double>(timeline.at({Metric::BinlogBytes}, busiest.time)) - bytes;
        if (busiest.value > 2 * own.combined + 100 && added > 0) {
            row.bytes = added / (busiest.value - own.combined);
        }
        const Load others{total.primary - own.primary, total.combined - own.combined, total.triggered - own.triggered,
                          bytes - own.combined * row.bytes};
        figures.safePace = safePace(row, others, limits, capacity.high);
    }
}

} // namespace

std::vector<JoinFigures> joinFigures(const Observation &observation)
{
    const Pipeline &pipeline = observation.pipeline;
    std::vector<JoinFigures> joins;
    for (int role = 1; role < std::ssize(pipeline.roles); ++role) {
        JoinFigures join{.role = role, .table = pipeline.tableOf(role)};
        if (const std::optional<Census> &census = observation.censuses[role]) {
            join.ratio = census->documentsPerRow && census->secondaryRows > 0
                             ? census->documentsPerRow
                             : quotient(census->primaryRows, census->secondaryRows);
            join.isFromMany = census->isFromMany;
            join.isToMany = census->isToMany;
            if (const auto rows = quotient(census->secondaryRows, census->primaryRows); rows && join.isToMany) {
                join.rowsPerDocument = *rows * join.ratio.value_or(0);
            }
            join.ratioBasis = census->finished ? Basis::Measured : Basis::Estimated;
            join.distribution = distributionOf(*census, pipeline.limits.fanout);
            join.indexed = census->indexed;
            join.atRisk = join.ratio.value_or(0) > pipeline.limits.fanout
                          || (join.distribution && join.distribution->keysOverLimit > 0);
        }
        joins.push_back(join);
    }
    return joins;
}

std::vector<TableFigures> tableFigures(const Observation &observation, const Moment &moment, const Analysis &analysis)
{
    const Timeline &timeline = observation.timeline;
    const QStringList names = observation.pipeline.tables();
    const qint64 demand = timeline.sum({Metric::Demand}, moment.counted);
    const auto largestTransactions = timeline.largestTransactionByTable(moment.counted);
    std::vector<TableFigures> tables;
    for (int table = 0; table < timeline.tableCount(); ++table) {
        TableFigures figures{.table = table, .name = names[table], .isPrimary = table == Series::primaryTable};
        figures.counts = timeline.counts(table, moment.counted);
        figures.documents = figures.counts.triggered + (figures.isPrimary ? figures.counts.rows() : 0);
        figures.share = quotient(figures.documents, demand).value_or(0);
        figures.weightedFanout = quotient(figures.documents, figures.counts.rows());
        figures.largestTransaction = largestTransactions[table];
        if (moment.problem.isEmpty()) {
            figures.rowsPerSecond = meanOf(seenCounts(timeline, {Metric::Rows, table}, moment.last(judgingPeriod)));
        }
        addJoins(figures, observation, analysis.joins);
        tables.push_back(figures);
    }
    if (!moment.seen.isEmpty()) {
        addSafePaces(tables, observation, moment, analysis.capacity);
    }
    std::ranges::stable_sort(tables, std::greater(), &TableFigures::documents);
    return tables;
}

FanoutFigure fanoutFigure(const Observation &observation, const Moment &moment, const std::vector<JoinFigures> &joins)
{
    FanoutFigure figure{.limit = observation.pipeline.limits.fanout};
    std::set<int> secondaryTables;
    for (const JoinFigures &join : joins) {
        secondaryTables.insert(join.table);
        figure.atRisk = figure.atRisk || join.atRisk;
        if (join.distribution) {
            figure.worstKey = std::max(figure.worstKey.value_or(0), join.distribution->max);
        }
    }
    const auto weightedOver = [&](TimeRange range) {
        qint64 rows = 0;
        for (const int table : secondaryTables) {
            rows += observation.timeline.sum({Metric::Rows, table}, range);
        }
        return quotient(observation.timeline.sum({Metric::Triggered}, range), rows);
    };
    figure.overRange = weightedOver(moment.counted);
    if (moment.problem.isEmpty()) {
        const TimeRange minute{moment.last(Seconds(60)).from, moment.counted.to};
        figure.value = weightedOver(minute);
        figure.basis = basisOf(observation, minute);
        // A key can have outgrown the census.
        if (figure.worstKey && figure.basis == Basis::Measured) {
            for (const KeyLoad &load : observation.timeline.hotKeys(minute, mostKeysWeighed)) {
                figure.worstKey = std::max(*figure.worstKey, load.documents / std::max<qint64>(load.changes, 1));
            }
        }
        // N that wanders around its limit must not make the status flap, so it eases a minute late.
        figure.status = Status::Ok;
        for (Seconds ago{}; ago < minute.length() && figure.status == Status::Ok; ++ago) {
            const std::optional<double> then = weightedOver({minute.from - ago, minute.to - ago});
            if (then <= warningShare * figure.limit) {
                break;
            }
            figure.status = figure.isAboveLimit(then) ? Status::Warning : Status::Ok;
        }
    }
    return figure;
}

} // namespace joinwatch
