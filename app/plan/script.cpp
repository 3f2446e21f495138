#include "app/plan/script.h"

#include "app/binlog/value.h"
#include "app/fanout/index_walk.h"
#include "app/mysql/connection.h"
#include "models/core/format.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

QByteArray commentOf(const QString &text)
{
    return "-- " + onOneLine(text).toUtf8() + '\n';
}

QByteArray preambleOf(const ChangePlan &plan, const PacedChange &paced)
{
    const Price &price = *plan.price;
    const Splitting &splitting = price.splitting;
    QByteArray script =
        commentOf(Text::tr("Written by JoinWatch for the load at %1. Rows: %2. Chunks: %3. It takes about %4.")
                      .arg(formatIso(plan.from), formatExact(static_cast<double>(price.rows)),
                           formatExact(static_cast<double>(paced.chunks.size())), formatDuration(paced.duration)))
        + commentOf(Text::tr("This is no longer one transaction. Each chunk commits, and others see it at once."))
        + commentOf(Text::tr("Run it as mysql < FILE, which stops at the first error. Then go on from that chunk."));
    if (splitting.listsKeys) {
        script += commentOf(Text::tr("It names the rows that LIMIT took at that time."));
    }
    if (!splitting.stampedColumns.isEmpty()) {
        script += commentOf(
            Text::tr("The server sets %1 to the time of each chunk.").arg(splitting.stampedColumns.join(", ")));
    }
    script += "\nSET NAMES utf8mb4;\nSET autocommit = 1;\n";
    if (!splitting.database.isEmpty()) {
        script += "USE " + quoteName(splitting.database) + ";\n";
    }
    // Plain SQL has no other way to stop with a message than a setting that the server refuses.
    return script + '\n'
           + commentOf(Text::tr("A read-only account sees no triggers, so this stops the script if the table has one."))
           + commentOf(
               Text::tr("Where the trigger does the same in any order and at any time, remove the next two lines."))
           + "SET @triggers = (" + splitting.triggers + ");\n"
           + "SET sql_mode = IF(@triggers > 0, 'The table has a trigger: see the note in the script', @@sql_mode);\n";
}

QByteArray listedKeysSql(const Splitting &splitting, std::span<const RowRun> runs)
{
    const ColumnSql sqlOf = columnsOf(splitting.qualifier);
    const bool isComposite = splitting.key.size() > 1;
    QByteArrayList keys;
    for (const RowRun &run : runs) {
        QByteArrayList parts;
        for (const Value &value : keyParts(run.lastKey)) {
            parts.append((isComposite ? QByteArray(sqlOf(splitting.key[parts.size()]) + " = ") : QByteArray())
                         + value.sqlLiteral());
        }
        keys.append(parts.join(" AND "));
    }
    if (isComposite || keys.isEmpty()) {
        return '(' + (keys.isEmpty() ? "FALSE" : keys.join(" OR ")) + ')';
    }
    return sqlOf(splitting.key.front()) + " IN (" + keys.join(", ") + ')';
}

/// The first and the last range are open, so that together they hold every row, also one that comes to match later.
QByteArray chunkSql(const Price &price, const Chunk &chunk)
{
    const Splitting &splitting = price.splitting;
    const std::span runs(price.runs);
    QByteArrayList terms{splitting.condition};
    if (splitting.listsKeys) {
        terms.append(listedKeysSql(splitting, runs.first(chunk.endRun).subspan(chunk.firstRun)));
    } else {
        if (chunk.firstRun > 0) {
            terms.append(keyBoundSql(splitting.qualifier, splitting.key, runs[chunk.firstRun - 1].lastKey, true));
        }
        if (chunk.endRun < runs.size()) {
            terms.append(keyBoundSql(splitting.qualifier, splitting.key, runs[chunk.endRun - 1].lastKey, false));
        }
    }
    terms.removeAll(QByteArray());
    return splitting.head + (terms.isEmpty() ? QByteArray() : "\n  WHERE " + terms.join(" AND ")) + ";\n";
}

} // namespace

QByteArray scriptOf(const ChangePlan &plan)
{
    if (!plan.paced) {
        throw Error(Text::tr("No script was written. %1").arg(plan.whyNotPaced));
    }
    QByteArray script = preambleOf(plan, *plan.paced);
    FractionalSeconds elapsed{};
    int number = 0;
    for (const Chunk &chunk : plan.paced->chunks) {
        if (const FractionalSeconds pause = chunk.after - std::exchange(elapsed, chunk.after); pause > Seconds(0)) {
            script += "DO SLEEP(" + QByteArray::number(pause.count(), 'f', 3) + ");\n";
        }
        script += '\n'
                  + commentOf(Text::tr("Chunk %1. Rows: %2. Documents: %3.")
                                  .arg(QString::number(++number), formatExact(static_cast<double>(chunk.rows)),
                                       formatExact(documentsOf(chunk.work))))
                  + chunkSql(*plan.price, chunk);
    }
    return script;
}

} // namespace joinwatch
