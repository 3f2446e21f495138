#include "models/report/report.h"

#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/incidents/incidents.h"
#include "models/ticket/ticket.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>

namespace joinwatch {
namespace {

QJsonValue toJson(double number)
{
    return std::round(number * 1000) / 1000;
}

QJsonValue toJson(qint64 count)
{
    return count;
}

QJsonValue toJson(FractionalSeconds duration)
{
    return toJson(duration.count());
}

QJsonValue toJson(Time time)
{
    return formatIso(time);
}

QJsonValue toJson(const QString &text)
{
    return text.isEmpty() ? QJsonValue() : text;
}

template <typename Value>
QJsonValue toJson(const std::optional<Value> &value)
{
    return value ? toJson(*value) : QJsonValue();
}

/// The same keys, with every value null unless it is known.
QJsonObject knownIf(bool isKnown, QJsonObject object)
{
    if (!isKnown) {
        for (QJsonValueRef value : object) {
            value = QJsonValue();
        }
    }
    return object;
}

QJsonObject rateJson(const RateFigure &rate)
{
    const Peak peak = rate.peak.value_or(Peak());
    QJsonObject json = knownIf(rate.peak.has_value(), {{"peak", toJson(peak.value)},
                                                       {"peak_at", toJson(peak.time)},
                                                       {"over_limit_s", toJson(rate.timeOverLimit)},
                                                       {"basis", idOf(rate.basis)},
                                                       {"range_basis", idOf(rate.rangeBasis)}});
    json["current"] = toJson(rate.value);
    json["mean"] = toJson(rate.mean);
    json["limit"] = rate.limit;
    json["status"] = idOf(rate.status);
    return json;
}

QJsonObject distributionJson(const std::optional<Distribution> &distribution)
{
    // Figures over some of the keys would pass for figures over all.
    const Distribution spread = distribution.value_or(Distribution());
    return knownIf(
        spread.finished,
        {{"p50", spread.p50}, {"p99", spread.p99}, {"max", spread.max}, {"keys_over_limit", spread.keysOverLimit}});
}

QJsonObject tableJson(const TableFigures &table, const Analysis &analysis)
{
    QJsonObject json{{"inserts", table.counts.inserts},
                     {"updates", table.counts.updates},
                     {"deletes", table.counts.deletes},
                     {"documents", table.documents},
                     {"safe_pace", toJson(table.safePace)}};
    if (!table.isSecondary) {
        return knownIf(analysis.hasData, json);
    }
    json["triggered"] = table.counts.triggered;
    json["avoidable"] = table.avoidableShare ? QJsonValue(table.counts.avoidable) : QJsonValue();
    json["avoidable_share"] = toJson(table.avoidableShare);
    json = knownIf(analysis.hasData, json);

    const bool isCounted = std::ranges::all_of(analysis.joins, [&table](const JoinFigures &join) {
        return join.table != table.table || join.ratioBasis == Basis::Measured;
    });
    QJsonObject fanout = distributionJson(table.distribution);
    fanout["ratio"] = toJson(table.ratio);
    fanout["ratio_basis"] = table.ratio ? idOf(isCounted ? Basis::Measured : Basis::Estimated) : QJsonValue();
    // A primary table that joins itself also writes one document for each of its own rows.
    fanout["weighted"] =
        table.weightedFanout ? toJson(*table.weightedFanout - (table.isPrimary ? 1 : 0)) : QJsonValue();
    json["fanout"] = fanout;
    return json;
}

QJsonArray joinsJson(const Pipeline &pipeline, const Analysis &analysis)
{
    QJsonArray joins;
    for (const JoinFigures &join : analysis.joins) {
        const Role &role = pipeline.roles[join.role];
        QJsonObject json = distributionJson(join.distribution);
        json["name"] = role.label();
        json["table"] = role.table;
        json["parent"] = pipeline.roles[role.parent].label();
        json["ratio"] = toJson(join.ratio);
        json["census_progress"] = join.distribution ? toJson(join.distribution->progress) : QJsonValue();
        json["at_risk"] = join.atRisk;
        json["delay_s"] = toJson(analysis.freshnessByRole[join.role].delay);
        json["not_measured"] = toJson(analysis.freshnessByRole[join.role].notMeasured);
        joins.append(json);
    }
    return joins;
}

QJsonObject backlogJson(const Analysis &analysis)
{
    const Backlog &backlog = analysis.backlog;
    const auto roundedUp = [](FractionalSeconds time) {
        return std::ceil(time.count() - 1e-6);
    };
    QJsonObject json = knownIf(backlog.documents.has_value(),
                               {{"documents", std::round(backlog.documents.value_or(0))},
                                {"clears_in_s", backlog.clearsIn ? roundedUp(*backlog.clearsIn) : QJsonValue()},
                                {"at_most", backlog.atMost ? std::round(*backlog.atMost) : QJsonValue()},
                                {"primary_delay_s", toJson(backlog.delay.primary)},
                                {"secondary_delay_s", toJson(backlog.delay.secondary)},
                                {"stopped_since", toJson(backlog.stoppedSince)},
                                {"since", toJson(backlog.since)},
                                {"basis", idOf(backlog.basis)}});
    json["sync_tps"] = toJson(analysis.syncSpeed());
    json["status"] = idOf(backlog.status);
    json["inherited"] = backlog.inherited;
    json["contradicted"] = backlog.contradicted;
    return json;
}

QJsonObject searchJson(const Analysis &analysis)
{
    QJsonObject json{{"delivered", toJson(analysis.delivery.delivered)},
                     {"polled_s", toJson(analysis.delivery.polled)},
                     {"no_ops", toJson(analysis.delivery.noOps)},
                     {"throttled_per_s", toJson(analysis.delivery.throttledPerSecond)},
                     {"basis", idOf(Basis::Measured)}};
    for (const auto &[side, freshness] : {std::pair(QStringLiteral("primary"), analysis.freshness.primary),
                                          {"secondary", analysis.freshness.secondary}}) {
        json[side + "_delay_s"] = toJson(freshness.delay);
        json[side + "_still_waiting"] = freshness.delay ? freshness.atLeast : QJsonValue();
        json[side + "_not_measured"] = toJson(freshness.notMeasured);
    }
    return json;
}

QJsonObject withAuthor(QJsonObject json, const std::optional<Author> &author)
{
    json["account"] = author ? author->account() : QJsonValue();
    json["program"] = author ? toJson(author->program) : QJsonValue();
    return json;
}

QJsonValue causeJson(const std::optional<Suspect> &suspect, const Analysis &analysis, Masking masking, KeyMask &keys,
                     AuthorMask &authors)
{
    if (!suspect) {
        return {};
    }
    QString key;
    if (suspect->key) {
        key = masking == Masking::Masked ? keys(suspect->table, suspect->key->key) : suspect->key->key;
    }
    const QJsonValue columns = suspect->transaction
                                   ? QJsonArray::fromStringList(columnsOf(*suspect->transaction, suspect->table))
                                   : QJsonValue();
    return withAuthor({{"table", analysis.table(suspect->table).name},
                       {"time", toJson(suspect->transaction ? suspect->transaction->time : suspect->since)},
                       {"key", toJson(key)},
                       {"documents", suspect->documents > 0 ? suspect->documents : QJsonValue()},
                       {"columns", columns}},
                      authors(suspect->author()));
}

QJsonArray incidentsJson(const Observation &observation, const Analysis &analysis, Masking masking, KeyMask &keys,
                         AuthorMask &authors)
{
    QJsonArray incidents;
    for (const auto &[period, diagnosis, suspect] : incidentsOf(observation, analysis)) {
        const bool isOngoing = period.end == StalePeriod::End::Ongoing;
        incidents.append(QJsonObject{
            {"from", toJson(period.range.from)},
            {"to", isOngoing ? QJsonValue() : toJson(period.range.to)},
            {"recovered", period.end == StalePeriod::End::Recovered},
            {"status", idOf(period.status)},
            {"diagnosis", idOf(diagnosis)},
            {"worst_delay_s", period.worstDelay ? toJson(period.worstDelay->value) : QJsonValue()},
            {"basis", idOf(period.isDelayMeasured || !period.worstDelay ? Basis::Measured : Basis::Modelled)},
            {"cause", causeJson(suspect, analysis, masking, keys, authors)}});
    }
    return incidents;
}

void addCulprits(QJsonObject &json, const Culprits &culprits, const QStringList &names)
{
    QJsonArray keys;
    for (const KeyLoad &load : culprits.keys) {
        keys.append(QJsonObject{
            {"table", names[load.table]}, {"key", load.key}, {"changes", load.changes}, {"documents", load.documents}});
    }
    QJsonArray transactions;
    for (const Transaction &transaction : culprits.transactions) {
        QJsonObject tables;
        for (const Transaction::Part &part : transaction.parts) {
            tables[names[part.table]] = QJsonObject{{"rows", part.rows},
                                                    {"documents", part.documents},
                                                    {"columns", QJsonArray::fromStringList(part.columns)}};
        }
        transactions.append(withAuthor({{"time", toJson(transaction.time)},
                                        {"gtid", toJson(transaction.gtid)},
                                        {"position", toJson(transaction.position)},
                                        {"thread", toJson(std::optional<qint64>(transaction.thread))},
                                        {"statement", toJson(transaction.statement)},
                                        {"documents", documentsOf(transaction)},
                                        {"tables", tables}},
                                       transaction.author));
    }
    json["hot_keys"] = keys;
    json["transactions"] = transactions;
}

} // namespace

QByteArray jsonReport(const Observation &observation, const Analysis &analysis, Masking masking)
{
    QJsonObject rates;
    for (const RateFigure *rate : analysis.rates()) {
        rates[idOf(rate->kind)] = rateJson(*rate);
    }
    QJsonObject tables;
    for (const TableFigures &table : analysis.tables) {
        tables[table.name] = tableJson(table, analysis);
    }
    QJsonArray breaches;
    for (const Breach &breach : analysis.breaches) {
        breaches.append(QJsonObject{{"limit", idOf(breach.kind)},
                                    {"from", toJson(breach.range.from)},
                                    {"to", toJson(breach.range.to)},
                                    {"peak", breach.peak.value},
                                    {"effect", effectOf(breach.kind)}});
    }
    constexpr int mostCulprits = 10;
    Culprits culprits = culpritsOf(observation, analysis, mostCulprits, masking);
    const FanoutFigure &fanout = analysis.fanout;
    QJsonObject json{
        {"pipeline", observation.pipeline.name},
        {"status", idOf(analysis.status)},
        {"diagnosis", idOf(analysis.verdict.diagnosis)},
        {"verdict", joinSentences({analysis.verdict.headline, analysis.verdict.detail})},
        {"cause", causeJson(analysis.verdict.suspect, analysis, masking, culprits.keyMask, culprits.authors)},
        {"action", toJson(analysis.verdict.action)},
        {"method", toJson(idOf(analysis.method))},
        {"complete", analysis.complete},
        {"notes", QJsonArray::fromStringList(analysis.notes)},
        {"from", toJson(analysis.range.from)},
        {"to", toJson(analysis.range.to)},
        {"basis", analysis.hasData ? idOf(analysis.basis) : QJsonValue()},
        {"totals",
         knownIf(analysis.hasData, {{"combined", analysis.totals.rows()}, {"triggered", analysis.totals.triggered}})},
        {"rates", rates},
        {"fanout", QJsonObject{{"current", toJson(fanout.value)},
                               {"weighted", toJson(fanout.overRange)},
                               {"limit", fanout.limit},
                               {"status", idOf(fanout.status)},
                               {"basis", fanout.value ? idOf(fanout.basis) : QJsonValue()},
                               {"range_basis", fanout.overRange ? idOf(analysis.basis) : QJsonValue()},
                               {"at_risk", fanout.atRisk}}},
        {"tables", tables},
        {"joins", joinsJson(observation.pipeline, analysis)},
        {"backlog", backlogJson(analysis)},
        {"search", searchJson(analysis)},
        {"breaches", breaches},
        {"incidents", incidentsJson(observation, analysis, masking, culprits.keyMask, culprits.authors)},
        {"masked", masking == Masking::Masked},
    };
    addCulprits(json, culprits, observation.pipeline.tables());
    return QJsonDocument(json).toJson();
}

QByteArray ticketJson(const Ticket &ticket)
{
    const QJsonObject json{{"option", idOf(ticket.option)},
                           {"proposed_tps", toJson(ticket.proposedTps)},
                           {"title", ticket.title},
                           {"text", ticket.text}};
    return QJsonDocument(json).toJson();
}

} // namespace joinwatch
