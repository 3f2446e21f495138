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

/// A statement is logged in its client's character set. A name that is not UTF-8 can be any that is not ASCII.
std::vector<int> rolesThatMayBeNamed(const Statement &statement, const JoinPlan &plan)
{
    const auto isUnreadable = [](const TablePattern &name) {
        return (name.database + name.table).contains(QChar::ReplacementCharacter);
    };
    const auto isOutsideAscii = [](const TableSchema &table) {
        return std::ranges::any_of(table.database + table.name, [](QChar letter) { return letter.unicode() > 0x7f; });
    };
    std::vector<int> roles;
    if (std::ranges::any_of(statement.tables, isUnreadable)) {
        for (int role = 0; role < std::ssize(plan.roles); ++role) {
            if (std::ranges::any_of(plan.roles[role].tables, isOutsideAscii)) {
                roles.push_back(role);
            }
        }
    }
    return roles;
}

} // namespace

bool noteStatementEffects(const Statement &statement, const QString &defaultDatabase, const JoinPlan &plan,
                          OpenWork &work)
{
    using enum Statement::Kind;
    const AffectedTables affected = affectedBy(statement, plan);
    const QString names = affected.names.join(", ");
    const std::vector<int> doubtful = rolesThatMayBeNamed(statement, plan);
    for (const int role : doubtful) {
        work.rowsOf(plan.pipeline.tableOf(role));
        work.addBreak(role);
    }
    if (!doubtful.empty()) {
        work.addDoubt(Quality::Estimated, Text::tr("A statement names a table in another character set than UTF-8. If "
                                                   "that is a watched table, what it did there is not counted."));
    }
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
        return !doubtful.empty() && statement.kind != ChangesRows;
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
