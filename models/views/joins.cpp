#include "models/views/joins.h"

#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"
#include "models/views/scene.h"

#include <cmath>

namespace joinwatch {
namespace {

const TableFigures *figuresOfRole(const Scene &scene, int role)
{
    const auto &tables = scene.analysis.tables;
    const auto found = std::ranges::find(tables, scene.observation->pipeline.tableOf(role), &TableFigures::table);
    return found == tables.end() ? nullptr : &*found;
}

const JoinFigures *joinOfRole(const Scene &scene, int role)
{
    const auto found = std::ranges::find(scene.analysis.joins, role, &JoinFigures::role);
    return found == scene.analysis.joins.end() ? nullptr : &*found;
}

void describeFreshness(JoinNode &node, const Scene &scene, int role)
{
    const Analysis &analysis = scene.judged();
    const Freshness &freshness = analysis.freshnessByRole[role];
    if (std::ranges::count(analysis.loss.roles, role) > 0) {
        node.rate = joinWithDots({node.rate, Text::tr("lost")});
        node.explanation += u'\n' + Text::tr("Some of its changes never reach search.");
    } else if (freshness.delay) {
        const QString delay = delayText(freshness);
        node.rate = joinWithDots({node.rate, delay});
        node.explanation += u'\n' + Text::tr("Its changes reach search after %1.").arg(delay);
    } else {
        if (scene.observation->pipeline.search && analysis.hasData) {
            node.rate = joinWithDots({node.rate, Text::tr("not measured")});
        }
        node.explanation += u'\n' + Text::tr("%1: not measured. %2").arg(Text::tr("Freshness"), freshness.notMeasured);
    }
}

QString directionOf(const JoinFigures &join)
{
    if (join.isToMany) {
        return join.isFromMany ? Text::tr("Many to many.") : Text::tr("One to many.");
    }
    return join.isFromMany ? Text::tr("Many to one.") : Text::tr("One to one.");
}

void describeRatio(JoinNode &node, const JoinFigures &join, double ratio, double limit)
{
    const QString about = join.ratioBasis == Basis::Measured ? QString() : QStringLiteral("~");
    node.ratio = QStringLiteral("%1%2 : 1").arg(about, formatNumber(ratio));
    node.explanation +=
        u'\n' + Text::tr("Documents for each of its rows: %1 (%2).").arg(formatNumber(ratio), labelOf(join.ratioBasis));
    if (join.rowsPerDocument) {
        node.explanation += u' ' + Text::tr("Its rows in each document: %1.").arg(formatNumber(*join.rowsPerDocument));
        if (ratio <= 1) {
            node.ratio = QStringLiteral("1 : %1%2").arg(about, formatNumber(*join.rowsPerDocument));
        }
    }
    node.isRatioRisk = ratio > limit;
    if (node.isRatioRisk) {
        node.explanation += u'\n' + Text::tr("The ratio is above the fan-out limit of %1.").arg(formatNumber(limit));
    }
}

void describeEdge(JoinNode &node, const JoinFigures &join, double limit)
{
    if (join.ratio) {
        node.isFromMany = join.isFromMany;
        node.isToMany = join.isToMany;
        node.explanation += u' ' + directionOf(join);
        describeRatio(node, join, *join.ratio, limit);
    }
    if (join.distribution && join.distribution->keysOverLimit > 0) {
        if (!node.isRatioRisk) {
            node.largestKey = Text::tr("max %1").arg(formatCount(join.distribution->max));
        }
        node.explanation +=
            u'\n'
            + Text::tr("Keys over the fan-out limit: %1. The worst has N = %2.")
                  .arg(formatExact(join.distribution->keysOverLimit), formatExact(join.distribution->max));
    }
    if (!join.indexed) {
        node.explanation += u'\n' + Text::tr("The join has no usable index.");
    }
}

/// Where the limit falls among the bars, each of which spans its values logarithmically.
double positionAmongBars(double limit)
{
    double bottom = 0;
    for (size_t bar = 0; bar < Census::bucketTops.size(); ++bar) {
        const auto top = static_cast<double>(Census::bucketTops[bar]);
        if (limit <= top) {
            const double within = bar == 0 ? limit : std::log(limit / bottom) / std::log(top / bottom);
            return static_cast<double>(bar) + within;
        }
        bottom = top;
    }
    return Census::bucketTops.size() + 0.5;
}

QString barLabel(size_t bar)
{
    const auto brief = [](qint64 fanout) {
        return fanout < 1000 ? QString::number(fanout) : QString::number(fanout / 1000) + u'k';
    };
    const auto &tops = Census::bucketTops;
    if (bar == 0) {
        return brief(tops.front());
    }
    return bar == tops.size() ? brief(tops.back()) + u'+' : brief(tops[bar - 1] + 1) + u'–' + brief(tops[bar]);
}

} // namespace

std::vector<JoinNode> joinNodesOf(const Scene &scene)
{
    const Pipeline &pipeline = scene.observation->pipeline;
    const auto allTriggered = static_cast<double>(std::max<qint64>(scene.analysis.totals.triggered, 1));
    std::vector<JoinNode> nodes;
    for (int index = 0; index < std::ssize(pipeline.roles); ++index) {
        const Role &role = pipeline.roles[index];
        JoinNode node{.name = role.label(),
                      .rate = Text::tr("no data"),
                      .ink = {Ink::Kind::Table, pipeline.tableOf(index)},
                      .parent = role.parent,
                      .ratio = QStringLiteral("? : 1")};
        if (const TableFigures *table = figuresOfRole(scene, index)) {
            if (table->rowsPerSecond) {
                node.rate = Text::tr("%1 rows/s").arg(formatNumber(*table->rowsPerSecond));
            }
            node.shareOfTriggered = std::clamp(static_cast<double>(table->counts.triggered) / allTriggered, 0.0, 1.0);
        }
        if (index == 0) {
            node.explanation = Text::tr("%1 is the primary table: %2.").arg(role.table, node.rate);
            const bool needsTheRoom = pipeline.search.has_value();
            node.rate = needsTheRoom ? node.rate : Text::tr("primary · %1").arg(node.rate);
        } else {
            node.explanation =
                Text::tr("%1 is joined by %2 of %3: %4.")
                    .arg(role.table, role.foreignKey.join(u", "), pipeline.roles[role.parent].label(), node.rate);
            if (role.inner) {
                node.explanation += u' ' + Text::tr("It is an inner join.");
            }
        }
        if (const JoinFigures *join = joinOfRole(scene, index)) {
            describeEdge(node, *join, pipeline.limits.fanout);
            const std::optional<Suspect> &suspect = scene.judged().verdict.suspect;
            node.isBlamed = suspect && suspect->table == join->table;
        }
        describeFreshness(node, scene, index);
        nodes.push_back(node);
    }
    return nodes;
}

int roleOfInterest(const Scene &scene)
{
    std::vector<int> tables;
    if (const std::optional<Suspect> &suspect = scene.analysis.verdict.suspect) {
        tables.push_back(suspect->table);
    }
    std::ranges::transform(scene.analysis.tables, std::back_inserter(tables), &TableFigures::table);
    for (const int table : tables) {
        const auto join = std::ranges::find(scene.analysis.joins, table, &JoinFigures::table);
        if (join != scene.analysis.joins.end()) {
            return join->role;
        }
    }
    return scene.observation->pipeline.roles.size() > 1 ? 1 : 0;
}

Histogram histogramOf(const Scene &scene, int role)
{
    const Pipeline &pipeline = scene.observation->pipeline;
    if (role == 0) {
        return {.title = Text::tr("Fan-out"), .textWhenEmpty = Text::tr("This pipeline has no secondary table.")};
    }
    Histogram histogram{.title = Text::tr("Fan-out of %1").arg(pipeline.roles[role].label()),
                        .ink = {Ink::Kind::Table, pipeline.tableOf(role)},
                        .limitLabel = Text::tr("limit %1").arg(formatNumber(pipeline.limits.fanout)),
                        .limitPosition = positionAmongBars(pipeline.limits.fanout)};
    const JoinFigures *join = joinOfRole(scene, role);
    if (join == nullptr || !join->distribution) {
        histogram.textWhenEmpty = pipeline.mysql.census ? Text::tr("No keys have been counted yet.")
                                                        : Text::tr("The census is turned off in the pipeline.");
        return histogram;
    }

    const Distribution &distribution = *join->distribution;
    for (size_t bar = 0; bar < distribution.histogram.size(); ++bar) {
        histogram.bars.push_back({barLabel(bar), distribution.histogram[bar]});
    }
    if (distribution.finished) {
        histogram.summary =
            Text::tr("p50 %1 · p99 %2 · max %3")
                .arg(formatCount(distribution.p50), formatCount(distribution.p99), formatCount(distribution.max));
    } else {
        histogram.summary = Text::tr("%1 counted · max so far %2")
                                .arg(formatPercent(distribution.progress), formatCount(distribution.max));
    }
    return histogram;
}

} // namespace joinwatch
