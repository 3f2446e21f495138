#include "models/core/text.h"
#include "models/import/query_reader.h"

#include <QRegularExpression>
#include <QSet>

#include <algorithm>

namespace joinwatch::importing {
namespace {

bool isClock(const QString &function)
{
    static const QRegularExpression names(
        QStringLiteral(R"(\A(NOW|SYSDATE|CUR(DATE|TIME)|LOCALTIME\w*|(CURRENT|UTC)_(DATE|TIME\w*))\z)"));
    return function.contains(names);
}

/// The server's own functions that are met in a sync. Any other may be a stored one, which can read tables.
bool isBuiltIn(const QString &function)
{
    static const QRegularExpression families(QStringLiteral(
        R"(\A(JSON|ST|DATE|TIME|TO|FROM|STR|BIT|AES|INET6?|REGEXP|UUID|CONVERT|CONCAT|SUBSTRING|CHAR|UNIX|STDDEV|VAR)(_|\z))"));
    static const QStringList list =
        QStringLiteral("ABS ADDDATE ADDTIME ANY_VALUE ASCII AVG BIN BIN_TO_UUID CAST CEIL CEILING CHARACTER_LENGTH "
                       "COALESCE CONV COUNT CRC32 DATEDIFF DAY DAYNAME DAYOFMONTH DAYOFWEEK DAYOFYEAR ELT EXP EXTRACT "
                       "FIELD FIND_IN_SET FLOOR FORMAT GREATEST GROUP_CONCAT HEX HOUR IF IFNULL INSERT INSTR ISNULL "
                       "LAST_DAY LCASE LEAST LEFT LENGTH LN LOCATE LOG LOG10 LOG2 LOWER LPAD LTRIM MATCH MAX MD5 MID "
                       "MIN MINUTE MOD MONTH MONTHNAME NULLIF NVL POINT POSITION POW POWER QUARTER QUOTE RAND REPEAT "
                       "REPLACE REVERSE RIGHT ROUND RPAD RTRIM SECOND SHA SHA1 SHA2 SIGN SPACE SQRT STD STRCMP SUBDATE "
                       "SUBSTR SUBTIME SUM TIMEDIFF TIMESTAMP TIMESTAMPADD TIMESTAMPDIFF TRIM TRUNCATE UCASE UNHEX "
                       "UPPER VARIANCE WEEK WEEKDAY YEAR YEARWEEK")
            .split(u' ');
    static const QSet<QString> names(list.begin(), list.end());
    return names.contains(function) || function.contains(families) || isClock(function);
}

Value constantValue(const QString &text)
{
    return {.constant = text, .text = Concatenation{text}};
}

/// b'1', as a flag of type BIT is compared with. A server prints that as 0x01.
Value bitsValue(const QString &written)
{
    static const QRegularExpression binary(QStringLiteral(R"(\A(?:[bB]'|0b|0x0(?=[01]\z))([01]{1,63})'?\z)"));
    const QString digits = binary.match(written).captured(1);
    return digits.isEmpty() ? Value() : constantValue(QString::number(digits.toLongLong(nullptr, 2)));
}

std::optional<Concatenation> concatenationOf(const sql::Expression &call, std::span<const Value> operands)
{
    constexpr size_t mostParts = 64;
    const bool isSeparated = call.isCall("CONCAT_WS") && !operands.empty() && operands.front().constant;
    if (!isSeparated && !call.isCall("CONCAT") && !call.isCall("CAST") && !call.isCall("CONVERT")) {
        return std::nullopt;
    }
    Concatenation parts;
    for (const Value &operand : operands.subspan(isSeparated ? 1 : 0)) {
        if (!operand.text || parts.size() > mostParts) {
            return std::nullopt;
        }
        if (isSeparated && !parts.empty()) {
            parts.emplace_back(operands.front().constant.value_or(QString()));
        }
        std::ranges::copy(*operand.text, std::back_inserter(parts));
    }
    return parts;
}

} // namespace

bool asksSubquery(const sql::Expression &expression)
{
    return (expression.isOperator("EXISTS") || expression.isOperator("IN") || expression.isOperator("NOT IN"))
           && expression.operands.size() <= 2 && expression.operands.back().select;
}

bool comparesOrder(const sql::Expression &expression)
{
    return std::ranges::any_of(std::array{">", ">=", "<", "<=", "BETWEEN"},
                               [&](const char *name) { return expression.isOperator(name); });
}

bool QueryReader::isParameter(const sql::Expression &expression) const
{
    using enum sql::Expression::Kind;
    // Some syncs fill in the text before it is parsed, so their parameters can stand in quotes.
    return expression.kind == Variable
           || (expression.kind == Parameter && !m_config.parameters.contains(expression.text))
           || (expression.kind == String && (expression.text.contains(u"${") || expression.text == u":sql_last_value"));
}

Value QueryReader::valueOf(const sql::Expression &expression, const Scope &scope)
{
    using enum sql::Expression::Kind;
    descend(expression.span, scope);
    const auto ascend = qScopeGuard([this] { --m_depth; });
    if (isParameter(expression)) {
        return {.hasParameter = true};
    }
    if (expression.kind == Subquery || asksSubquery(expression)) {
        return subqueryValue(expression, scope, newBlock(scope.block, expression.span, scope));
    }
    switch (expression.kind) {
    case Column: {
        Value value = columnValue(expression, scope);
        spend(value.inputs.size() + scope.relations.size(), expression.span, scope);
        return value;
    }
    case String:
    case Number:
        return constantValue(expression.text);
    case Parameter:
        return constantValue(m_config.parameters.value(expression.text));
    case Bits:
        return bitsValue(expression.text);
    default:
        return computedValue(expression, operandsOf(expression, scope), scope);
    }
}

Value QueryReader::columnValue(const sql::Expression &column, const Scope &scope) const
{
    const auto agrees = [](const QString &written, const QString &name) {
        return written.isEmpty() || name.isEmpty() || written.compare(name, Qt::CaseInsensitive) == 0;
    };
    const QString name = column.table.isEmpty() ? column.text : column.table + u'.' + column.text;
    for (const Scope *level = &scope; level != nullptr; level = level->outer) {
        std::vector<const Value *> matches;
        const Value *unlisted = nullptr;
        for (const Relation &relation : level->relations) {
            if (!agrees(column.table, relation.label) || !agrees(column.database, relation.database)
                || (column.table.isEmpty() && relation.repeatedByUsing.contains(column.text.toLower()))) {
                continue;
            }
            if (const Value *value = relation.find(column.text)) {
                matches.push_back(value);
            }
            unlisted = relation.anyOutput ? &*relation.anyOutput : unlisted;
        }
        const bool maySelect = level->selected != nullptr && column.table.isEmpty() && matches.size() != 1;
        if (const Value *selected = maySelect ? level->selected->find(column.text) : nullptr) {
            return *selected;
        }
        if (matches.size() > 1) {
            throw errorAt(column.span, scope, Text::tr("More than one table has a column %1.").arg(name));
        }
        if (!matches.empty() || unlisted != nullptr) {
            return matches.empty() ? *unlisted : *matches.front();
        }
    }
    throw errorAt(column.span, scope,
                  Text::tr("No table here has a column %1, or this account lacks SELECT on it.").arg(name));
}

std::vector<Value> QueryReader::operandsOf(const sql::Expression &expression, const Scope &scope)
{
    std::vector<Value> operands;
    operands.reserve(expression.operands.size());
    for (const sql::Expression &operand : expression.operands) {
        operands.push_back(valueOf(operand, scope));
    }
    return operands;
}

Value QueryReader::computedValue(const sql::Expression &expression, const std::vector<Value> &operands,
                                 const Scope &scope)
{
    const bool isCall = expression.kind == sql::Expression::Kind::Call;
    Value value{.text = concatenationOf(expression, operands)};
    value.readsClock =
        isCall && (isClock(expression.text) || (expression.isCall("UNIX_TIMESTAMP") && operands.empty()));
    for (const Value &operand : operands) {
        spend(operand.inputs.size(), expression.span, scope);
        value.inputs.insert(operand.inputs.begin(), operand.inputs.end());
        value.hasParameter |= operand.hasParameter;
        value.readsClock |= operand.readsClock;
    }
    for (const sql::Expression &key : expression.ordering) {
        value.inputs.merge(valueOf(key, scope).inputs);
    }

    const bool lists = expression.isCall("GROUP_CONCAT") || expression.isCall("JSON_ARRAYAGG");
    if (lists && operands.size() == 1 && !expression.windowed) {
        value.held = operands.front().held;
    }
    if (value.hasParameter && comparesOrder(expression)) {
        m_query.cursor.columns.insert(value.inputs.begin(), value.inputs.end());
    }
    if (expression.windowed || (isCall && (!expression.database.isEmpty() || !isBuiltIn(expression.text)))) {
        spend(expression.span.end - expression.span.begin, expression.span, scope);
        m_query.notes.append(excerptOf(expression.span, scope)
                                 .note(Text::tr("If this function reads other rows, their changes are not counted")));
    }
    return value;
}

/// Of a scalar subquery, of EXISTS, or of IN with a subquery. Its tables go into `block`.
Value QueryReader::subqueryValue(const sql::Expression &expression, const Scope &scope, int block)
{
    const bool isScalar = expression.kind == sql::Expression::Kind::Subquery;
    const bool isExists = expression.isOperator("EXISTS");
    const sql::Select &select = *(isScalar ? expression : expression.operands.back()).select;
    const Relation result = readSubquery(select, scope, block, isExists ? Purpose::Existence : Purpose::Rows);
    if (isExists || result.outputs.empty()) {
        return {};
    }
    if (isScalar) {
        Value value = result.outputs.front().value;
        // Under LIMIT it is the column of one row among several, which no filter can single out.
        value.column = select.limit ? std::nullopt : value.column;
        return value;
    }
    const sql::Expression &left = expression.operands.front();
    const std::vector<Value> sought =
        left.kind == sql::Expression::Kind::List ? operandsOf(left, scope) : std::vector{valueOf(left, scope)};
    for (size_t index = 0; index < std::min(sought.size(), result.outputs.size()); ++index) {
        addEquality(sought[index], result.outputs[index].value, block, expression.span, scope);
    }
    return {};
}

} // namespace joinwatch::importing
