#pragma once

#include <QHash>
#include <QStringList>

#include <vector>

namespace joinwatch {

/// What kind of key a column could hold.
enum class KeyType { Unknown, Integer, Text, None };

/// What set-up needs to know of a table, or of the shards of one.
struct TableOutline
{
    struct Reference
    {
        QStringList columns;
        QString table; ///< As a pipeline writes it: "brands", or "other_db.brands".
        QStringList key;
    };

    QString name; ///< "items", or "items_*" for merged shards.
    qint64 estimatedRows = 0;
    QStringList columns;
    QStringList primaryKey;
    std::vector<Reference> foreignKeys;
    int shards = 1;
    QStringList uniqueColumns;        ///< Besides the primary key.
    QHash<QString, KeyType> keyTypes; ///< By column.
};

/// The tables of one database.
using SchemaOutline = std::vector<TableOutline>;

/// Replaces numbered tables that have the same columns with one wildcard, unless it would match another table too.
SchemaOutline mergeShards(const SchemaOutline &tables);

/// Null if there is none.
const TableOutline *findTable(const SchemaOutline &schema, const QString &name);

} // namespace joinwatch
