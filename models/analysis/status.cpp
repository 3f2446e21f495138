#include "models/analysis/status.h"

#include "models/core/format.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

template <typename Enum>
QString inEnumOrder(Enum value, const QStringList &texts)
{
    return texts.at(static_cast<qsizetype>(value));
}

} // namespace

QString labelOf(Status status)
{
    return inEnumOrder(status, {Text::tr("OK"), Text::tr("Warning"), Text::tr("Unknown"), Text::tr("Critical")});
}

QString labelOf(Basis basis)
{
    return inEnumOrder(basis, {Text::tr("measured"), Text::tr("estimated"), Text::tr("modelled")});
}

QString labelOf(LimitKind limit)
{
    return inEnumOrder(limit, {Text::tr("Combined changes"), Text::tr("Triggered writes"), Text::tr("Fan-out N"),
                               Text::tr("Source volume"), Text::tr("Engine writes")});
}

QString idOf(Status status)
{
    return inEnumOrder(status, {"ok", "warning", "unknown", "critical"});
}

QString idOf(Basis basis)
{
    return inEnumOrder(basis, {"measured", "estimated", "modelled"});
}

QString idOf(Diagnosis diagnosis)
{
    return inEnumOrder(diagnosis,
                       {"healthy", "near_limit", "throttled_by_fanout", "over_combined_limit", "over_byte_limit",
                        "sync_stopped", "sync_too_slow", "changes_lost", "stale_for_other_reason", "no_data"});
}

QString idOf(LimitKind limit)
{
    return inEnumOrder(limit, {"combined", "triggered", "fanout", "source_bytes", "engine_bytes"});
}

QString idOf(Method method)
{
    return inEnumOrder(method, {"", "binlog", "counters"});
}

QString effectOf(LimitKind limit)
{
    return inEnumOrder(limit, {Text::tr("Real-time sync is not guaranteed for primary or secondary tables."),
                               Text::tr("Sync of both primary and secondary tables may be delayed."),
                               Text::tr("High fan-out raises the risk of exceeding the TPS limits."),
                               Text::tr("Sync is throttled; unwatched tables of the database count too."),
                               Text::tr("The speed of writes into the engine is capped.")});
}

QString formatAgainst(LimitKind limit, double value)
{
    switch (limit) {
    case LimitKind::Combined:
    case LimitKind::Triggered:
        return Text::tr("%1 TPS").arg(formatNumber(value));
    case LimitKind::SourceBytes:
    case LimitKind::EngineBytes:
        return Text::tr("%1 MB/s").arg(formatMegabytes(value));
    case LimitKind::Fanout:
        break;
    }
    return formatNumber(value);
}

} // namespace joinwatch
