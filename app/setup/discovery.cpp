#include "app/setup/discovery.h"

#include "app/mysql/connection.h"
#include "app/setup/join_sample.h"

#include <QDeadlineTimer>

#include <map>

namespace joinwatch {
namespace {

/// Takes rows of KEY_COLUMN_USAGE, in the order of their columns within each key.
void addKeyColumn(TableOutline &table, const QByteArrayList &row, const QString &database)
{
    enum { Table, Column, Position, ReferencedDatabase, ReferencedTable, ReferencedColumn };
    const auto text = [&row](int field) {
        return QString::fromUtf8(row[field]);
    };
    if (row[ReferencedTable].isNull()) {
        table.primaryKey.append(text(Column));
        return;
    }
    if (row[Position] == "1" || table.foreignKeys.empty()) {
        const QString prefix = text(ReferencedDatabase) == database ? QString() : text(ReferencedDatabase) + u'.';
        table.foreignKeys.push_back({.table = prefix + text(ReferencedTable)});
    }
    table.foreignKeys.back().columns.append(text(Column));
    table.foreignKeys.back().key.append(text(ReferencedColumn));
}

KeyType keyTypeOf(const QByteArray &type)
{
    if (type.endsWith("int") && !type.endsWith("point")) {
        return KeyType::Integer;
    }
    if (type.endsWith("char") || type.endsWith("binary") || type == "uuid") {
        return KeyType::Text;
    }
    return type == "decimal" ? KeyType::Integer : KeyType::None; // Schemas from Oracle keep their ids so.
}

/// Adds a role to the plan, even one that does not fit the schema, so that the later ones keep their places.
JoinFacts measureNextRole(Connection &connection, JoinPlan &plan, bool takesSample)
{
    const int role = static_cast<int>(plan.roles.size());
    try {
        planNextRole(connection, plan);
    } catch (const MysqlError &) {
        throw;
    } catch (const Error &error) {
        plan.roles.emplace_back();
        return {.problem = error.message()};
    }
    const bool hasRows = plan.roles[role].estimatedRows() > 0 && plan.roles.front().estimatedRows() > 0;
    return {.ratio = hasRows ? std::optional(plan.estimatedRatio(role)) : std::nullopt,
            .indexed = plan.roles[role].indexed,
            .key = plan.roles[role].key,
            .sample = takesSample ? sampleJoin(connection, plan, role) : JoinSample()};
}

} // namespace

QStringList listDatabases(Connection &connection)
{
    static const QByteArrayList serversOwn{"information_schema", "mysql", "performance_schema", "sys"};
    QStringList databases;
    for (const QByteArrayList &row : connection.rows("SHOW DATABASES")) {
        if (!serversOwn.contains(row[0])) {
            databases.append(QString::fromUtf8(row[0]));
        }
    }
    return databases;
}

SchemaOutline outlineSchema(Connection &connection, const QString &database)
{
    // Three queries for the whole database, where loadTables() makes more for each table that has a foreign key.
    const QByteArray inDatabase = " WHERE TABLE_SCHEMA = " + quoteText(database);
    std::map<QByteArray, TableOutline> byName;
    for (const QByteArrayList &row : connection.rows("SELECT TABLE_NAME, TABLE_ROWS FROM information_schema.TABLES"
                                                     + inDatabase + " AND TABLE_TYPE != 'VIEW'")) {
        byName[row[0]] = {.name = QString::fromUtf8(row[0]), .estimatedRows = row[1].toLongLong()};
    }
    for (const QByteArrayList &row :
         connection.rows("SELECT TABLE_NAME, COLUMN_NAME, DATA_TYPE, COLUMN_KEY FROM information_schema.COLUMNS"
                         + inDatabase + " ORDER BY ORDINAL_POSITION")) {
        if (const auto table = byName.find(row[0]); table != byName.end()) {
            const QString column = QString::fromUtf8(row[1]);
            table->second.columns.append(column);
            table->second.keyTypes.insert(column, keyTypeOf(row[2]));
            if (row[3] == "UNI") {
                table->second.uniqueColumns.append(column);
            }
        }
    }
    for (const QByteArrayList &row : connection.rows(
             "SELECT TABLE_NAME, COLUMN_NAME, ORDINAL_POSITION, REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME,"
             " REFERENCED_COLUMN_NAME FROM information_schema.KEY_COLUMN_USAGE"
             + inDatabase
             + " AND (CONSTRAINT_NAME = 'PRIMARY' OR REFERENCED_TABLE_NAME IS NOT NULL)"
               " ORDER BY CONSTRAINT_NAME, ORDINAL_POSITION")) {
        if (const auto table = byName.find(row[0]); table != byName.end()) {
            addKeyColumn(table->second, row, database);
        }
    }

    SchemaOutline tables;
    for (auto &[name, table] : byName) {
        tables.push_back(std::move(table));
    }
    return mergeShards(tables);
}

std::vector<JoinFacts> measureJoins(Connection &connection, const Pipeline &pipeline)
{
    JoinPlan plan{.pipeline = pipeline, .nameCase = tableNameCase(connection)};
    std::vector<JoinFacts> facts;
    const QDeadlineTimer sampling(Seconds(5));
    for (const Role &role : pipeline.roles) {
        if (role.parent >= 0 && !facts[role.parent].problem.isEmpty()) {
            plan.roles.emplace_back();
            facts.push_back({.problem = facts[role.parent].problem});
        } else {
            facts.push_back(measureNextRole(connection, plan, role.parent >= 0 && !sampling.hasExpired()));
        }
    }
    return facts;
}

} // namespace joinwatch
