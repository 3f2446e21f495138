#include "app/mysql/join_plan.h"

#include "app/mysql/comparing.h"
#include "app/mysql/connection.h"
#include "models/core/text.h"

#include <deque>
#include <set>

namespace joinwatch {
namespace {

constexpr size_t maxShardCombinations = 4096;

/// Of the tables that match the role's pattern.
std::vector<TableSchema> tablesOfRole(const JoinPlan &plan, int role, std::vector<TableSchema> tables)
{
    const TablePattern pattern = plan.pipeline.patternOf(role);
    if (!pattern.hasWildcard() && !tables.empty() && tables.front().isView) {
        throw Error(Text::tr("%1.%2 is a view. The binlog records only tables, so name the table behind it.")
                        .arg(pattern.database, pattern.table));
    }
    std::erase_if(tables, [&](const TableSchema &table) {
        return table.isView || std::ranges::count(plan.rolesOf(table.database, table.name), role) == 0;
    });
    if (tables.empty()) {
        throw Error(Text::tr("There is no table %1.%2, or this account lacks SELECT on it.")
                        .arg(pattern.database, pattern.table));
    }
    if (const auto versioned = std::ranges::find(tables, true, &TableSchema::isSystemVersioned);
        versioned != tables.end()) {
        throw Error(Text::tr("%1.%2 is system-versioned. The binlog mixes its history rows with real changes, so it "
                             "cannot be counted.")
                        .arg(versioned->database, versioned->name));
    }
    return tables;
}

void requireColumns(const PlannedRole &planned, const QStringList &columns)
{
    for (const TableSchema &table : planned.tables) {
        for (const QString &column : columns) {
            table.column(column);
        }
    }
}

/// Whether a column's collation differs between shards. Throws Error if its type does.
bool collationVaries(const PlannedRole &role, const QString &name)
{
    const ColumnSchema &first = role.tables.front().column(name);
    for (const TableSchema &shard : role.tables) {
        if (shard.column(name).kind != first.kind) {
            throw Error(Text::tr("The column %1 differs in type between the shards %2 and %3.")
                            .arg(name, role.tables.front().name, shard.name));
        }
    }
    return std::ranges::any_of(
        role.tables, [&](const TableSchema &shard) { return shard.column(name).collation != first.collation; });
}

bool isUniqueOn(const PlannedRole &role, const QStringList &columns)
{
    return std::ranges::all_of(role.tables, [&](const TableSchema &shard) { return shard.isUniqueOn(columns); });
}

const TableSchema *shardWithoutIndex(const PlannedRole &role, const QStringList &columns)
{
    const auto found =
        std::ranges::find_if(role.tables, [&](const TableSchema &shard) { return !shard.indexOn(columns); });
    return found == role.tables.end() ? nullptr : &*found;
}

void planJoin(Connection &connection, JoinPlan &plan, const Role &role, PlannedRole &planned)
{
    const PlannedRole &parent = plan.roles[role.parent];
    if (planned.key.isEmpty()) {
        throw Error(Text::tr("The table %1 has no primary key. Name its join columns with `key`.").arg(role.table));
    }
    if (planned.key.size() != role.foreignKey.size()) {
        throw Error(Text::tr("The foreign key (%1) and the key of %2 (%3) differ in their number of columns.")
                        .arg(role.foreignKey.join(", "), role.table, planned.key.join(", ")));
    }
    requireColumns(parent, role.foreignKey);
    for (qsizetype part = 0; part < planned.key.size(); ++part) {
        planned.keyParts.push_back(planComparing(connection, parent.tables.front().column(role.foreignKey[part]),
                                                 planned.tables.front().column(planned.key[part])));
        planned.keyParts.back().convertsForeignKey |= collationVaries(parent, role.foreignKey[part]);
        planned.keyParts.back().convertsKey |= collationVaries(planned, planned.key[part]);
    }

    const bool convertsKey = std::ranges::any_of(planned.keyParts, &Comparing::convertsKey);
    const bool converts = std::ranges::any_of(planned.keyParts, &Comparing::convertsForeignKey);
    planned.hasUniqueKey = !convertsKey && isUniqueOn(planned, planned.key);
    planned.hasIndexedKey = !convertsKey && !shardWithoutIndex(planned, planned.key);
    planned.hasUniqueForeignKey = !converts && isUniqueOn(parent, role.foreignKey);
    planned.hasOneDocumentPerKey = parent.hasOneDocumentPerKey && planned.hasUniqueForeignKey;
    const bool linksEachPairOnce = !converts && parent.hasIndexedKey && parent.tables.size() == 1
                                   && isUniqueOn(parent, parent.key + role.foreignKey);
    planned.hasManyKeys = parent.hasManyKeys || parent.isOneToMany();
    planned.hasManyPaths = parent.hasManyKeys || (parent.isOneToMany() && !linksEachPairOnce);
    planned.countsPaths = planned.hasManyPaths && plan.roles.front().key.isEmpty();

    planned.hasIndexedForeignKey = !converts && !shardWithoutIndex(parent, role.foreignKey);
    planned.indexed = parent.indexed && planned.hasIndexedForeignKey;
    if (converts) {
        plan.advice.append(Text::tr("No index can serve the join to %1, because (%2) differs from its key in type or "
                                    "collation. N comes from a paced pass over the table.")
                               .arg(role.label(), role.foreignKey.join(", ")));
    } else if (const TableSchema *unindexed = shardWithoutIndex(parent, role.foreignKey)) {
        plan.advice.append(Text::tr("No index serves the join to %1, so N comes from a paced pass over the table. To "
                                    "add one: ALTER TABLE %2 ADD INDEX (%3);")
                               .arg(role.label(), QString::fromUtf8(unindexed->quoted()), quoteNames(role.foreignKey)));
    }
}

/// Counting the documents of one join looks for their rows in the inner joins beside it, which takes an index too.
void planInnerJoins(JoinPlan &plan)
{
    std::set<int> unindexed;
    for (int role = 1; role < std::ssize(plan.roles); ++role) {
        for (const int inner : plan.innerJoinsBeside(role)) {
            if (!plan.roles[inner].hasIndexedKey) {
                plan.roles[role].indexed = false;
                unindexed.insert(inner);
            }
        }
    }
    for (const int inner : unindexed) {
        plan.advice.append(Text::tr("No index on (%1) serves the inner join to %2, so N of the other joins comes from "
                                    "a paced pass over the table.")
                               .arg(plan.roles[inner].key.join(", "), plan.pipeline.roles[inner].label()));
    }
}

void requireFewShardCombinations(const JoinPlan &plan, int role)
{
    if (plan.shardCombinations(role) > maxShardCombinations) {
        throw Error(Text::tr("The join to %1 crosses more than %2 combinations of shards.")
                        .arg(plan.pipeline.roles[role].label(), QString::number(maxShardCombinations)));
    }
}

void addRole(Connection &connection, JoinPlan &plan, std::vector<TableSchema> matching)
{
    const int index = static_cast<int>(plan.roles.size());
    const Role &role = plan.pipeline.roles[index];
    PlannedRole planned{.tables = tablesOfRole(plan, index, std::move(matching))};
    planned.key = role.key.isEmpty() ? planned.tables.front().primaryKey : role.key;
    requireColumns(planned, planned.key + role.columns + role.notCompared);
    for (const Condition &condition : role.filter) {
        requireColumns(planned, {condition.column});
        planned.filter.push_back(planCondition(connection, planned.tables.front().column(condition.column), condition));
    }
    if (index > 0) {
        planJoin(connection, plan, role, planned);
    }
    requireFewShardCombinations(plan, index);
    plan.roles.push_back(std::move(planned));
}

/// Follows cascading foreign keys outwards, since a cascade can start several tables away.
void planCascades(Connection &connection, JoinPlan &plan)
{
    std::deque<TableSchema> tables;
    for (const PlannedRole &role : plan.roles) {
        std::ranges::copy(role.tables, std::back_inserter(tables));
    }
    std::set<QByteArray> seen;
    for (; !tables.empty(); tables.pop_front()) {
        const TableSchema &table = tables.front();
        if (!seen.insert(table.quoted()).second) {
            continue;
        }
        for (const ForeignKey &key : table.foreignKeys) {
            if (!key.cascadesDeletes && !key.cascadesUpdates) {
                continue;
            }
            auto source = std::ranges::find_if(plan.cascades, [&](const CascadeSource &known) {
                return matchesPattern(key.referenced, known.table.database, known.table.name, plan.nameCase);
            });
            if (source == plan.cascades.end()) {
                const std::vector<TableSchema> found = loadTables(connection, key.referenced);
                const TableSchema unreadable{.database = key.referenced.database, .name = key.referenced.table};
                source = plan.cascades.insert(source, {.table = found.empty() ? unreadable : found.front()});
                tables.push_back(source->table);
                plan.advice.append(Text::tr("A foreign key cascades from %1 into watched tables. The binlog omits "
                                            "cascaded changes, so neither JoinWatch nor the sync sees them.")
                                       .arg(source->table.name));
            }
            source->targets.push_back({table, key.columns, key.referencedColumns});
            source->onDelete |= key.cascadesDeletes;
            if (key.cascadesUpdates) {
                source->updatedColumns += key.referencedColumns;
            }
        }
    }
}

} // namespace

bool PlannedRole::hasIntegerKey() const
{
    return std::ranges::all_of(keyParts, [](const Comparing &part) { return part.as == Comparing::As::Integer; });
}

qint64 PlannedRole::estimatedRows() const
{
    qint64 rows = 0;
    for (const TableSchema &table : tables) {
        rows += table.estimatedRows;
    }
    return rows;
}

QStringList CascadeSource::integerKey() const
{
    const QStringList &key = targets.front().referencedColumns;
    const auto isInteger = [this](const QString &column) {
        return table.positionOf(column) >= 0 && table.column(column).kind == ColumnKind::Integer;
    };
    const bool isShared = std::ranges::count(targets, key, &Target::referencedColumns) == std::ssize(targets);
    return isShared && std::ranges::all_of(key, isInteger) ? key : QStringList();
}

std::vector<int> JoinPlan::rolesOf(const QString &database, const QString &table) const
{
    const auto lengthOf = [](const TablePattern &pattern) {
        return std::pair(pattern.table.size(), pattern.database.size());
    };
    std::vector<int> named;
    std::vector<int> sharded;
    for (int role = 0; role < std::ssize(pipeline.roles); ++role) {
        const TablePattern pattern = pipeline.patternOf(role);
        if (!matchesPattern(pattern, database, table, nameCase)) {
            continue;
        }
        if (!pattern.hasWildcard()) {
            named.push_back(role);
        } else if (sharded.empty() || pattern == pipeline.patternOf(sharded.front())) {
            sharded.push_back(role);
        } else if (lengthOf(pattern) > lengthOf(pipeline.patternOf(sharded.front()))) {
            sharded = {role}; // item_tags_0 belongs to item_tags_*, not to item_*.
        }
    }
    return named.empty() ? sharded : named;
}

bool JoinPlan::watchesDatabase(const QString &database) const
{
    for (int role = 0; role < std::ssize(pipeline.roles); ++role) {
        if (matchesWildcard(pipeline.patternOf(role).database, database, nameCase)) {
            return true;
        }
    }
    return false;
}

std::vector<int> JoinPlan::pathTo(int role) const
{
    std::vector<int> path;
    for (int step = role; step > 0; step = pipeline.roles[step].parent) {
        path.insert(path.begin(), step);
    }
    return path;
}

std::vector<int> JoinPlan::childrenOf(int role) const
{
    std::vector<int> children;
    for (int other = role + 1; other < std::ssize(pipeline.roles); ++other) {
        if (pipeline.roles[other].parent == role) {
            children.push_back(other);
        }
    }
    return children;
}

std::vector<int> JoinPlan::innerChildrenOf(int role) const
{
    std::vector<int> children = childrenOf(role);
    std::erase_if(children, [this](int child) { return !pipeline.roles[child].inner; });
    return children;
}

std::vector<int> JoinPlan::innerJoinsBeside(int role) const
{
    const std::vector<int> path = pathTo(role);
    std::vector<int> joins;
    for (int other = 1; other < std::ssize(pipeline.roles); ++other) {
        const int parent = pipeline.roles[other].parent;
        const bool isParentAbove = parent == 0 || (parent != role && std::ranges::count(path, parent) > 0);
        if (pipeline.roles[other].inner && std::ranges::count(path, other) == 0
            && (isParentAbove || std::ranges::count(joins, parent) > 0)) {
            joins.push_back(other);
        }
    }
    return joins;
}

bool JoinPlan::dependsOnOtherJoins(int role) const
{
    return role > 0
           && (pipeline.roles[role].parent > 0 || !innerJoinsBeside(role).empty() || !innerChildrenOf(role).empty());
}

QStringList JoinPlan::usedColumnsOf(int role) const
{
    QStringList columns = role == 0 ? QStringList() : roles[role].key;
    for (const Condition &condition : pipeline.roles[role].filter) {
        columns.append(condition.column);
    }
    for (const int child : childrenOf(role)) {
        columns += pipeline.roles[child].foreignKey;
    }
    return columns;
}

size_t JoinPlan::shardCombinations(int role) const
{
    size_t combinations = 1;
    for (const int step : pathTo(role)) {
        combinations *= roles[pipeline.roles[step].parent].tables.size();
    }
    return combinations;
}

std::vector<int> JoinPlan::subtreeOf(int role) const
{
    std::vector<int> subtree{role};
    for (int other = role + 1; other < std::ssize(pipeline.roles); ++other) {
        if (std::ranges::count(subtree, pipeline.roles[other].parent) > 0) {
            subtree.push_back(other);
        }
    }
    return subtree;
}

int JoinPlan::joinTo(const CascadeSource &source) const
{
    for (const int role : rolesOf(source.table.database, source.table.name)) {
        if (role > 0 && roles[role].hasIntegerKey() && roles[role].key == source.integerKey()) {
            return role;
        }
    }
    return -1;
}

double JoinPlan::estimatedRatio(int role) const
{
    const auto rowsOf = [this](int ofRole) {
        return static_cast<double>(std::max<qint64>(roles[ofRole].estimatedRows(), 1));
    };
    if (!roles[role].hasManyKeys && !roles[role].isOneToMany()) {
        return static_cast<double>(roles.front().estimatedRows()) / rowsOf(role);
    }
    // The rows of a child table share their keys, and each has all of its key's documents.
    const int parent = pipeline.roles[role].parent;
    const double parentRows = rowsOf(parent) / rowsOf(role);
    const double referring = roles[role].hasUniqueForeignKey ? 1
                             : roles[role].isOneToMany()     ? std::max(parentRows, 1.0)
                                                             : parentRows;
    return std::min(referring * (parent == 0 ? 1 : estimatedRatio(parent)), rowsOf(0));
}

void planNextRole(Connection &connection, JoinPlan &plan)
{
    addRole(connection, plan, loadTables(connection, plan.pipeline.patternOf(static_cast<int>(plan.roles.size()))));
}

JoinPlan planJoins(Connection &connection, const Pipeline &pipeline, bool serverLogsCascades)
{
    JoinPlan plan{
        .pipeline = pipeline, .nameCase = tableNameCase(connection), .hasSnapshots = connection.version().isMariaDb};
    std::vector<TablePattern> patterns(pipeline.roles.size());
    for (int role = 0; role < std::ssize(patterns); ++role) {
        patterns[role] = pipeline.patternOf(role);
    }
    for (std::vector<TableSchema> &matching : loadTablesOfEach(connection, patterns)) {
        addRole(connection, plan, std::move(matching));
    }
    planInnerJoins(plan);
    if (!serverLogsCascades) {
        planCascades(connection, plan);
    }
    return plan;
}

} // namespace joinwatch
