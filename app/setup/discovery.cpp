#include "app/setup/discovery.h"

#include "app/fanout/join_plan.h"
#include "app/mysql/connection.h"

namespace joinwatch {
namespace {

TableOutline outlineOf(const TableSchema &table)
{
    TableOutline outline{.name = table.name, .estimatedRows = table.estimatedRows, .primaryKey = table.primaryKey};
    for (const ColumnSchema &column : table.columns) {
        outline.columns.append(column.name);
    }
    for (const ForeignKey &key : table.foreignKeys) {
        const auto &[database, name] = key.referenced;
        const QString written = database == table.database ? name : database + u'.' + name;
        outline.foreignKeys.push_back({key.columns, written, key.referencedColumns});
    }
    return outline;
}

std::vector<JoinFacts> factsOfAll(Connection &connection, const Pipeline &pipeline)
{
    constexpr bool skipCascades = true;
    const JoinPlan plan = planJoins(connection, pipeline, skipCascades);
    std::vector<JoinFacts> facts;
    for (int role = 0; role < std::ssize(plan.roles); ++role) {
        const bool hasRows = plan.roles[role].estimatedRows() > 0 && plan.roles.front().estimatedRows() > 0;
        facts.push_back({hasRows ? std::optional(plan.estimatedRatio(role)) : std::nullopt, plan.roles[role].indexed});
    }
    return facts;
}

/// The pipeline with only the roles that lead to one.
Pipeline chainTo(const Pipeline &pipeline, int role)
{
    JoinChoices choices = choicesOf(pipeline.roles);
    for (JoinChoice &choice : choices) {
        choice.chosen = choice.role.parent < 0;
    }
    choose(choices, role, true);
    Pipeline chain = pipeline;
    chain.roles = chosenRoles(choices);
    return chain;
}

/// The facts, or one entry with the reason why the pipeline does not fit the schema.
std::vector<JoinFacts> factsOrProblem(Connection &connection, const Pipeline &pipeline)
{
    try {
        return factsOfAll(connection, pipeline);
    } catch (const MysqlError &) {
        throw;
    } catch (const Error &error) {
        return {{.problem = error.message()}};
    }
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
    SchemaOutline tables;
    for (const TableSchema &table : loadTables(connection, {database, QStringLiteral("*")})) {
        if (!table.isView) {
            tables.push_back(outlineOf(table));
        }
    }
    return mergeShards(tables);
}

std::vector<JoinFacts> measureJoins(Connection &connection, const Pipeline &pipeline)
{
    std::vector<JoinFacts> facts = factsOrProblem(connection, pipeline);
    if (facts.front().problem.isEmpty()) {
        return facts;
    }
    facts.clear();
    for (int role = 0; role < std::ssize(pipeline.roles); ++role) {
        const int parent = pipeline.roles[role].parent;
        const bool isCutOff = parent >= 0 && !facts[parent].problem.isEmpty();
        facts.push_back(isCutOff ? facts[parent] : factsOrProblem(connection, chainTo(pipeline, role)).back());
    }
    return facts;
}

} // namespace joinwatch
