#include "app/plan/pricing.h"

#include "app/mysql/server_state.h"
#include "app/plan/key_documents.h"
#include "app/plan/row_finder.h"
#include "app/plan/splitting.h"
#include "models/core/text.h"

#include <QScopeGuard>

#include <ranges>

namespace joinwatch {
namespace {

/// Takes on what the server's settings say of values, so that the conditions mean here what they will mean there.
UpdateSettings adoptServerSettings(Connection &connection, const VettedStatement &statement)
{
    const QStringList modes = QString::fromUtf8(connection.value("SELECT @@GLOBAL.sql_mode")).split(u',');
    statement.requireSameReadingIn(modes);
    QStringList adopted{"PIPES_AS_CONCAT",         "HIGH_NOT_PRECEDENCE",  "NO_UNSIGNED_SUBTRACTION",
                        "PAD_CHAR_TO_FULL_LENGTH", "EMPTY_STRING_IS_NULL", "TIME_TRUNCATE_FRACTIONAL",
                        "TIME_ROUND_FRACTIONAL",   "ALLOW_INVALID_DATES",  "IGNORE_SPACE"};
    adopted.removeIf([&modes](const QString &mode) { return !modes.contains(mode); });
    connection.execute("SET SESSION character_set_connection = utf8mb4, div_precision_increment = DEFAULT,"
                       " group_concat_max_len = DEFAULT, sql_mode = "
                       + quoteLiteral(adopted.join(u',')));
    return {.assignsInOrder = !statement.change().joins() && !modes.contains("SIMULTANEOUS_ASSIGNMENT"),
            .logsWholeRows = readSettings(connection).rowImage != u"MINIMAL"};
}

class Pricer
{
public:
    Pricer(Connection &connection, const JoinPlan &plan, const ResolvedStatement &resolved)
        : m_reader(connection)
        , m_plan(plan)
        , m_resolved(resolved)
        , m_price{.splitting = splittingOf(resolved)}
    {}

    Price run(const UpdateSettings &settings, const std::function<void(PricingProgress)> &onProgress)
    {
        m_price.setsNoSyncedColumn =
            std::ranges::all_of(m_resolved.targets, std::bind_front(&Pricer::setsNoSyncedColumn, this));
        double targetsDone = 0;
        for (const Target &target : m_resolved.targets) {
            priceRowsOf(target, settings, [&](double share) {
                if (onProgress) {
                    onProgress({(targetsDone + share) / static_cast<double>(m_resolved.targets.size()), m_price.rows});
                }
            });
            addNotesOn(target);
            m_price.tables.append(target.table.name);
            ++targetsDone;
        }
        m_facts.reachesLimit = m_price.matchedRows > 0 && m_price.matchedRows == m_resolved.statement.limit();
        addNotesOnChoice();
        m_price.whyNotSplit = whyNotSplit(m_reader.connection(), m_resolved, m_facts);
        m_price.notes.removeDuplicates();
        return std::move(m_price);
    }

private:
    std::vector<int> rolesOf(const Target &target) const
    {
        return m_plan.rolesOf(target.table.database, target.table.name);
    }

    void priceRowsOf(const Target &target, const UpdateSettings &settings, const std::function<void(double)> &onShare)
    {
        const RowQuery query(m_resolved, target, m_plan, settings);
        std::vector<KeyDocuments> joins;
        for (size_t place = 0; place < query.roles().size(); ++place) {
            if (query.roles()[place] > 0) {
                joins.emplace_back(m_reader, m_plan, query.roles()[place], place);
            }
        }
        const bool isPrimary = joins.size() < query.roles().size();
        findRows(m_reader, target, query, m_resolved.statement.limit(),
                 [&](std::span<const MatchedRow> rows, double share) {
                     for (KeyDocuments &join : joins) {
                         join.count(rows);
                     }
                     const MatchedRow *previous = nullptr;
                     for (const MatchedRow &row : rows) {
                         if (previous != nullptr && !row.key.empty() && row.key == previous->key) {
                             m_facts.hasRivalValues |= row.checksum != previous->checksum;
                         } else {
                             addRow(target, row, isPrimary, joins);
                         }
                         previous = &row;
                     }
                     onShare(share);
                 });
    }

    void addRow(const Target &target, const MatchedRow &row, bool isPrimary, const std::vector<KeyDocuments> &joins)
    {
        ++m_price.matchedRows;
        if (!row.changes) {
            return;
        }
        const double counted = std::ranges::any_of(row.roles, &MatchedRow::InRole::passesFilter) ? 1 : 0;
        Load work{.primary = isPrimary ? counted : 0, .combined = counted, .bytes = row.bytes};
        for (const KeyDocuments &join : joins) {
            work.triggered += static_cast<double>(join.documentsOf(row));
        }
        if (m_price.isHeavy(work)) {
            m_price.addHeavyKey(
                {target.table.name, describeKey(row.key.empty() ? row.roles.back().oldKey : row.key), work});
        }
        m_price.addRow(work, row.key);
    }

    bool setsNoSyncedColumn(const Target &target) const
    {
        const std::vector<int> roles = rolesOf(target);
        return !m_resolved.change().deletes && !roles.empty() && std::ranges::none_of(roles, [&](int role) {
            const QStringList &synced = m_plan.pipeline.roles[role].columns;
            return synced.isEmpty() || target.writesAnyOf(synced + m_plan.usedColumnsOf(role) + m_plan.roles[role].key);
        });
    }

