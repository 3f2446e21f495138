#include "app/plan/target.h"

#include "app/mysql/connection.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

bool isSameName(const QString &first, const QString &second)
{
    return first.compare(second, Qt::CaseInsensitive) == 0;
}

std::vector<ColumnRules> loadRules(Connection &connection, const TableSchema &table)
{
    std::vector<ColumnRules> rules(table.columns.size());
    for (const QByteArrayList &row :
         connection.rows("SELECT COLUMN_NAME, NUMERIC_PRECISION, NUMERIC_SCALE, LOWER(EXTRA), LOWER(COLUMN_DEFAULT),"
                         " GENERATION_EXPRESSION FROM information_schema.COLUMNS WHERE "
                         + isTableSql(table))) {
        if (const int position = table.positionOf(QString::fromUtf8(row[0])); position >= 0) {
            rules[position] = {row[1].toInt(), row[2].toInt(), row[3].contains("on update"),
                               row[4].contains('(') || row[4].startsWith("current_"), QString::fromUtf8(row[5])};
        }
    }
    return rules;
}

QStringList rowKeyOf(const TableSchema &table)
{
    const auto isKey = [&table](const IndexSchema &index) {
        return index.isUnique && std::ranges::all_of(index.columns, [&table](const QString &column) {
                   return !column.isEmpty() && !table.column(column).isNullable;
               });
    };
    const auto index = std::ranges::find_if(table.indexes, isKey);
    return !table.primaryKey.isEmpty() || index == table.indexes.end() ? table.primaryKey : index->columns;
}

void addWrittenColumns(Target &target)
{
    for (const sql::Assignment *assignment : target.assignments) {
        target.assigned.append(target.table.column(assignment->column.text).name);
    }
    target.written = target.assigned;
    // A generated column can rest on one that comes after it.
    for (qsizetype known = 0; known < target.written.size();) {
        known = target.written.size();
        for (size_t position = 0; position < target.rules.size(); ++position) {
            const ColumnRules &rules = target.rules[position];
            const QString &name = target.table.columns[position].name;
            const bool follows = std::ranges::any_of(target.written, [&rules](const QString &column) {
                return rules.generatedFrom.contains(QString::fromUtf8(quoteName(column)), Qt::CaseInsensitive);
            });
            if ((rules.isStamped || follows) && !target.written.contains(name)) {
                target.written.append(name);
            }
        }
    }
}

const TableSchema &requireTable(const TablePattern &name, const std::vector<TableSchema> &found)
{
    if (name.database.isEmpty()) {
        throw Error(Text::tr("The pipeline has no one default database. Write %1 with its own.").arg(name.table));
    }
    if (found.empty() || name.hasWildcard()) {
        throw Error(
            Text::tr("There is no table %1.%2, or this account lacks SELECT on it.").arg(name.database, name.table));
    }
    if (found.front().isView) {
        throw Error(
            Text::tr("The view %1 is refused. What it reads and calls cannot be checked, so name the tables behind it.")
                .arg(name.table));
    }
    return found.front();
}

using sql::TableReference; // With a qualified return type, lupdate loses the context of tr().

class Resolver
{
public:
    Resolver(Connection &connection, const VettedStatement &statement, const QString &database)
        : m_connection(connection)
        , m_resolved{.statement = statement, .database = database}
        , m_ownTables(sql::flattened(statement.change().tables))
    {}

