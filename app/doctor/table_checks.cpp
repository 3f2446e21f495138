#include "app/doctor/checks.h"
#include "app/mysql/connection.h"
#include "app/mysql/join_plan.h"
#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"

#include <QRegularExpression>

namespace joinwatch::doctor {
namespace {

QString alterTable(const TableSchema &table, const QString &change)
{
    return QStringLiteral("ALTER TABLE %1 %2;").arg(QString::fromUtf8(table.quoted()), change);
}

QString wholeDatabase(Connection &connection, QString database)
{
    // In a grant on a database, _ and % are wildcards, unless MySQL's partial_revokes is on.
    if (connection.rows("SHOW GLOBAL VARIABLES LIKE 'partial_revokes'").value(0).value(1) != "ON") {
        database.replace(QRegularExpression(QStringLiteral(R"(([\\_%]))")), QStringLiteral(R"(\\1)"));
        database.replace(u'*', u'%');
    }
    return database.contains(u'*') ? QStringLiteral("*.*") : quoteNames({database}) + ".*";
}

/// The server hides a table from an account without SELECT, so the schema cannot tell that from a missing one.
std::optional<Finding> checkSelect(Connection &connection, const TablePattern &pattern)
{
    const bool isSharded = pattern.hasWildcard();
    const QByteArray table = TableSchema{.database = pattern.database, .name = pattern.table}.quoted();
    try {
        if (!isSharded || loadTables(connection, pattern).empty()) {
            connection.rows("SELECT * FROM " + table + " LIMIT 0");
        }
    } catch (const MysqlError &error) {
        if (error.isConnectionLost()) {
            throw;
        }
        if (error.isPermissionDenied()) {
            const QString target = isSharded ? wholeDatabase(connection, pattern.database) : QString::fromUtf8(table);
            return Finding{Level::Problem, Text::tr("Grants"),
                           Text::tr("This account may not read %1.%2.").arg(pattern.database, pattern.table),
                           Text::tr("Check the name. If it is right, run as an administrator:"),
                           grantStatement(connection, QStringLiteral("SELECT"), target)};
        }
    }
    return std::nullopt;
}

/// A column's definition, cut where its type, character set and collation end.
struct ColumnDefinition
{
    QString type;
    QString attributes; ///< " NOT NULL DEFAULT '0' COMMENT '…'"
};

ColumnDefinition definitionOf(Connection &connection, const TableSchema &table, const ColumnSchema &column)
{
    const QRegularExpression line(
        QStringLiteral(R"(^  %1 (\w+(?:\((?:'(?:[^']|'')*'|[^')])*\))?(?: unsigned)?(?: zerofill)?))"
                       R"((?: CHARACTER SET \w+)?(?: COLLATE \w+)?(.*?),?$)")
            .arg(QRegularExpression::escape(quoteNames({column.name}))),
        QRegularExpression::MultilineOption);
    const auto match = line.match(QString::fromUtf8(connection.row("SHOW CREATE TABLE " + table.quoted()).last()));
    return {match.captured(1), match.captured(2)};
}

/// Gives a foreign key the type of its key, and keeps its other attributes, which MODIFY would drop.
QString matchKeyType(Connection &connection, const TableSchema &parent, const ColumnSchema &foreignKey,
                     const TableSchema &joined, const ColumnSchema &key)
{
    ColumnDefinition definition = definitionOf(connection, parent, foreignKey);
    if (key.kind == ColumnKind::Text || key.kind == foreignKey.kind) {
        definition.type += QString::fromUtf8(" CHARACTER SET " + key.charset + " COLLATE " + key.collation);
    } else {
        definition.type = definitionOf(connection, joined, key).type;
    }
    return alterTable(parent,
                      "MODIFY " + quoteNames({foreignKey.name}) + u' ' + definition.type + definition.attributes);
}

Findings checkJoin(Connection &connection, const JoinPlan &plan, int index)
{
    const Role &role = plan.pipeline.roles[index];
    const PlannedRole &planned = plan.roles[index];
    QStringList retypings;
    QStringList newIndexes;
    for (const TableSchema &parent : plan.roles[role.parent].tables) {
        for (qsizetype part = 0; part < planned.key.size(); ++part) {
            if (planned.keyParts[part].convertsForeignKey) {
                const TableSchema &joined = planned.tables.front();
                retypings.append(matchKeyType(connection, parent, parent.column(role.foreignKey[part]), joined,
                                              joined.column(planned.key[part])));
            }
        }
        if (!parent.indexOn(role.foreignKey)) {
            newIndexes.append(alterTable(parent, "ADD INDEX (" + quoteNames(role.foreignKey) + u')'));
        }
    }

    const QString columns = role.foreignKey.join(u", ");
    Findings findings;
    if (!retypings.isEmpty()) {
        findings.push_back({Level::Warning, Text::tr("Key types"),
                            Text::tr("%1 differs from the key of %2 in type or collation, so no index can serve the "
                                     "join and its fan-out comes from a slow pass over the table.")
                                .arg(columns, role.label()),
                            Text::tr("This rebuilds the table, so plan it for a quiet hour:"), retypings.join(u'\n')});
    }
    if (!newIndexes.isEmpty()) {
        findings.push_back({Level::Warning, Text::tr("Indexes"),
                            Text::tr("No index starts with %1, so the fan-out of %2 comes from a slow pass over the "
                                     "table.")
                                .arg(columns, role.label()),
                            Text::tr("In a quiet hour, run:"), newIndexes.join(u'\n')});
    }
    if (findings.empty()) {
        QString text = Text::tr("%1 is joined on the indexed %2.").arg(role.label(), columns);
        if (planned.estimatedRows() > 0 && plan.roles.front().estimatedRows() > 0) {
            const QString ratio = formatNumber(plan.estimatedRatio(index));
            text = joinSentences({text, Text::tr("Its ratio is about %1 : 1.").arg(ratio)});
        }
        findings.push_back({Level::Ok, Text::tr("Indexes"), text});
    }
    return findings;
}

Finding checkCascades(const JoinPlan &plan)
{
    QStringList sources;
    QStringList statements;
    for (const PlannedRole &role : plan.roles) {
        for (const TableSchema &table : role.tables) {
            for (const ForeignKey &key : table.foreignKeys) {
                if (!key.cascadesDeletes && !key.cascadesUpdates) {
                    continue;
                }
                const TableSchema source{.database = key.referenced.database, .name = key.referenced.table};
                sources.append(source.name);
                statements.append(
                    alterTable(table, QStringLiteral("DROP FOREIGN KEY %1, ADD FOREIGN KEY (%2) REFERENCES %3 (%4)")
                                          .arg(quoteNames({key.name}), quoteNames(key.columns),
                                               QString::fromUtf8(source.quoted()), quoteNames(key.referencedColumns))));
            }
        }
    }
    if (plan.cascades.empty()) {
        return {Level::Ok, Text::tr("Cascades"),
                Text::tr("No foreign key changes watched rows behind the binlog's back.")};
    }
    sources.removeDuplicates();
    statements.removeDuplicates();
    return {Level::Warning, Text::tr("Cascades"),
            Text::tr("Foreign keys cascade from %1 into watched tables. The binlog omits cascaded changes, so neither "
                     "JoinWatch nor the sync sees them.")
                .arg(sources.join(u", ")),
            Text::tr("First have the application change those rows itself. Then, in a quiet hour, run:"),
            statements.join(u'\n')};
}

Finding describeTables(const JoinPlan &plan)
{
    QStringList tables;
    for (int role = 0; role < std::ssize(plan.roles); ++role) {
        const PlannedRole &planned = plan.roles[role];
        const QString &name = plan.pipeline.roles[role].table;
        const QString rows = formatCount(static_cast<double>(planned.estimatedRows()));
        const QString shards = QString::number(planned.tables.size());
        tables.append(planned.tables.size() == 1 ? Text::tr("%1 (about %2 rows)").arg(name, rows)
                                                 : Text::tr("%1 (about %2 rows in %3 shards)").arg(name, rows, shards));
    }
    tables.removeDuplicates();
    return {Level::Ok, Text::tr("Tables"), Text::tr("Found %1.").arg(tables.join(u", "))};
}

} // namespace

Findings checkTables(Connection &connection, const Pipeline &pipeline, const ServerSettings &settings)
{
    Findings findings;
    std::vector<TablePattern> seen;
    for (int role = 0; role < std::ssize(pipeline.roles); ++role) {
        if (std::ranges::count(seen, pipeline.patternOf(role)) == 0) {
            if (const auto denial = checkSelect(connection, seen.emplace_back(pipeline.patternOf(role)))) {
                findings.push_back(*denial);
            }
        }
    }
    if (!findings.empty()) {
        return findings;
    }

    const JoinPlan plan = planJoins(connection, pipeline, settings.logsCascades);
    findings.push_back(describeTables(plan));
    if (plan.roles.front().key.isEmpty()) {
        findings.push_back(
            {Level::Warning, Text::tr("Tables"),
             Text::tr("%1 has no primary key, so its rows cannot be found in search.").arg(pipeline.primary().table),
             Text::tr("Under [primary], name the column that is the document id, such as:"),
             tomlSetting("key", plan.roles.front().tables.front().columns.front().name)});
    }
    for (int role = 1; role < std::ssize(pipeline.roles); ++role) {
        append(findings, checkJoin(connection, plan, role));
    }
    findings.push_back(checkCascades(plan));
    return findings;
}

} // namespace joinwatch::doctor
