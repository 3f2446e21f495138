#include "tests/integration/import/corpus.h"

#include <QRandomGenerator>
#include <QRegularExpression>
#include <QTest>

namespace joinwatch::test {
namespace {

constexpr int referencedRows = 14;

struct RandomTable
{
    struct Column
    {
        QString name;
        QString type;
        bool isNullable = false;
    };

    QString name;
    QString quoted;
    std::vector<Column> columns;
    QStringList key;
};

std::vector<RandomTable> corpusTables(lab::SqlClient &client)
{
    std::vector<RandomTable> tables;
    for (const QStringList &row :
         client.rows("SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, COLUMN_TYPE, IS_NULLABLE, COLUMN_KEY"
                     " FROM information_schema.COLUMNS WHERE TABLE_SCHEMA IN ('shop', 'other')"
                     " ORDER BY 1, 2, ORDINAL_POSITION")) {
        const QString name = row[0] == "shop" ? row[1] : row[0] + '.' + row[1];
        if (tables.empty() || tables.back().name != name) {
            tables.push_back({name, QString("`%1`.`%2`").arg(row[0], row[1])});
        }
        tables.back().columns.push_back({'`' + row[2] + '`', row[3], row[4] == "YES"});
        if (row[5] == "PRI") {
            tables.back().key.append(tables.back().columns.back().name);
        }
    }
    return tables;
}

/// An INT is a key or a reference. Within a row they differ, as an order's buyer and clerk do.
QString randomValue(const RandomTable::Column &column, const QStringList &row, QRandomGenerator &random)
{
    const auto is = [&column](const char *type) {
        return column.type.startsWith(type);
    };
    if (column.isNullable && (is("int") || is("datetime")) && random.bounded(is("int") ? 8 : 2) == 0) {
        return "NULL";
    }
    if (is("int")) {
        const QString number = QString::number(random.bounded(referencedRows) + 1);
        return row.contains(number) ? randomValue(column, row, random) : number;
    }
    if (is("enum") || is("char")) {
        const QStringList labels = (is("char") ? "'en','de','cn'" : column.type.sliced(5).chopped(1)).split(',');
        return labels[random.bounded(labels.size())];
    }
    if (is("datetime")) {
        return QString("'2025-01-01' + INTERVAL %1 SECOND").arg(random.bounded(30'000'000));
    }
    if (is("varchar")) {
        return QString("'text%1'").arg(random.generate());
    }
    if (is("tinyint") || is("bit")) {
        return QString::number(random.bounded(is("bit") ? 2 : 3));
    }
    return QString::number(random.bounded(20, 10'000));
}

QStringList randomRow(const RandomTable &table, QRandomGenerator &random, QStringList row = {})
{
    while (row.size() < std::ssize(table.columns)) {
        row.append(randomValue(table.columns[row.size()], row, random));
    }
    return row;
}

QString insertOf(const RandomTable &table, const QStringList &row)
{
    return QString("INSERT IGNORE INTO %1 VALUES (%2)").arg(table.quoted, row.join(", "));
}

using Documents = QMap<QString, QStringList>;

Documents documentsOf(lab::SqlClient &client, const CorpusLayout &layout)
{
    Documents documents;
    for (const QStringList &row : client.rows(QString("SELECT CONCAT_WS('/', %1), result.* FROM (%2\n) result")
                                                  .arg(layout.idColumns.join(", "), layout.select))) {
        documents[row.first()].append(row.join('|'));
    }
    for (QStringList &rows : documents) {
        rows.sort();
    }
    return documents;
}

void noteChange(CorpusLayout::Truth &truth, const Documents &before, const Documents &after, const QString &key)
{
    QStringList ids = before.keys() + after.keys();
    ids.removeDuplicates();
    ids.removeIf([&](const QString &id) { return before.value(id) == after.value(id); });
    truth.documents += ids.size();
    truth.otherDocuments += ids.size() - ids.count(key);
    truth.changes += ids.isEmpty() ? 0 : 1;
}

} // namespace

QString corpusFile(const QString &name)
{
    QFile file(QFINDTESTDATA("corpus/" + name));
    return file.open(QFile::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

std::vector<CorpusLayout> readCorpus(const QString &name)
{
    std::vector<CorpusLayout> layouts;
    for (const QString &entry : corpusFile(name).split("\n=== ").mid(1)) {
        const QStringList heading = entry.section('\n', 0, 0).split(" | ");
        QString text = entry.section('\n', 1);
        const QString select = text.section("«", 1).section("»", 0, 0).replace(":sql_last_value", "0");
        layouts.push_back({heading[0], heading.value(2), text.remove("«").remove("»"), select, heading[1].split(',')});
    }
    return layouts;
}

void fillCorpusTables(lab::SqlClient &client)
{
    QRandomGenerator random(1);
    for (const RandomTable &table : corpusTables(client)) {
        // So many attempts that every key is there which another table could refer to.
        const bool isReferenced =
            table.key.size() == 1 ? !table.columns.front().type.startsWith("bigint") : table.key.first() == "`tenant`";
        for (int attempt = 0; attempt < (isReferenced ? 25 : 2) * referencedRows; ++attempt) {
            client.exec(insertOf(table, randomRow(table, random)));
        }
    }
}

void changeCorpusTables(lab::SqlClient &client, std::vector<CorpusLayout> &layouts)
{
    QRandomGenerator random(2);
    for (const RandomTable &table : corpusTables(client)) {
        std::map<CorpusLayout *, Documents> readers;
        for (CorpusLayout &layout : layouts) {
            if (layout.select.contains(table.name.section('.', -1))) {
                readers[&layout] = documentsOf(client, layout);
            }
        }
        const auto change = [&](const QString &statement, const QStringList &row) {
            client.exec(statement);
            for (auto &[layout, before] : readers) {
                Documents after = documentsOf(client, *layout);
                noteChange(layout->truth[table.name], before, after, row.first());
                before = std::move(after);
            }
        };
        // Every table here has its key in its first columns.
        const QString keyColumns = table.key.join(',');
        const auto someRow = [&] {
            const QList<QStringList> rows = client.rows("SELECT * FROM " + table.quoted + " ORDER BY " + keyColumns);
            return rows[random.bounded(rows.size())];
        };
        const auto keyOf = [&](const QStringList &row) {
            return row.first(table.key.size()).replaceInStrings(QRegularExpression("^([a-z]+)$"), "'\\1'");
        };
        const auto where = [&](const QStringList &row) {
            return QString(" WHERE (%1) = (%2)").arg(keyColumns, keyOf(row).join(','));
        };
        for (int round = 0; round < 3; ++round) {
            for (const RandomTable::Column &column : table.columns) {
                const QStringList row = someRow();
                const QString assignment = column.name + " = " + randomValue(column, row, random);
                if (column.name != keyColumns) {
                    change("UPDATE IGNORE " + table.quoted + " SET " + assignment + where(row), row);
                }
            }
            const QStringList added = randomRow(table, random);
            change(insertOf(table, added), added);
            // The key comes back: a move from one missing row to another is a write that no SELECT can show.
            const QStringList removed = someRow();
            change("DELETE FROM " + table.quoted + where(removed), removed);
            change(insertOf(table, randomRow(table, random, keyOf(removed))), removed);
        }
    }
}

} // namespace joinwatch::test