    ResolvedStatement run()
    {
        loadAllTables();
        const sql::Change &change = m_resolved.change();
        if (change.deletes && change.deleted.empty()) {
            targetFor(tableNamed({}, m_ownTables.front()->label()));
        }
        for (const sql::TableReference &deleted : change.deleted) {
            targetFor(tableNamed(deleted.database, deleted.name));
        }
        for (const sql::Assignment &assignment : change.assignments) {
            targetFor(ownerOf(assignment.column)).assignments.push_back(&assignment);
        }
        std::ranges::for_each(m_resolved.targets, addWrittenColumns);
        return std::move(m_resolved);
    }

private:
    void loadAllTables()
    {
        std::vector<const sql::TableReference *> references = m_ownTables;
        QStringList commonTables;
        const auto addNames = [&commonTables](const std::vector<sql::CommonTable> &with) {
            std::ranges::transform(with, std::back_inserter(commonTables), &sql::CommonTable::name);
        };
        addNames(m_resolved.change().with);
        for (const sql::Select *select : sql::selectsIn(m_resolved.change())) {
            addNames(select->with);
            std::ranges::copy(sql::flattened(select->from), std::back_inserter(references));
        }
        std::vector<TablePattern> names;
        for (const sql::TableReference *reference : references) {
            if (reference->kind == sql::TableReference::Kind::Table) {
                names.push_back(m_resolved.nameOf(*reference));
            }
        }
        auto name = names.begin();
        for (const std::vector<TableSchema> &found : loadTablesOfEach(m_connection, names)) {
            // A table of a WITH clause hides a real one only in part of the statement, so the real one counts as read.
            if (!found.empty() || !commonTables.contains(name->table, Qt::CaseInsensitive)) {
                m_resolved.tables.push_back(requireTable(*name, found));
            }
            ++name;
        }
    }

    const TableReference &tableNamed(const QString &database, const QString &label) const
    {
        for (const sql::TableReference *reference : m_ownTables) {
            const TableSchema *table = m_resolved.find(*reference);
            if (table != nullptr && isSameName(reference->label(), label)
                && (database.isEmpty() || isSameName(database, table->database))) {
                return *reference;
            }
        }
        throw Error(Text::tr("The statement changes %1, which is not one of its tables.").arg(label));
    }

    const TableReference &ownerOf(const sql::Expression &column) const
    {
        if (!column.table.isEmpty()) {
            return tableNamed(column.database, column.table);
        }
        std::vector<const sql::TableReference *> owners;
        std::ranges::copy_if(m_ownTables, std::back_inserter(owners), [&](const sql::TableReference *reference) {
            const TableSchema *table = m_resolved.find(*reference);
            return table != nullptr && table->positionOf(column.text) >= 0;
        });
        if (owners.size() != 1) {
            throw Error((owners.empty() ? Text::tr("No table of the statement has a column \"%1\".")
                                        : Text::tr("Several tables of the statement have a column \"%1\". Say which."))
                            .arg(column.text));
        }
        return *owners.front();
    }

    Target &targetFor(const sql::TableReference &reference)
    {
        const TableSchema &table = *m_resolved.find(reference);
        const QByteArray qualifier = quoteName(reference.label());
        const auto known = std::ranges::find(m_resolved.targets, qualifier, &Target::qualifier);
        return known != m_resolved.targets.end()
                   ? *known
                   : m_resolved.targets.emplace_back(
                         Target{table, loadRules(m_connection, table), qualifier, reference.label(), rowKeyOf(table)});
    }

    Connection &m_connection;
    ResolvedStatement m_resolved;
    const std::vector<const sql::TableReference *> m_ownTables;
};

} // namespace

bool Target::writesAnyOf(const QStringList &columns) const
{
    return std::ranges::any_of(columns,
                               [this](const QString &column) { return written.contains(column, Qt::CaseInsensitive); });
}

bool Target::couldOwn(const sql::Expression &column) const
{
    return column.kind == sql::Expression::Kind::Column && (column.table.isEmpty() || isSameName(column.table, label));
}

TablePattern ResolvedStatement::nameOf(const sql::TableReference &reference) const
{
    return {reference.database.isEmpty() ? database : reference.database, reference.name};
}

const TableSchema *ResolvedStatement::find(const sql::TableReference &reference) const
{
    // Two names that differ only in case are two tables on some servers, and one on others.
    for (const Qt::CaseSensitivity nameCase : {Qt::CaseSensitive, Qt::CaseInsensitive}) {

        for (const TableSchema &table : tables) {
            if (matchesPattern(nameOf(reference), table.database, table.name, nameCase)) {
                return &table;
            }
        }
    }
    return nullptr;
}

bool isSameTable(const TableSchema &first, const TableSchema &second)
{
    return first.database == second.database && first.name == second.name;
}

QByteArray isTableSql(const TableSchema &table)
{
    return patternCondition({table.database, table.name}, "TABLE_SCHEMA", "TABLE_NAME");
}

ResolvedStatement resolve(Connection &connection, const VettedStatement &statement, const QString &database)
{
    return Resolver(connection, statement, database).run();
}

} // namespace joinwatch
