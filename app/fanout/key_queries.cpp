#include "app/fanout/key_queries.h"

#include "app/mysql/comparing.h"
#include "app/mysql/connection.h"

namespace joinwatch {
namespace {

constexpr qsizetype mostSelectsPerStatement = 256;
constexpr qsizetype mostBytesPerStatement = 1'000'000; // MySQL 5.7 takes 4 MB by default.
constexpr size_t mostFormsPerStatement = 4000;

template <typename Function>
void inChunks(std::span<const Bytes> spellings, size_t size, const Function &function)
{
    for (size_t first = 0; first < spellings.size(); first += size) {
        function(spellings.subspan(first, std::min(size, spellings.size() - first)));
    }
}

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
QByteArray columnsAreOneOfSql(const QByteArrayList &columns, std::span<const Comparing> parts,
                              std::span<const Bytes> spellings)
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
    const bool isInteger = role.hasIntegerKey();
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
    return filterSql(role, columnsOf(alias));
}

QByteArray filterSql(const PlannedRole &role, const ColumnSql &sqlOf)
{
    QByteArray sql;
    for (const PlannedCondition &term : role.filter) {
        sql += " AND " + sqlOf(term.condition.column);
        if (!term.alternatives.empty()) {
            sql += " IN (" + term.literal;
            for (const PlannedCondition &alternative : term.alternatives) {
                sql += ", " + alternative.literal;
            }
            sql += ')';
        } else if (term.condition.value) {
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
    const PlannedRole &primary = m_plan.roles.front();
    if (!m_plan.roles[m_roles.back()].hasManyPaths || primary.key.isEmpty()) {
        return sql + "COUNT(*) FROM ";
    }
    QByteArrayList document;
    for (const QString &column : primary.key) {
        document.append("t0." + quoteName(column));
    }
    return sql + "COUNT(DISTINCT " + document.join(", ") + ") FROM ";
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

QByteArray KeyQueries::hasKeySql() const
{
    QByteArrayList terms;
    for (size_t part = 0; part < m_plan.roles[m_roles.back()].keyParts.size(); ++part) {
        terms.append(foreignKeySql(m_depth, part) + " IS NOT NULL");
    }
    return terms.join(" AND ");
}

QByteArray KeyQueries::isOneOfSql(std::span<const Bytes> spellings) const
{
    const std::vector<Comparing> &parts = m_plan.roles[m_roles.back()].keyParts;
    QByteArrayList columns;
    for (size_t part = 0; part < parts.size(); ++part) {
        columns.append(foreignKeySql(m_depth, part));
    }
    return columnsAreOneOfSql(columns, parts, spellings);
}

QByteArray KeyQueries::joinsBelow(const Shards &shards, size_t firstLevel) const
{
    QByteArray sql;
    for (size_t level = firstLevel + 1; level < m_depth; ++level) {
        sql += " JOIN " + shards[level]->quoted() + ' ' + aliasOf(level) + " ON " + linkSql(level);
    }
    return sql;
}

QByteArrayList KeyQueries::selectsByIndex(const QByteArray &condition) const
{
    const QByteArray head = countSelectSql();
    const QByteArray tail = " WHERE " + condition + countTailSql();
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
    }
    return selects;
}

QByteArrayList KeyQueries::selectsOfKeys(std::span<const Bytes> spellings) const
{
    QByteArrayList selects;
    inChunks(spellings, maxKeysPerQuery,
             [&](std::span<const Bytes> chunk) { selects += selectsByIndex(isOneOfSql(chunk)); });
    return selects;
}

QByteArrayList KeyQueries::selectsOfAllKeys() const
{
    return selectsByIndex(hasKeySql());
}

QByteArrayList KeyQueries::selectsOfRange(const TableRange &range) const
{
    QByteArrayList selects;
    for (const Shards &shards : shardCombinations(1)) {
        selects.append(countSelectSql() + range.tableSql + joinsBelow(shards, 0) + " WHERE " + range.condition + " AND "
                       + hasKeySql() + countTailSql());
    }
    return selects;
}

void KeyQueries::runUnion(Connection &connection, const QByteArrayList &selects, size_t keyColumns,
                          const std::function<void(std::span<const std::string_view>)> &onRow) const
{
    // A proxy may send the query to a lagging replica, so the last row says who answered.
    const QByteArray signature =
        "SELECT " + QByteArray("NULL, ").repeated(static_cast<qsizetype>(keyColumns)) + "@@server_id";
    for (qsizetype next = 0; next < selects.size();) {
        QByteArray sql;
        const qsizetype end = std::min(next + mostSelectsPerStatement, selects.size());
        while (next < end && sql.size() < mostBytesPerStatement) {
            sql += selects[next++] + " UNION ALL ";
        }
        quint32 answeredBy = 0;
        connection.query(sql + signature, [&](std::span<const std::string_view> fields) {
            if (fields.size() == keyColumns + 1 && fields.front().data() != nullptr) {
                onRow(fields);
            } else {
                answeredBy = static_cast<quint32>(Value::ofDigits(fields.back()).integer);
            }
        });
        connection.requireOwnAnswer(answeredBy);
    }
}

void KeyQueries::readCounts(Connection &connection, const QByteArrayList &selects, const CountHandler &onCount) const
{
    const PlannedRole &role = m_plan.roles[m_roles.back()];
    runUnion(connection, selects, role.keyParts.size(), [&](std::span<const std::string_view> fields) {
        if (const std::optional<std::string> canonical = canonicalFrom(role, fields)) {
            onCount(*canonical, Value::ofDigits(fields.back()).integer);
        }
    });
}

bool KeyQueries::canRoute() const
{
    const PlannedRole &first = m_plan.roles[m_roles[1]];
    return std::ranges::none_of(first.keyParts, &Comparing::convertsKey)
           && std::ranges::all_of(first.tables,
                                  [&](const TableSchema &shard) { return shard.indexOn(first.key) != nullptr; });
}

std::vector<std::pair<std::string, std::string>> KeyQueries::routes(Connection &connection,
                                                                    std::span<const Bytes> firstSpellings) const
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
    QByteArray filters;
    for (size_t level = 1; level < m_depth; ++level) {
        filters += filterSql(m_plan.roles[m_roles[level]], aliasOf(level));
    }

    QByteArrayList selects;
    inChunks(firstSpellings, maxKeysPerQuery, [&](std::span<const Bytes> chunk) {
        const QByteArray where = " WHERE " + columnsAreOneOfSql(keyColumns, first.keyParts, chunk) + filters;
        for (const Shards &shards : shardCombinations(1)) {
            selects.append("SELECT " + selected.join(", ") + ", 0 FROM " + shards[1]->quoted() + " t1"
                           + joinsBelow(shards, 1) + where);
        }
    });
    std::vector<std::pair<std::string, std::string>> pairs;
    const auto onRow = [&](std::span<const std::string_view> fields) {
        const std::optional<std::string> from = canonicalFrom(first, fields);
        const std::optional<std::string> to = canonicalFrom(last, fields.subspan(first.keyParts.size()));
        if (from && to) {
            pairs.emplace_back(*from, *to);
        }
    };
    constexpr qsizetype selectsPerStatement = 16;
    for (qsizetype next = 0; next < selects.size(); next += selectsPerStatement) {
        runUnion(connection, selects.mid(next, selectsPerStatement), selected.size(), onRow);
    }
    return pairs;
}

std::vector<std::string> KeyQueries::canonicalForms(Connection &connection, std::span<const Bytes> spellings) const
{
    const PlannedRole &role = m_plan.roles[m_roles.back()];
    const size_t parts = role.keyParts.size();
    std::vector<std::string> forms;
    for (size_t next = 0; next < spellings.size();) {
        QByteArray sql = "SELECT ";
        const size_t end = std::min(next + mostFormsPerStatement / parts, spellings.size());
        while (next < end && sql.size() < mostBytesPerStatement) {
            const std::vector<Value> values = keyParts(spellings[next++]);
            for (size_t part = 0; part < parts; ++part) {
                sql += canonicalSql(role.keyParts[part], values[part].sqlLiteral()) + " k,";
            }
        }
        connection.query(sql.chopped(1), [&](std::span<const std::string_view> fields) {
            for (; fields.size() >= parts; fields = fields.subspan(parts)) {
                forms.push_back(canonicalFrom(role, fields).value_or(std::string()));
            }
        });
    }
    return forms.size() == spellings.size() ? forms : std::vector<std::string>();
}

} // namespace joinwatch
