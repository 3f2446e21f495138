#include "app/binlog/statement_effects.h"

#include "models/core/text.h"

namespace joinwatch {
namespace {

struct AffectedTables
{
    std::vector<int> roles;
    QStringList names;
};

AffectedTables affectedBy(const Statement &statement, const JoinPlan &plan)
{
    AffectedTables affected;
    for (const TablePattern &name : statement.tables) {
        std::vector<int> roles;
        if (statement.kind != Statement::Kind::DropsDatabase) {
            roles = plan.rolesOf(name.database, name.table);
        } else if (plan.watchesDatabase(name.table)) {
            roles = {0};
        }
        if (!roles.empty() && !affected.names.contains(name.table)) {
            affected.roles.insert(affected.roles.end(), roles.begin(), roles.end());
            affected.names.append(name.table);
        }
    }
    return affected;
}

} // namespace

bool noteStatementEffects(const Statement &statement, const QString &defaultDatabase, const JoinPlan &plan,
                          OpenWork &work)
{
    using enum Statement::Kind;
    const AffectedTables affected = affectedBy(statement, plan);
    const QString names = affected.names.join(", ");
    if (affected.roles.empty()) {
        const bool isNearby = statement.tables.empty()
                                  ? plan.watchesDatabase(defaultDatabase)
                                  : std::ranges::any_of(statement.tables, [&](const TablePattern &name) {
                                        return plan.watchesDatabase(name.database);
                                    });
        if (statement.kind == ChangesRows && isNearby) {
            work.addDoubt(Quality::Estimated,
                          Text::tr("A statement on another table was logged as text (binlog_format is not ROW). What "
                                   "it did to watched tables through a trigger, view or function is not counted."));
        }
        return false;
    }

    for (const int role : affected.roles) {
        work.rowsOf(plan.pipeline.tableOf(role));
        work.remarks().mayMoveFilterColumns |= statement.kind == ReshapesTables && !plan.roles[role].filter.empty();
        if (statement.kind != ExtendsTables) {
            work.addBreak(role);
        }
    }
    if (statement.kind == ChangesRows) {
        work.addDoubt(Quality::Incomplete, Text::tr("Changes to %1 were logged as statements, not as rows, and cannot "
                                                    "be counted. Set binlog_format = ROW, in every session.")
                                               .arg(names));
        return false;
    }
    if (statement.kind == EmptiesTables) {
        work.addDoubt(Quality::Incomplete,
                      Text::tr("%1 changed rows of %2 without logging them.").arg(statement.verb, names));
    }
    work.remarks().schemaChanges.append(statement.verb + u' ' + names);
    return true;
}

} // namespace joinwatch