    void addDoubt(const QString &note)
    {
        m_price.basis = Basis::Estimated;
        m_price.notes.append(note);
    }

    /// Whether the statement changes which documents the keys of a join belong to.
    bool movesDocumentsOf(int join) const
    {
        const std::vector<int> path = m_plan.pathTo(join);
        return std::ranges::any_of(m_resolved.targets, [&](const Target &target) {
            return std::ranges::any_of(rolesOf(target), [&](int role) {
                const bool leadsToJoin =
                    role == 0 || m_plan.pipeline.roles[role].inner || std::ranges::count(path, role) > 0;
                return role != join && leadsToJoin
                       && (m_resolved.change().deletes || target.writesAnyOf(m_plan.usedColumnsOf(role)));
            });
        });
    }

    void addNotesOn(const Target &target)
    {
        const TableSchema &table = target.table;
        const sql::Change &change = m_resolved.change();
        if (rolesOf(target).empty()) {
            m_price.notes.append(
                (m_plan.watchesDatabase(table.database)
                     ? Text::tr("%1 is not in the pipeline, but its binlog counts against the source's byte limit.")
                     : Text::tr("%1 is not in a database of the pipeline, so the sync passes over it."))
                    .arg(table.name));
        }
        for (const int role : rolesOf(target)) {
            if (role > 0 && movesDocumentsOf(role)) {
                addDoubt(Text::tr("It moves documents between the keys that it changes, so their N depends on the "
                                  "order of the rows. Today's is used."));
            }
            for (const QString &column : m_plan.usedColumnsOf(role)) {
                if (target.writesAnyOf({column}) && !target.assigned.contains(column, Qt::CaseInsensitive)) {
                    addDoubt(Text::tr("The server computes %1, which decides what is synced. Today's value is used.")
                                 .arg(column));
                }
            }
        }
        if (change.joins() && target.key.isEmpty()) {
            addDoubt(
                Text::tr("%1 has no primary key, so a row that the join matches twice counts twice.").arg(table.name));
        }
        if (std::ranges::any_of(m_plan.cascades, [&](const CascadeSource &source) {
                return isSameTable(source.table, table)
                       && (change.deletes ? source.onDelete : target.writesAnyOf(source.updatedColumns));
            })) {
            addDoubt(Text::tr("A foreign key cascades from %1 into watched tables, and those rows are not priced. "
                              "Before MySQL 9.6 the binlog omits them, so search will miss their changes.")
                         .arg(table.name));
        }
        if (m_reader.connection().value(countTriggersSql(m_resolved, target)) != "0") {
            addDoubt(Text::tr("What the triggers of %1 change is not priced.").arg(table.name));
        }
    }

    void addNotesOnChoice()
    {
        const Target &first = m_resolved.targets.front();
        if (m_facts.reachesLimit && !ordersTotally(m_resolved.change().orderBy, first.table, first.label)) {
            addDoubt(Text::tr("Its LIMIT may take other rows than those that were priced."));
        }
        if (m_facts.hasRivalValues) {
            addDoubt(Text::tr("Its join gives one row several new values. The first was priced."));
        }
        if (const QString &function = m_resolved.statement.varyingFunction(); !function.isEmpty()) {
            addDoubt(Text::tr("%1 may have another value when the statement is run.").arg(function));
        }
        if (std::ranges::any_of(m_resolved.targets | std::views::drop(1),
                                [&first](const Target &other) { return isSameTable(first.table, other.table); })) {
            addDoubt(Text::tr("It changes %1 under two names, which were priced apart.").arg(first.table.name));
        }
    }

    GentleReader m_reader;
    const JoinPlan &m_plan;
    const ResolvedStatement &m_resolved;
    Price m_price;
    MatchFacts m_facts;
};

/// That of the [mysql] section, or else that of the primary table.
QString defaultDatabaseOf(const Pipeline &pipeline)
{
    const QString database =
        pipeline.mysql.database.isEmpty() ? pipeline.patternOf(0).database : pipeline.mysql.database;
    return database.contains(u'*') ? QString() : database;
}

} // namespace

Price priceStatement(const Login &login, const Pipeline &pipeline, const VettedStatement &statement,
                     const std::stop_token &stop, const std::function<void(PricingProgress)> &onProgress)
{
    const auto restore = qScopeGuard([earlier = mysqlInterruption()] { interruptMysqlOn(earlier); });
    interruptMysqlOn(stop);
    Connection connection(login);
    const JoinPlan plan = planJoins(connection, pipeline, /*serverLogsCascades=*/false);
    const ResolvedStatement resolved = resolve(connection, statement, defaultDatabaseOf(pipeline));
    if (!resolved.database.isEmpty()) {
        connection.execute("USE " + quoteName(resolved.database));
    }
    const UpdateSettings settings = adoptServerSettings(connection, statement);
    try {
        return Pricer(connection, plan, resolved).run(settings, onProgress);
    } catch (const MysqlError &error) {
        if (error.ranTooLong()) {
            throw Error(Text::tr("Finding its rows takes longer than a query may, even in the smallest piece. Look for "
                                 "a subquery, join or ORDER BY that no index serves, or a table with no primary key."));
        }
        throw;
    }
}

} // namespace joinwatch
