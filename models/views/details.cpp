#include "models/views/details.h"

#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"
#include "models/views/scene.h"

#include <limits>
#include <span>

namespace joinwatch {
namespace {

constexpr int mostRankedRows = 100;
constexpr int mostEventRows = 1000;
constexpr qsizetype longestCellText = 2000;

TableCell textCell(const QString &text)
{
    if (text.size() > longestCellText) {
        return {text.first(longestCellText) + u'…'};
    }
    return {text.isEmpty() ? noFigure() : text};
}

TableCell figureCell(std::optional<double> value, QString (*format)(double))
{
    return {value ? format(*value) : noFigure(), value};
}

TableCell timeCell(const Scene &scene, Time time)
{
    const QString full = formatDateTime(time, scene.zone);
    const bool spansDays = scene.range.length() >= std::chrono::hours(12);
    return {.text = spansDays ? full : formatClock(time, scene.zone),
            .value = time.time_since_epoch().count(),
            .explanation = full + u' ' + formatZone(time, scene.zone)};
}

TableCell fanoutCell(const Scene &scene, std::optional<double> fanout)
{
    TableCell cell = figureCell(fanout, formatNumber);
    // Some tables are always above the limit, so they are marked only while it matters.
    const bool matters = scene.judged().status != Status::Ok;
    cell.tone = matters && fanout > scene.analysis.fanout.limit ? Tone::Warning : Tone::Neutral;
    return cell;
}

TableCell statementCell(const Scene &scene, const QString &statement)
{
    return textCell((scene.masking == Masking::Masked ? maskSql(statement) : statement).simplified());
}

/// For a committed transaction, which has a statement wherever the server logs it.
TableCell loggedStatementCell(const Scene &scene, const QString &statement)
{
    if (!statement.isEmpty()) {
        return statementCell(scene, statement);
    }
    const QString setting = statementSettingOf(scene.observation->mysql.version.contains(u"MariaDB"));
    return {
        .text = Text::tr("not logged: needs %1").arg(setting),
        .explanation =
            Text::tr("The server logs statements with %1 = ON. “joinwatch doctor” says how to set it.").arg(setting)};
}

TableCell authorCell(const std::optional<Author> &author, std::optional<quint64> thread)
{
    const QString connection = thread ? Text::tr("connection %1").arg(*thread) : QString();
    TableCell cell = textCell(author ? describe(author) : connection);
    cell.explanation = author ? joinWithDots({cell.text, connection})
                              : Text::tr("Its connection had ended, was on another server, or is hidden from this "
                                         "account. “joinwatch doctor” says whether a grant is missing.");
    return cell;
}

/// "brands (name, logo), items"
TableCell changesCell(const Transaction &transaction, const QStringList &tables)
{
    QStringList brief;
    QStringList full;
    for (const Transaction::Part &part : transaction.parts) {
        const auto withColumns = [table = tables.value(part.table)](const QString &columns) {
            return columns.isEmpty() ? table : QStringLiteral("%1 (%2)").arg(table, columns);
        };
        brief << withColumns(joinFirstFew(part.columns));
        full << withColumns(part.columns.join(u", "));
    }
    return {.text = brief.join(u", "), .explanation = full.join(u'\n')};
}

std::vector<TableRow> tableRows(const Scene &scene)
{
    std::vector<TableRow> rows;
    if (!scene.analysis.hasData) {
        return rows;
    }
    for (const TableFigures &table : scene.analysis.tables) {
        TableRow row{.id = table.name, .ink = {Ink::Kind::Table, table.table}};
        TableCell pace =
            figureCell(table.safePace, [](double value) { return Text::tr("%1 rows/s").arg(formatNumber(value)); });
        TableCell largest = textCell({});
        if (const std::optional<Transaction> &transaction = table.largestTransaction) {
            largest.value = documentsOf(*transaction, table.table);
            largest.text =
                Text::tr("%1 at %2").arg(formatCount(*largest.value), formatClock(transaction->time, scene.zone));
            row.time = transaction->time;
        }
        row.cells = {textCell(table.name),
                     figureCell(table.counts.inserts, formatExact),
                     figureCell(table.counts.updates, formatExact),
                     figureCell(table.counts.deletes, formatExact),
                     fanoutCell(scene, table.weightedFanout),
                     figureCell(table.documents, formatExact),
                     figureCell(table.share, formatPercent),
                     figureCell(table.avoidableShare, formatPercent),
                     pace,
                     largest};
        rows.push_back(row);
    }
    return rows;
}

QString shownKey(const Scene &scene, const KeyLoad &load, KeyMask &mask)
{
    return scene.masking == Masking::Masked ? mask(load.table, load.key) : load.key;
}

std::vector<TableRow> hotKeyRows(const Scene &scene)
{
    const QStringList tables = scene.observation->pipeline.tables();
    const auto triggered = static_cast<double>(std::max<qint64>(scene.analysis.totals.triggered, 1));
    KeyMask mask = keyMaskFor(scene.judged());
    std::vector<TableRow> rows;
    for (const KeyLoad &load : scene.observation->timeline.hotKeys(scene.range, mostRankedRows)) {
        const auto documents = static_cast<double>(load.documents);
        const QString key = shownKey(scene, load, mask);
        rows.push_back(
            {.id = QString::number(load.table) + u':' + key,
             .cells = {textCell(key), textCell(tables.value(load.table)), figureCell(load.changes, formatExact),
                       fanoutCell(scene, documents / std::max<qint64>(load.changes, 1)),
                       figureCell(documents, formatExact),
                       figureCell(std::min(documents / triggered, 1.0), formatPercent), timeCell(scene, load.time)},
             .ink = {Ink::Kind::Table, load.table},
             .time = load.time});
    }
    return rows;
}

TableRow openTransactionRow(const Scene &scene, const OpenTransaction &open, AuthorMask &mask)
{
    TableCell started = timeCell(scene, open.started);
    // Its documents are unknown until it commits, and may be the most of all.
    const TableCell documents{
        Text::tr("not committed"), std::numeric_limits<double>::infinity(), Tone::Warning,
        Text::tr("Open since %1. Its writes reach search only once it commits.").arg(started.text)};
    return {.id = "open:" + QString::number(open.thread),
            .cells = {started, textCell({}), figureCell(open.rowsModified, formatExact), documents,
                      authorCell(mask(open.author), open.thread), textCell({}), statementCell(scene, open.statement)}};
}

std::vector<TableRow> transactionRows(const Scene &scene)
{
    AuthorMask mask = authorMaskFor(scene.judged(), scene.masking);
    std::vector<TableRow> rows;
    if (scene.isLatest()) {
        for (const OpenTransaction &open : scene.observation->openTransactions) {
            rows.push_back(openTransactionRow(scene, open, mask));
        }
    }
    const QStringList tables = scene.observation->pipeline.tables();
    for (const Transaction &transaction :
         scene.observation->timeline.largestTransactions(scene.range, mostRankedRows)) {
        if (documentsOf(transaction) < fewestDocumentsOfNote) {
            break;
        }
        TableCell place = textCell(transaction.gtid.isEmpty() ? transaction.position : transaction.gtid);
        place.explanation = (transaction.gtid + u'\n' + transaction.position).trimmed();
        const qint64 second = transaction.time.time_since_epoch().count();
        rows.push_back(
            {.id = QString::number(second) + place.explanation,
             .cells = {timeCell(scene, transaction.time), changesCell(transaction, tables),
                       figureCell(rowsOf(transaction), formatExact), figureCell(documentsOf(transaction), formatExact),
                       authorCell(mask(transaction.author), transaction.thread), place,
                       loggedStatementCell(scene, transaction.statement)},
             .time = transaction.time});
    }
    return rows;
}

TableCell eventKindCell(EventKind kind)
{
    switch (kind) {
    case EventKind::Breach:
        return {.text = Text::tr("Breach"), .tone = Tone::Critical};
    case EventKind::SchemaChange:
        return {Text::tr("Schema")};
    case EventKind::Connection:
    case EventKind::SearchLost:
    case EventKind::SearchReached:
        return {Text::tr("Connection")};
    case EventKind::WritesRefused:
    case EventKind::WritesAccepted:
    case EventKind::Index:
        break;
    }
    return {Text::tr("Index")};
}

std::vector<TableRow> eventRows(const Scene &scene)
{
    const std::vector<Event> events = eventsOf(*scene.observation, scene.analysis);
    // The text of a breach changes while it lasts, so a row is known by its time and its turn in that second.
    QHash<qint64, int> seenInSecond;
    std::vector<TableRow> rows;
    for (const Event &event : std::span(events).last(std::min<size_t>(events.size(), mostEventRows))) {
        const qint64 second = event.time.time_since_epoch().count();
        const QString text =
            event.kind == EventKind::Breach ? describe(event.cause) : scene.quote(describe(event.cause));
        rows.push_back({.id = QStringLiteral("%1:%2").arg(second).arg(seenInSecond[second]++),
                        .cells = {timeCell(scene, event.time), eventKindCell(event.kind), textCell(text)},
                        .time = event.time});
    }
    return rows;
}

TableCell causeCell(const Scene &scene, const std::optional<Suspect> &suspect, KeyMask &keys, AuthorMask &authors)
{
    if (!suspect) {
        return textCell({});
    }
    const QString table = scene.analysis.table(suspect->table).name;
    const QString documents = formatCount(static_cast<double>(suspect->documents));
    if (suspect->transaction) {
        return textCell(joinWithDots({Text::tr("One transaction on %1: %2 documents").arg(table, documents),
                                      describe(authors(suspect->author()))}));
    }
    return textCell(suspect->key ? Text::tr("Key %2 of %1").arg(table, shownKey(scene, *suspect->key, keys)) : table);
}

std::vector<TableRow> incidentRows(const Scene &scene)
{
    KeyMask keys = keyMaskFor(scene.judged());
    if (scene.masking == Masking::Masked) {
        // A key has the number that it has among the hot keys.
        for (const KeyLoad &load : scene.observation->timeline.hotKeys(scene.range, mostRankedRows)) {
            keys(load.table, load.key);
        }
    }
    AuthorMask authors = authorMaskFor(scene.judged(), scene.masking);
    std::vector<TableRow> rows;
    for (const auto &[period, diagnosis, suspect] :
         incidentsOf(*scene.observation, scene.analysis, scene.stalePeriods)) {
        TableCell end = timeCell(scene, period.range.to);
        if (period.end != StalePeriod::End::Recovered) {
            end.text = Text::tr("after %1").arg(end.text);
        }
        TableCell delay = figureCell(period.worstDelay ? std::optional(period.worstDelay->value) : std::nullopt,
                                     [](double seconds) { return formatDuration(FractionalSeconds(seconds)); });
        delay.explanation = describe(period, scene.zone);
        rows.push_back({.id = QString::number(period.range.from.time_since_epoch().count()),
                        .cells = {timeCell(scene, period.range.from), end, delay,
                                  TableCell{.text = labelOf(diagnosis), .tone = toneOf(period.status)},
                                  causeCell(scene, suspect, keys, authors)},
                        .time = period.tellingAt});
    }
    return rows;
}

} // namespace

DetailLayout layoutOf(DetailKind kind)
{
    using enum TableColumn::Kind;
    const TableColumn documents{Text::tr("Documents caused"), Text::tr("Documents that the sync has to write."), Number,
                                8};
    switch (kind) {
    case DetailKind::Tables:
        return {Text::tr("Tables"),
                {{Text::tr("Table"), {}, Label, 8},
                 {Text::tr("Inserts"), Text::tr("Rows inserted in the range."), Number, 4},
                 {Text::tr("Updates"), Text::tr("Rows updated in the range."), Number, 4},
                 {Text::tr("Deletes"), Text::tr("Rows deleted in the range."), Number, 4},
                 {Text::tr("Weighted N"), Text::tr("Documents for each changed row, over the range."), Number, 5},
                 documents,
                 {Text::tr("Share"), Text::tr("Its part of all documents caused."), Share, 7},
                 {Text::tr("Avoidable"),
                  Text::tr("The part of its triggered writes that came from updates changing no synced column. "
                           "Needs the table's columns in the pipeline."),
                  Number, 4},
                 {Text::tr("Safe pace"),
                  Text::tr("How fast a batch job can change this table and stay within the limits, beside the other "
                           "tables' load."),
                  Number, 5},
                 {Text::tr("Largest transaction"), Text::tr("Documents caused by one commit."), Number, 7}},
                5,
                Text::tr("No changes have been read for this range.")};
    case DetailKind::HotKeys:
        return {Text::tr("Hot keys"),
                {{Text::tr("Key"), Text::tr("The key of a secondary row."), Label, 8},
                 {Text::tr("Table"), {}, Label, 7},
                 {Text::tr("Changes"), Text::tr("A lower bound: only the hottest keys are tracked."), Number, 4},
                 {Text::tr("N"), Text::tr("Documents for each change of this key."), Number, 4},
                 documents,
                 {Text::tr("Share"), Text::tr("Its part of all triggered writes."), Share, 9},
                 {Text::tr("Busiest at"), {}, Number, 6}},
                4,
                Text::tr("No secondary key was seen changing in this range.")};
    case DetailKind::Transactions:
        return {Text::tr("Transactions"),
                {{Text::tr("Time"), Text::tr("When it committed, or started if it is still open."), Label, 6},
                 {Text::tr("Tables"), Text::tr("With the columns that it updated."), Label, 8},
                 {Text::tr("Rows"), {}, Number, 3},
                 documents,
                 {Text::tr("Author"), Text::tr("The account, client host and program of its connection."), Label, 10},
                 {Text::tr("GTID or position"), {}, Label, 6},
                 {Text::tr("Statement"), Text::tr("Shown where the server logs it."), Label, 13}},
                3,
                Text::tr("No transaction in this range caused %1 documents or more.").arg(fewestDocumentsOfNote)};
    case DetailKind::Incidents:
        return {Text::tr("Incidents"),
                {{Text::tr("Began"), Text::tr("When the first change was made that came late."), Label, 5},
                 {Text::tr("Ended"), {}, Label, 5},
                 {Text::tr("Worst delay"), {}, Number, 4},
                 {Text::tr("Diagnosis"), {}, Label, 6},
                 {Text::tr("Cause"), {}, Label, 20}},
                0,
                Text::tr("Search was not seen to be stale in this range.")};
    case DetailKind::Events:
        break;
    }
    return {Text::tr("Events"),
            {{Text::tr("Time"), {}, Label, 6}, {Text::tr("Kind"), {}, Label, 4}, {Text::tr("Event"), {}, Label, 38}},
            0,
            Text::tr("No breach, schema change or reconnection was seen in this range.")};
}

std::vector<TableRow> rowsOf(const Scene &scene, DetailKind kind)
{
    switch (kind) {
    case DetailKind::Tables:
        return tableRows(scene);
    case DetailKind::HotKeys:
        return hotKeyRows(scene);
    case DetailKind::Transactions:
        return transactionRows(scene);
    case DetailKind::Incidents:
        return incidentRows(scene);
    case DetailKind::Events:
        break;
    }
    return eventRows(scene);
}

} // namespace joinwatch
