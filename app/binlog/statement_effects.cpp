#include "app/binlog/statement_effects.h"

#include "models/causes/counting_cause.h"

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
        for (const int role : roles) {
            if (std::ranges::count(affected.roles, role) == 0) {
                affected.roles.push_back(role);
            }
        }
        if (!roles.empty() && !affected.names.contains(name.table)) {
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

/// The rows of a table decide N of the joins below it, and never its own.
void addUnseenMovesBelow(int role, qint32 documents, const JoinPlan &plan, OpenWork &work)
{
    if (plan.pipeline.roles[role].inner) {
        work.addUnseenMoves(0, documents);
        return;
    }
    for (const int child : plan.childrenOf(role)) {
        work.addUnseenMoves(child, documents);
    }
}

/// gh-ost and pt-online-schema-change put a faithful copy in a table's place, under names of these forms.
bool isOnlineSchemaChange(const Statement &statement, const QStringList &watched)
{
    return statement.verb.startsWith("RENAME") && std::ranges::all_of(watched, [&](const QString &name) {
               return std::ranges::any_of(statement.tables, [&](const TablePattern &other) {
                   return other.table == u'_' + name + "_gho" || other.table == u'_' + name + "_new";
               });
           });
}

void noteReshaping(const Statement &statement, bool isFaithfulCopy, int role, const JoinPlan &plan, OpenWork &work)
{
    const Statement::Reshaping &reshaping = statement.reshaping;
    const QStringList used = plan.usedColumnsOf(role);
    const auto isUsed = [&](const QString &column) {
        return used.contains(column, Qt::CaseInsensitive);
    };
    const auto isUsedForLabels = [&](const QString &column) {
        return isUsed(column) && !plan.roles[role].tables.front().column(column).labels.isEmpty();
    };
    const bool renamesUsed = std::ranges::any_of(reshaping.renamed, isUsed);

    using enum Placement;
    std::vector<Placement> spoils;
    const auto spoilIf = [&spoils](bool condition, std::initializer_list<Placement> placements) {
        if (condition) {
            spoils.insert(spoils.end(), placements);
        }
    };
    spoilIf(reshaping.replacesTable, {Guessed});
    spoilIf(reshaping.shiftsColumns, {SameShape, Guessed});
    spoilIf(!reshaping.retyped.isEmpty(), {Shifted});
    spoilIf(reshaping.reordersColumns, {Leading, SameShape, Shifted, Guessed});
    // The log holds the number of an ENUM's label, whose meaning a new definition can change.
    spoilIf(renamesUsed || std::ranges::any_of(reshaping.replacesTable ? used : reshaping.retyped, isUsedForLabels),
            {Named, Leading, SameShape, Shifted, Guessed});
    if (!spoils.empty()) {
        work.remarks().columnChanges.push_back({role, spoils});
    }

    if (renamesUsed || (reshaping.replacesTable && !isFaithfulCopy)) {
        addUnseenMovesBelow(role, Step::anyNumber, plan, work);
    } else if (reshaping.replacesTable || reshaping.convertsText || std::ranges::any_of(reshaping.retyped, isUsed)) {
        addUnseenMovesBelow(role, Step::hardlyAny, plan, work);
    }
}

/// A statement that changes rows touches each document once at most, unless it adds or removes documents wholesale.
void noteUnloggedRows(const Statement &statement, const AffectedTables &affected, const JoinPlan &plan, OpenWork &work)
{
    const bool isText = statement.kind == Statement::Kind::ChangesRows;
    const bool staysWithinTable = isText && (statement.verb == "UPDATE" || statement.verb == "DELETE");
    const bool isBounded = staysWithinTable || std::ranges::count(affected.roles, 0) == 0;
    const QString names = affected.names.join(", ");
    work.addDoubt(isBounded ? Quality::Estimated : Quality::Incomplete,
                  isText ? Cause(CountingCause::LoggedAsStatement, {names})
                         : Cause(CountingCause::RowsNotLogged, {statement.verb, names}));
    for (const int role : affected.roles) {
        work.addUnseenChanges(role, Step::anyNumber);
        addUnseenMovesBelow(role, Step::anyNumber, plan, work);
    }
}

} // namespace

bool noteStatementEffects(const Statement &statement, const QString &defaultDatabase, const JoinPlan &plan,
                          OpenWork &work)
{
    using enum Statement::Kind;
    const AffectedTables affected = affectedBy(statement, plan);
    const std::vector<int> doubtful = rolesThatMayBeNamed(statement, plan);
    for (const int role : doubtful) {
        work.rowsOf(plan.pipeline.tableOf(role));
        addUnseenMovesBelow(role, Step::anyNumber, plan, work);
        if (statement.kind == ChangesRows || statement.kind == EmptiesTables) {
            work.addUnseenChanges(role, Step::anyNumber);
        }
        work.addDoubt(Quality::Estimated, {CountingCause::ForeignCharacterSet});
    }
    if (affected.roles.empty()) {
        const bool isNearby = statement.tables.empty()
                                  ? plan.watchesDatabase(defaultDatabase)
                                  : std::ranges::any_of(statement.tables, [&](const TablePattern &name) {
                                        return plan.watchesDatabase(name.database);
                                    });
        if (statement.kind == ChangesRows && isNearby) {
            work.addDoubt(Quality::Estimated, {CountingCause::StatementNearby});
        }
        return !doubtful.empty() && statement.kind != ChangesRows;
    }

    for (const int role : affected.roles) {
        work.rowsOf(plan.pipeline.tableOf(role));
        if (statement.kind == ReshapesTables) {
            noteReshaping(statement, isOnlineSchemaChange(statement, affected.names), role, plan, work);
        }
    }
    if (statement.kind == DropsDatabase) {
        work.addUnseenMoves(0, Step::anyNumber);
    } else if (statement.kind == ChangesRows || statement.kind == EmptiesTables) {
        noteUnloggedRows(statement, affected, plan, work);
    }
    if (statement.kind != ChangesRows) {
        work.remarks().schemaChanges.push_back(
            {CountingCause::SchemaChange, {statement.verb, affected.names.join(", ")}});
    }
    return statement.kind != ChangesRows;
}

} // namespace joinwatch
