#include "app/fanout/key_queries.h"

#include "app/mysql/comparing.h"
#include "app/mysql/connection.h"

namespace joinwatch {
namespace {

constexpr qsizetype mostSelectsPerStatement = 256;
constexpr qsizetype mostBytesPerStatement = 1'000'000; // MySQL 5.7 takes 4 MB by default.
constexpr size_t mostKeysInOneUnion = 16'000;
constexpr size_t mostFormsPerStatement = 4000;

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

} // namespace

QByteArrayList areOneOfSql(const QByteArrayList &columns, std::span<const Comparing> parts,
                           std::span<const Bytes> spellings, size_t keysEach)
{
    QByteArrayList conditions;
    for (size_t first = 0; first < spellings.size(); first += keysEach) {
        const size_t count = std::min(keysEach, spellings.size() - first);
        conditions.append(columnsAreOneOfSql(columns, parts, spellings.subspan(first, count)));
    }
    return conditions;
}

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

void runUnion(Connection &connection, const QByteArrayList &selects, size_t furtherColumns,
              const std::function<void(std::span<const std::string_view>)> &onRow)
{
    // A proxy may send the query to a lagging replica, so the last row says who answered.
    const QByteArray signature =
        "SELECT " + QByteArray("NULL, ").repeated(static_cast<qsizetype>(furtherColumns)) + "@@server_id";
    for (qsizetype next = 0; next < selects.size();) {
        QByteArray sql;
        const qsizetype end = std::min(next + mostSelectsPerStatement, selects.size());
        while (next < end && sql.size() < mostBytesPerStatement) {
            sql += selects[next++] + " UNION ALL ";
        }
        quint32 answeredBy = 0;
        connection.query(sql + signature, [&](std::span<const std::string_view> fields) {
            if (fields.size() == furtherColumns + 1 && fields.front().data() != nullptr) {
                onRow(fields);
            } else {
                answeredBy = static_cast<quint32>(Value::ofDigits(fields.back()).integer);
            }
        });
        connection.requireOwnAnswer(answeredBy);
    }
}

KeyQueries::KeyQueries(const JoinPlan &plan, int role)
    : m_plan(plan)
    , m_role(role)
    , m_path(plan, role)
    , m_foreignKey(foreignKeySql(plan, role, m_path.parentAlias()))
{
    if (join().hasManyPaths) {
        std::ranges::transform(plan.roles.front().key, std::back_inserter(m_document), columnsOf("t0"));
    }
}

QByteArrayList KeyQueries::countingSelects(const QByteArrayList &sources) const
{
    QByteArrayList canonical;
    for (const Comparing &part : join().keyParts) {
        canonical.append(canonicalSql(part, m_foreignKey[canonical.size()]));
    }
    QByteArrayList selects;
    if (m_document.isEmpty() || sources.size() == 1) {
        const QByteArray count = m_document.isEmpty() ? "COUNT(*)" : "COUNT(DISTINCT " + m_document.join(", ") + ')';
        const QByteArray tail = m_path.conditionsSql() + " GROUP BY " + m_foreignKey.join(", ");
        for (const QByteArray &source : sources) {
            selects.append("SELECT " + canonical.join(", ") + ", " + count + " FROM " + source + tail);
        }
        return selects;
    }

    // One document can reach a key through several shards of a child table, so these are counted together.
    QByteArrayList names;
    QByteArrayList named = canonical + m_document;
    for (QByteArray &column : named) {
        column += ' ' + names.emplace_back('c' + QByteArray::number(names.size()));
    }
    for (const QByteArray &source : sources) {
        selects.append("SELECT " + named.join(", ") + " FROM " + source + m_path.conditionsSql());
    }
    const QByteArray key = names.first(canonical.size()).join(", ");
    return {"SELECT " + key + ", COUNT(*) FROM (" + selects.join(" UNION ") + ") documents GROUP BY " + key};
}

QByteArray KeyQueries::hasKeySql() const
{
    return m_foreignKey.join(" IS NOT NULL AND ") + " IS NOT NULL";
}

QByteArray KeyQueries::isOneOfSql(std::span<const Bytes> spellings) const
{
    return columnsAreOneOfSql(m_foreignKey, join().keyParts, spellings);
}

QByteArrayList KeyQueries::selectsByIndex(const QByteArray &condition) const
{
    QByteArrayList selects;
    for (const TableSchema &primary : m_plan.roles.front().tables) {
        QByteArrayList sources;
        for (const JoinPath::Shards &shards : m_path.shardCombinations(&primary)) {
            sources.append(m_path.upwardsSql(shards) + " WHERE " + condition);
        }
        selects += countingSelects(sources);
    }
    return selects;
}

QByteArrayList KeyQueries::selectsOfKeys(std::span<const Bytes> spellings) const
{
    const size_t shardsTogether =
        m_document.isEmpty() ? 1 : m_plan.shardCombinations(m_role) / m_plan.roles.front().tables.size();
    const size_t keysEach = std::min(mostKeysInOneUnion / shardsTogether, maxKeysPerQuery);
    QByteArrayList selects;
    for (const QByteArray &isOneOf : areOneOfSql(m_foreignKey, join().keyParts, spellings, keysEach)) {
        selects += selectsByIndex(isOneOf);
    }
    return selects;
}

QByteArrayList KeyQueries::selectsOfAllKeys() const
{
    return selectsByIndex(hasKeySql());
}

QByteArrayList KeyQueries::selectsOfRange(const TableRange &range) const
{
    QByteArrayList sources;
    for (const JoinPath::Shards &shards : m_path.shardCombinations(range.table)) {
        sources.append(range.tableSql + m_path.downwardsSql(shards) + " WHERE " + range.condition + " AND "
                       + hasKeySql());
    }
    return countingSelects(sources);
}

void KeyQueries::readCounts(Connection &connection, const QByteArrayList &selects, const CountHandler &onCount) const
{
    const PlannedRole &role = join();
    runUnion(connection, selects, role.keyParts.size(), [&](std::span<const std::string_view> fields) {
        if (const std::optional<std::string> canonical = canonicalFrom(role, fields)) {
            onCount(*canonical, Value::ofDigits(fields.back()).integer);
        }
    });
}

std::vector<std::string> KeyQueries::canonicalForms(Connection &connection, std::span<const Bytes> spellings) const
{
    const PlannedRole &role = join();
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
