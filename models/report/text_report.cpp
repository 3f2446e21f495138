#include "models/report/report.h"

#include "models/core/format.h"
#include "models/core/text.h"
#include "models/incidents/incidents.h"

namespace joinwatch {
namespace {

using TextRows = QList<QStringList>;

QString unknownCell()
{
    return QStringLiteral("-");
}

template <typename Value, typename Format>
QString cellOf(const std::optional<Value> &value, Format format)
{
    return value ? format(*value) : unknownCell();
}

/// Terminals give East Asian characters two columns.
qsizetype terminalWidth(const QString &text)
{
    constexpr char16_t firstWide = 0x2E80;
    return text.size()
           + std::ranges::count_if(text, [](QChar letter) { return letter >= firstWide && !letter.isSurrogate(); });
}

/// A blank line and the rows in aligned columns, or nothing when there is only the heading row.
QString alignedBlock(TextRows rows)
{
    if (rows.size() < 2) {
        return {};
    }
    std::vector<qsizetype> widths(rows.front().size());
    for (QStringList &row : rows) {
        for (qsizetype column = 0; column < row.size(); ++column) {
            row[column] = onOneLine(row[column]);
            widths[column] = std::max(widths[column], terminalWidth(row[column]));
        }
    }
    QString text = QStringLiteral("\n");
    for (const QStringList &row : std::as_const(rows)) {
        QString line;
        for (qsizetype column = 0; column < row.size(); ++column) {
            line += row[column] + QString(widths[column] - terminalWidth(row[column]) + 2, u' ');
        }
        text += line.trimmed() + u'\n';
    }
    return text;
}

QString listBlock(const QString &heading, const QStringList &items)
{
    TextRows rows{{heading}};
    for (const QString &item : items) {
        rows.append({"- " + item});
    }
    return alignedBlock(rows);
}

QString basisCell(const RateFigure &rate)
{
    if (rate.basis == rate.rangeBasis) {
        return labelOf(rate.basis);
    }
    return Text::tr("%1 now, %2 over the range").arg(labelOf(rate.basis), labelOf(rate.rangeBasis));
}

TextRows limitRows(const Analysis &analysis, const QTimeZone &zone)
{
    TextRows rows{{Text::tr("Figure"), Text::tr("Now"), Text::tr("Limit"), Text::tr("Peak"), Text::tr("Time over"),
                   Text::tr("Status"), Text::tr("Basis")}};
    for (const RateFigure *rate : analysis.rates()) {
        if (!rate->peak) {
            continue;
        }
        const auto against = [rate](double value) {
            return formatAgainst(rate->kind, value);
        };
        rows.append({labelOf(rate->kind), cellOf(rate->value, against), against(rate->limit),
                     Text::tr("%1 at %2").arg(against(rate->peak->value), formatClock(rate->peak->time, zone)),
                     formatDuration(rate->timeOverLimit), labelOf(rate->status), basisCell(*rate)});
    }
    const FanoutFigure &fanout = analysis.fanout;
    rows.append({labelOf(LimitKind::Fanout), cellOf(fanout.value, formatNumber), formatNumber(fanout.limit),
                 fanout.worstKey ? Text::tr("worst key %1").arg(formatExact(*fanout.worstKey)) : unknownCell(),
                 unknownCell(), labelOf(fanout.status), labelOf(fanout.basis)});
    return rows;
}

QString backlogLine(const Analysis &analysis, const QTimeZone &zone)
{
    const Backlog &backlog = analysis.backlog;
    const QString basis = labelOf(backlog.basis);
    if (*backlog.documents < 1 && backlog.peak) {
        return Text::tr("Backlog: none now (%3). It peaked at %1 documents at %2.")
            .arg(formatExact(backlog.peak->value), formatClock(backlog.peak->time, zone), basis);
    }
    QString documents = formatExact(*backlog.documents);
    if (!backlog.atMost) {
        documents = Text::tr("at least %1").arg(documents);
    } else if (*backlog.atMost >= *backlog.documents + 1) {
        documents = Text::tr("%1 to %2").arg(documents, formatExact(*backlog.atMost));
    }
    if (!backlog.isLate()) {
        return Text::tr("Backlog: %1 documents (%2).").arg(documents, basis);
    }
    return backlog.clearsIn ? Text::tr("Backlog: %1 documents, clearing in about %2 (%3).")
                                  .arg(documents, formatDuration(*backlog.clearsIn), basis)
                            : Text::tr("Backlog: %1 documents, not clearing at this load (%2).").arg(documents, basis);
}

QStringList syncLines(const Pipeline &pipeline, const Analysis &analysis, const QTimeZone &zone)
{
    QStringList lines;
    if (analysis.backlog.documents) {
        lines.append(backlogLine(analysis, zone));
    }
    if (analysis.delivery.delivered) {
        lines.append(Text::tr("Delivered: %1 documents and %2 no-ops in the %3 that search was watched (measured).")
                         .arg(formatExact(*analysis.delivery.delivered), formatExact(*analysis.delivery.noOps),
                              formatDuration(analysis.delivery.polled)));
    }
    const auto addDelay = [&lines](const QString &name, const Freshness &freshness) {
        if (!freshness.delay) {
            lines.append(Text::tr("%1: not measured. %2").arg(name, freshness.notMeasured));
            return;
        }
        const QString sentence =
            freshness.atLeast ? Text::tr("%1: at least %2 (measured).") : Text::tr("%1: %2 (measured).");
        lines.append(sentence.arg(name, formatDuration(*freshness.delay)));
    };
    addDelay(Text::tr("Primary delay"), analysis.freshness.primary);
    const auto joins = std::span(analysis.freshnessByRole).subspan(1);
    if (std::ranges::none_of(joins, [](const Freshness &join) { return join.delay.has_value(); })) {
        addDelay(Text::tr("Secondary delay"), analysis.freshness.secondary);
        return lines;
    }
    for (const JoinFigures &join : analysis.joins) {
        addDelay(Text::tr("Delay of %1").arg(pipeline.roles[join.role].label()), analysis.freshnessByRole[join.role]);
    }
    return lines;
}

TextRows tableRows(const Analysis &analysis)
{
    TextRows rows{{Text::tr("Table"), Text::tr("Inserts"), Text::tr("Updates"), Text::tr("Deletes"),
                   Text::tr("Documents"), Text::tr("Share"), Text::tr("Weighted N"), Text::tr("Ratio"),
                   Text::tr("Avoidable"), Text::tr("Safe rows/s")}};
    for (const TableFigures &table : analysis.tables) {
        rows.append({table.name, formatExact(table.counts.inserts), formatExact(table.counts.updates),
                     formatExact(table.counts.deletes), formatExact(table.documents), formatPercent(table.share),
                     cellOf(table.weightedFanout, formatNumber), cellOf(table.ratio, formatNumber),
                     cellOf(table.avoidableShare, formatPercent), cellOf(table.safePace, formatNumber)});
    }
    return rows;
}

QString culpritBlocks(const Culprits &culprits, const QStringList &names, const QTimeZone &zone)
{
    TextRows keys{{Text::tr("Hot key"), Text::tr("Table"), Text::tr("Changes"), Text::tr("Documents")}};
    for (const KeyLoad &load : culprits.keys) {
        keys.append({load.key, names[load.table], formatExact(load.changes), formatExact(load.documents)});
    }
    constexpr qsizetype longestStatement = 100;
    TextRows transactions{{Text::tr("Transaction"), Text::tr("Rows"), Text::tr("Documents"), Text::tr("Position"),
                           Text::tr("Author"), Text::tr("Statement")}};
    for (const Transaction &transaction : culprits.transactions) {
        if (documentsOf(transaction) < fewestDocumentsOfNote) {
            continue;
        }
        transactions.append({formatClock(transaction.time, zone), formatExact(rowsOf(transaction)),
                             formatExact(documentsOf(transaction)), transaction.position,
                             transaction.author ? describe(transaction.author) : unknownCell(),
                             transaction.statement.left(longestStatement)});
    }
    return alignedBlock(keys) + alignedBlock(transactions);
}

QStringList lastBreaches(const Analysis &analysis, const QTimeZone &zone)
{
    constexpr std::size_t mostBreaches = 10;
    const std::size_t leftOut = analysis.breaches.size() - std::min(mostBreaches, analysis.breaches.size());
    QStringList lines;
    if (leftOut > 0) {
        lines.append(Text::tr("%1 earlier, not listed.").arg(leftOut));
    }
    for (std::size_t index = leftOut; index < analysis.breaches.size(); ++index) {
        lines.append(formatClock(analysis.breaches[index].range.from, zone) + u' '
                     + describe(analysis.breaches[index]));
    }
    return lines;
}

QStringList incidentLines(const Observation &observation, const Analysis &analysis, const QTimeZone &zone)
{
    QStringList lines;
    for (const auto &[period, diagnosis, suspect] : incidentsOf(observation, analysis)) {
        const QString table = suspect ? QStringLiteral(" (%1)").arg(analysis.table(suspect->table).name) : QString();
        lines.append(Text::tr("%1: %2").arg(labelOf(diagnosis) + table, describe(period, zone)));
    }
    return lines;
}

} // namespace

QByteArray textReport(const Observation &observation, const Analysis &analysis, const QTimeZone &zone, Masking masking)
{
    // Monitoring systems show the first line alone.
    QStringList head{labelOf(analysis.status).toUpper() + ": " + analysis.verdict.headline, analysis.verdict.detail,
                     analysis.verdict.action};
    QStringList stamp{observation.pipeline.name, formatRange(analysis.range, zone), idOf(analysis.method),
                      analysis.complete ? Text::tr("complete") : Text::tr("incomplete")};
    stamp.removeAll(QString());
    head.append(stamp.join(u", "));
    head.removeAll(QString());
    std::ranges::transform(head, head.begin(), onOneLine);
    QString text = head.join(u'\n') + u'\n';

    if (analysis.hasData) {
        constexpr int mostCulprits = 5;
        text += alignedBlock(limitRows(analysis, zone));
        text += listBlock(Text::tr("Sync"), syncLines(observation.pipeline, analysis, zone));
        text += alignedBlock(tableRows(analysis));
        text += Text::tr("In all: %1 changed rows and %2 triggered writes (%3).")
                    .arg(formatExact(analysis.totals.rows()), formatExact(analysis.totals.triggered),
                         labelOf(analysis.basis));
        text += u'\n'
                + culpritBlocks(culpritsOf(observation, analysis, mostCulprits, masking), observation.pipeline.tables(),
                                zone);
        text += listBlock(Text::tr("Incidents"), incidentLines(observation, analysis, zone));
        text += listBlock(Text::tr("Breaches"), lastBreaches(analysis, zone));
    }
    QStringList notes = analysis.notes;
    notes.removeAll(analysis.verdict.detail);
    return (text + listBlock(Text::tr("Notes"), notes)).toUtf8();
}

} // namespace joinwatch
