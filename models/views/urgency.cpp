#include "models/views/urgency.h"

#include <algorithm>

namespace joinwatch {

bool isBurst(const TableCounts &counts, const Limits &limits)
{
    return static_cast<double>(counts.rows()) > limits.combinedTps
           || static_cast<double>(counts.triggered) > limits.triggeredTps;
}

bool isUrgent(const Update &update, const Observation &before)
{
    const auto holdsBurst = [&](const ChangeSample &sample) {
        TableCounts total;
        for (const TableCounts &table : sample.tables) {
            total += table;
        }
        return isBurst(total, before.pipeline.limits);
    };
    const TimeRange seen = before.timeline.extent();
    const auto extendsHistory = [&](const Coverage &coverage) {
        return overlap(coverage.range, seen) != coverage.range;
    };
    const bool mysqlChanges =
        update.mysql && (update.mysql->state != before.mysql.state || update.mysql->problem != before.mysql.problem);
    const bool searchChanges = update.search && (!before.search || update.search->state != before.search->state);
    return mysqlChanges || searchChanges || update.lookBack || std::ranges::any_of(update.coverage, extendsHistory)
           || std::ranges::any_of(update.changes, holdsBurst);
}

} // namespace joinwatch
