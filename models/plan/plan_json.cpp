#include "models/plan/plan_report.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>

namespace joinwatch {
namespace {

QJsonValue wholeSeconds(std::optional<FractionalSeconds> duration)
{
    return duration ? std::ceil(duration->count()) : QJsonValue();
}

QJsonArray heavyKeysJson(const ChangePlan &plan, Masking masking)
{
    QJsonArray keys;
    for (size_t index = 0; index < plan.price->heaviest.size(); ++index) {
        const HeavyKey &key = plan.price->heaviest[index];
        const auto oversized = std::ranges::find(plan.oversized, index, &OversizedKey::index);
        const bool isTooLarge = oversized != plan.oversized.end();
        keys.append(QJsonObject{{"table", key.table},
                                {"key", shownKey(*plan.price, index, masking)},
                                {"documents", documentsOf(key.work)},
                                {"too_large", isTooLarge},
                                {"delay_s", isTooLarge ? wholeSeconds(oversized->delay) : QJsonValue()}});
    }
    return keys;
}

QJsonValue pacedJson(const std::optional<PacedChange> &paced)
{
    if (!paced) {
        return {};
    }
    return QJsonObject{{"chunks", static_cast<qint64>(paced->chunks.size())},
                       {"duration_s", wholeSeconds(paced->duration)},
                       {"delay_s", wholeSeconds(paced->outlook.delay)}};
}

QJsonObject presentJson(const ChangePlan &plan)
{
    const bool isAssumed = plan.capacity.origin == Capacity::Origin::Assumed;
    return {{"load_tps", plan.load ? std::round(documentsOf(*plan.load)) : QJsonValue()},
            {"backlog", plan.backlog ? std::round(*plan.backlog) : QJsonValue()},
            {"sync_tps", isAssumed ? QJsonValue() : std::round(plan.capacity.high)},
            {"doubt", plan.doubt.isEmpty() ? QJsonValue() : plan.doubt}};
}

} // namespace

QByteArray planJson(const ChangePlan &plan, Masking masking)
{
    const Price &price = *plan.price;
    const QStringList answers{"fine", "pace", "wait", "unknown"};
    const QJsonObject report{
        {"answer", answers.at(static_cast<qsizetype>(plan.answer))},
        {"headline", wordingOf(plan, masking).headline},
        {"tables", QJsonArray::fromStringList(price.tables)},
        {"rows", price.rows},
        {"matched_rows", price.matchedRows},
        {"documents", documentsOf(price.work)},
        {"combined", price.work.combined},
        {"triggered", price.work.triggered},
        {"source_bytes", std::round(price.work.bytes)},
        {"basis", idOf(price.basis)},
        {"sets_no_synced_column", price.setsNoSyncedColumn},
        {"heaviest_keys", heavyKeysJson(plan, masking)},
        {"delay_s", wholeSeconds(plan.asItIs.delay)},
        {"delay_at_least", plan.asItIs.isCutShort},
        {"late_for_s", wholeSeconds(plan.asItIs.clearsIn ? std::optional(plan.asItIs.lateFor) : std::nullopt)},
        {"clears_in_s", wholeSeconds(plan.asItIs.clearsIn)},
        {"breaches", plan.breaches},
        {"paced", pacedJson(plan.paced)},
        {"not_paced", plan.paced ? QJsonValue() : plan.whyNotPaced},
        {"present", presentJson(plan)},
        {"notes", QJsonArray::fromStringList(price.notes)}};
    return QJsonDocument(report).toJson();
}

} // namespace joinwatch
