#include "app/fanout/key_queries.h"

#include "app/mysql/comparing.h"
#include "app/mysql/connection.h"

namespace joinwatch {
namespace {

constexpr qsizetype keysTimesShardsPerQuery = 4000;

QByteArray aliasOf(size_t level)
{
    return 't' + QByteArray::number(static_cast<qulonglong>(level));
}

QByteArray literalSql(const Comparing &comparing, const Value &value)
{
    // A plain binary string also compares with MariaDB's UUID and INET columns.
    const bool isPlain = comparing.as == Comparing::As::Binary && value.form == Value::Form::Binary;
    return isPlain ? value.sqlLiteral() : convertedSql(comparing, value.sqlLiteral());
}

/// Consecutive integers, as a batch job changes them, become one range: the server then seeks once, not once a key.
QByteArray isOneOfIntegersSql(const QByteArray &column, std::span<const Bytes> spellings)
{
    constexpr size_t shortestRange = 4;
    QByteArrayList alternatives;
    QByteArrayList singles;
    std::vector<qint64> numbers;
    for (const Bytes spelling : spellings) {
        const Value value = keyParts(spelling).front();
        if (value.form == Value::Form::Integer) {
            numbers.push_back(value.integer);
        } else {
            singles.append(value.sqlLiteral());
        }
    }
    std::ranges::sort(numbers);
    for (size_t first = 0, end = 0; first < numbers.size(); first = end) {
        for (end = first + 1; end < numbers.size() && numbers[end] - 1 == numbers[end - 1]; ++end) {
        }
        if (end - first >= shortestRange) {
            alternatives.append(column + " BETWEEN " + QByteArray::number(numbers[first]) + " AND "
                                + QByteArray::number(numbers[end - 1]));
            continue;
        }
        for (size_t index = first; index < end; ++index) {
            singles.append(QByteArray::number(numbers[index]));
        }
    }
    if (!singles.isEmpty()) {
        alternatives.append(column + " IN (" + singles.join(',') + ')');
    }
    return '(' + alternatives.join(" OR ") + ')';
}

/// Row constructors in an IN list do not use an index on every version; this form does.
QByteArray isOneOfSql(const QByteArrayList &columns, std::span<const Comparing> parts, std::span<const Bytes> spellings)
{
    if (parts.size() == 1 && parts[0].as == Comparing::As::Integer) {
        return isOneOfIntegersSql(columns[0], spellings);
    }
    QByteArrayList alternatives;
    for (const Bytes spelling : spellings) {
        const std::vector<Value> values = keyParts(spelling);
        if (parts.size() == 1) {
            alternatives.append(literalSql(parts[0], values[0]));
            continue;
        }
        QByteArrayList equalities;
        for (size_t part = 0; part < parts.size(); ++part) {
            equalities.append(columns[static_cast<qsizetype>(part)] + " = " + literalSql(parts[part], values[part]));
        }
        alternatives.append(equalities.join(" AND "));
    }
    return parts.size() == 1 ? columns[0] + " IN (" + alternatives.join(',') + ')'
                             : '(' + alternatives.join(" OR ") + ')';
}

/// Unset for a key with a NULL in it, which joins nothing.
std::optional<std::string> canonicalFrom(const PlannedRole &role, std::span<const std::string_view> fields)
{
    const bool isInteger = KeyQueries::spellingsAreCanonical(role);
    std::string canonical;
    for (const std::string_view field : fields.first(role.keyParts.size())) {
        if (field.data() == nullptr) {
            return std::nullopt;
        }
        appendKeyPart(canonical,
                      isInteger ? Value::ofDigits(field) : Value{.form = Value::Form::Binary, .text = field});
    }
    return canonical;
}

const char *operatorSql(Comparison comparison)
{
    constexpr const char *operators[] = {" = ", " <> ", " < ", " <= ", " > ", " >= "};
    return operators[static_cast<size_t>(comparison)];
}

} // namespace

QByteArray filterSql(const PlannedRole &role, const QByteArray &alias)
{
    QByteArray sql;
    for (const PlannedCondition &term : role.filter) {
        sql += " AND " + alias + '.' + quoteName(term.condition.column);
        if (term.condition.value) {
            sql += operatorSql(term.condition.comparison) + term.literal;
        } else {
            sql += term.condition.comparison == Comparison::Equal ? " <=> NULL" : " IS NOT NULL";
        }
    }
    return sql;
}

KeyQueries::KeyQueries(const JoinPlan &plan, int role)
    : m_plan(plan)
    , m_roles(plan.pathTo(role))
    , m_depth(m_roles.size())
{
    m_roles.insert(m_roles.begin(), 0);
}

bool KeyQueries::spellingsAreCanonical(const PlannedRole &role)
{
    return std::ranges::all_of(role.keyParts, [](const Comparing &part) { return part.as == Comparing::As::Integer; });
}

std::vector<KeyQueries::Shards> KeyQueries::shardCombinations(size_t firstLevel) const
{
    std::vector<Shards> combinations{Shards(firstLevel, nullptr)};
    for (size_t level = firstLevel; level < m_depth; ++level) {
        std::vector<Shards> longer;
        for (const Shards &shorter : combinations) {
            for (const TableSchema &table : m_plan.roles[m_roles[level]].tables) {
                longer.emplace_back(shorter).push_back(&table);
            }
        }
        combinations = std::move(longer);
    }
    return combinations;
}

QByteArray KeyQueries::foreignKeySql(size_t level, size_t part) const
{
    const int role = m_roles[level];
    const Comparing &comparing = m_plan.roles[role].keyParts[part];
    const QByteArray column =
        aliasOf(level - 1) + '.' + quoteName(m_plan.pipeline.roles[role].foreignKey[static_cast<qsizetype>(part)]);
    return comparing.convertsForeignKey ? convertedSql(comparing, column) : column;
}

QByteArray KeyQueries::keySql(size_t level, size_t part) const
{
    const PlannedRole &role = m_plan.roles[m_roles[level]];
    const QByteArray column = aliasOf(level) + '.' + quoteName(role.key[static_cast<qsizetype>(part)]);
    return role.keyParts[part].convertsKey ? convertedSql(role.keyParts[part], column) : column;
}

QByteArray KeyQueries::linkSql(size_t level) const
{
    QByteArrayList equalities;
    for (size_t part = 0; part < m_plan.roles[m_roles[level]].keyParts.size(); ++part) {
        equalities.append(foreignKeySql(level, part) + " = " + keySql(level, part));
    }
    return equalities.join(" AND ");
}

QByteArray KeyQueries::countSelectSql() const
{
    const std::vector<Comparing> &parts = m_plan.roles[m_roles.back()].keyParts;
    QByteArray sql = "SELECT ";
    for (size_t part = 0; part < parts.size(); ++part) {
        sql += canonicalSql(parts[part], foreignKeySql(m_depth, part)) + ", ";
    }
    return sql + "COUNT(*) FROM ";
}

QByteArray KeyQueries::countTailSql() const
{
    QByteArray filters;
    for (size_t level = 0; level < m_depth; ++level) {
        filters += filterSql(m_plan.roles[m_roles[level]], aliasOf(level));
    }
    QByteArrayList groups;
    for (size_t part = 0; part < m_plan.roles[m_roles.back()].keyParts.size(); ++part) {
        groups.append(foreignKeySql(m_depth, part));
    }
    return filters + " GROUP BY " + groups.join(", ");
}

QByteArray KeyQueries::joinedDownwards(const Shards &shards, size_t firstLevel) const
{
    QByteArray sql = shards[firstLevel]->quoted() + ' ' + aliasOf(firstLevel);
    for (size_t level = firstLevel + 1; level < m_depth; ++level) {
        sql += " JOIN " + shards[level]->quoted() + ' ' + aliasOf(level) + " ON " + linkSql(level);
    }
    return sql;
}

void KeyQueries::readCounts(Connection &connection, const QByteArrayList &selects, const CountHandler &onCount) const
{
    const PlannedRole &role = m_plan.roles[m_roles.back()];
    connection.query(selects.join(" UNION ALL "), [&](std::span<const std::string_view> fields) {
        if (const std::optional<std::string> canonical = canonicalFrom(role, fields)) {
            onCount(*canonical, Value::ofDigits(fields.back()).integer);
        }
    });
}

void KeyQueries::count(Connection &connection, std::span<const Bytes> spellings, const CountHandler &onCount) const
{
    const std::vector<Comparing> &parts = m_plan.roles[m_roles.back()].keyParts;
    QByteArrayList columns;
    for (size_t part = 0; part < parts.size(); ++part) {
        columns.append(foreignKeySql(m_depth, part));
    }
    const QByteArray head = countSelectSql();
    const QByteArray tail = " WHERE " + isOneOfSql(columns, parts, spellings) + countTailSql();

    QByteArrayList selects;
    for (const Shards &shards : shardCombinations(0)) {
        // The hints keep the optimiser from scanning a table when the keys are many or the statistics stale.
        QByteArray from;
        for (size_t level = m_depth; level-- > 0;) {
            const IndexSchema *index = shards[level]->indexOn(m_plan.pipeline.roles[m_roles[level + 1]].foreignKey);
            const QByteArray table =
                shards[level]->quoted() + ' ' + aliasOf(level) + " FORCE INDEX (" + quoteName(index->name) + ')';
            from += from.isEmpty() ? table : " STRAIGHT_JOIN " + table + " ON " + linkSql(level + 1);
        }
        selects.append(head + from + tail);
        if (selects.size() * std::max<qsizetype>(std::ssize(spellings), 64) >= keysTimesShardsPerQuery) {
            readCounts(connection, std::exchange(selects, {}), onCount);
        }
    }
    if (!selects.isEmpty()) {
        readCounts(connection, selects, onCount);
    }
}

void KeyQueries::countRows(Connection &connection, const TableSchema &shard, const QByteArray &condition,
                           const CountHandler &onCount) const
{
    for (Shards &shards : shardCombinations(1)) {
        shards.front() = &shard;
        readCounts(connection, {countSelectSql() + joinedDownwards(shards, 0) + " WHERE " + condition + countTailSql()},
                   onCount);
    }
}

void KeyQueries::route(Connection &connection, std::span<const Bytes> firstSpellings,
                       const std::function<void(Bytes, Bytes)> &onRoute) const
{
    const PlannedRole &first = m_plan.roles[m_roles[1]];
    const PlannedRole &last = m_plan.roles[m_roles.back()];
    QByteArrayList keyColumns;
    QByteArrayList selected;
    for (size_t part = 0; part < first.keyParts.size(); ++part) {
        keyColumns.append(keySql(1, part));
        selected.append(canonicalSql(first.keyParts[part], keySql(1, part)));
    }
    for (size_t part = 0; part < last.keyParts.size(); ++part) {
        selected.append(canonicalSql(last.keyParts[part], foreignKeySql(m_depth, part)));
    }
    QByteArray where = " WHERE " + isOneOfSql(keyColumns, first.keyParts, firstSpellings);
    for (size_t level = 1; level < m_depth; ++level) {
        where += filterSql(m_plan.roles[m_roles[level]], aliasOf(level));
    }

    for (const Shards &shards : shardCombinations(1)) {
        const QByteArray sql = "SELECT " + selected.join(", ") + " FROM " + joinedDownwards(shards, 1) + where;
        connection.query(sql, [&](std::span<const std::string_view> fields) {
            const std::optional<std::string> from = canonicalFrom(first, fields);
            const std::optional<std::string> to = canonicalFrom(last, fields.subspan(first.keyParts.size()));
            if (from && to) {
                onRoute(*from, *to);
            }
        });
    }
}

std::vector<std::string> KeyQueries::canonicalForms(Connection &connection, std::span<const Bytes> spellings) const
{
    const PlannedRole &role = m_plan.roles[m_roles.back()];
    QByteArrayList selected;
    for (const Bytes spelling : spellings) {
        const std::vector<Value> values = keyParts(spelling);
        for (size_t part = 0; part < values.size(); ++part) {
            selected.append(canonicalSql(role.keyParts[part], values[part].sqlLiteral()) + " k");
        }
    }
    std::vector<std::string> forms;
    connection.query("SELECT " + selected.join(','), [&](std::span<const std::string_view> fields) {
        for (; !fields.empty(); fields = fields.subspan(role.keyParts.size())) {
            forms.push_back(canonicalFrom(role, fields).value_or(std::string()));
        }
    });
    return forms;
}

} // namespace joinwatch
