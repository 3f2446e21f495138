#include "models/core/text.h"
#include "models/import/query_reader.h"

#include <algorithm>

namespace joinwatch::importing {
namespace {

/// In the order of Comparison.
const QStringList &sqlSigns()
{
    static const QStringList signs{"=", "!=", "<", "<=", ">", ">="};
    return signs;
}

/// `1 < a` is `a > 1`.
Comparison mirrored(Comparison comparison)
{
    using enum Comparison;
    return std::array{Equal, NotEqual, Greater, GreaterOrEqual, Less, LessOrEqual}[static_cast<size_t>(comparison)];
}

Comparison negated(Comparison comparison)
{
    using enum Comparison;
    return std::array{NotEqual, Equal, GreaterOrEqual, Greater, LessOrEqual, Less}[static_cast<size_t>(comparison)];
}

/// For an operator between a column and constants. Empty if no filter says the same.
std::vector<Condition> filterFor(const QString &operation, const QString &column, const QStringList &constants)
{
    using enum Comparison;
    if (constants.size() > maxConditions) {
        return {};
    }
    if (const qsizetype sign = sqlSigns().indexOf(operation); sign >= 0) {
        return {{column, static_cast<Comparison>(sign), constants.first()}};
    }
    if (operation == u"IN" || operation == u"<=>") {
        return {{column, Equal, constants.first(), constants.sliced(1)}};
    }
    if (operation == u"BETWEEN") {
        return {{column, GreaterOrEqual, constants.first()}, {column, LessOrEqual, constants.last()}};
    }
    if (operation == u"IS NULL" || operation == u"ISNULL" || operation == u"IS NOT NULL") {
        return {{column, operation.contains(u"NOT") ? NotEqual : Equal}};
    }
    if (operation == u"IS TRUE" || operation == u"IS FALSE") {
        return {{column, operation == u"IS TRUE" ? NotEqual : Equal, QStringLiteral("0")}};
    }
    std::vector<Condition> filter;
    for (const QString &constant : operation == u"NOT IN" ? constants : QStringList()) {
        filter.push_back({column, NotEqual, constant});
    }
    return filter;
}

std::vector<Condition> negated(const std::vector<Condition> &filter)
{
    if (filter.size() != 1) {
        return {};
    }
    const Condition &only = filter.front();
    if (only.otherValues.isEmpty()) {
        return {{only.column, negated(only.comparison), only.value}};
    }
    return filterFor(QStringLiteral("NOT IN"), only.column,
                     QStringList{only.value.value_or(QString())} + only.otherValues);
}

/// `a = 1 OR a = 2` is `a IN (1, 2)`. The alternatives must be on one column.
std::vector<Condition> anyOf(const std::vector<Term> &alternatives)
{
    QStringList constants;
    for (const Term &term : alternatives) {
        const Condition *only = term.filter.size() == 1 ? &term.filter.front() : nullptr;
        if (only == nullptr || only->comparison != Comparison::Equal || !only->value) {
            return {};
        }
        constants += QStringList{*only->value} + only->otherValues;
    }
    return filterFor(QStringLiteral("IN"), alternatives.front().filter.front().column, constants);
}

bool failsForNull(const sql::Expression &condition)
{
    static const QStringList others{"IN",     "NOT IN",     "BETWEEN",     "NOT BETWEEN", "LIKE",    "NOT LIKE",
                                    "REGEXP", "NOT REGEXP", "IS NOT NULL", "IS TRUE",     "IS FALSE"};
    return sqlSigns().contains(condition.text) || others.contains(condition.text);
}

/// `WHERE 1 = 1` and `ON TRUE`.
bool isAlwaysTrue(const sql::Expression &condition)
{
    const auto isNumber = [](const sql::Expression &each) {
        return each.kind == sql::Expression::Kind::Number;
    };
    return (isNumber(condition) && condition.text.toDouble() != 0)
           || (condition.isOperator("=") && std::ranges::all_of(condition.operands, isNumber)
               && condition.operands.front().text == condition.operands.back().text);
}

/// `(a, b) = (c, d)` as `a = c` and `b = d`. Empty for any other condition.
std::vector<sql::Expression> equationsOfRows(const sql::Expression &condition)
{
    std::vector<sql::Expression> equations;
    const auto isRow = [&](const sql::Expression &side) {
        return side.kind == sql::Expression::Kind::List
               && side.operands.size() == condition.operands.front().operands.size();
    };
    if (condition.isOperator("=") && std::ranges::all_of(condition.operands, isRow)) {
        std::ranges::transform(condition.operands.front().operands, condition.operands.back().operands,
                               std::back_inserter(equations), [&](const auto &left, const auto &right) {
                                   return sql::Expression{.kind = condition.kind,
                                                          .text = condition.text,
                                                          .operands = {left, right},
                                                          .span = condition.span};
                               });
    }
    return equations;
}

Term equalityTerm(const Value &left, const Value &right)
{
    Term term{.inputs = left.inputs};
    term.inputs.insert(right.inputs.begin(), right.inputs.end());
    if (left.column && right.column && left.column->table != right.column->table) {
        term.equality = {*left.column, *right.column};
        term.inputs = {*left.column, *right.column};
        term.neededTables = {left.column->table, right.column->table};
    }
    return term;
}

} // namespace

void QueryReader::readCondition(const sql::Expression &condition, const Scope &scope, int block)
{
    const Scope within = scope.inner(block);
    for (const sql::Expression *part : sql::conjunctsOf(condition)) {
        if (isCursor(*part, scope)) {
            readCursor(*part, within);
        } else if (asksSubquery(*part) && !part->isOperator("NOT IN")) {
            subqueryValue(*part, within, block); // In the same block, it is an inner join.
        } else if (const std::vector<sql::Expression> equations = equationsOfRows(*part); !equations.empty()) {
            for (const sql::Expression &equation : equations) {
                addTerm(termOf(equation, within), block, part->span, scope);
            }
        } else if (!isAlwaysTrue(*part)) {
            addTerm(termOf(*part, within), block, part->span, scope);
        }
    }
}

bool QueryReader::isCursor(const sql::Expression &condition, const Scope &scope)
{
    bool hasParameter = false;
    bool hasOrder = false;
    sql::walk(condition, [&](const sql::Expression &part) {
        spend(1, part.span, scope);
        hasParameter |= isParameter(part);
        hasOrder |= comparesOrder(part);
        return true;
    });
    return hasParameter && hasOrder;
}

/// A cursor chooses when a document is written, not what it holds. So the tables of its subqueries are no joins.
void QueryReader::readCursor(const sql::Expression &condition, const Scope &scope)
{
    Query::Cursor &cursor = m_query.cursor;
    const auto tables = static_cast<int>(m_query.tables.size());
    const size_t terms = m_query.terms.size();
    const size_t sources = cursor.sources.size();
    valueOf(condition, scope);

    const auto firstOwn = cursor.columns.lower_bound({tables, 0});
    for (auto column = firstOwn; column != cursor.columns.end(); ++column) {
        cursor.subqueryTables.insert(m_query.tables[column->table].known.fullName());
    }
    cursor.columns.erase(firstOwn, cursor.columns.end());
    m_query.tables.resize(tables);
    m_query.terms.resize(terms);
    cursor.sources.resize(sources);
    cursor.sources.push_back(excerptOf(condition.span, scope));
    spend(cursor.sources.back().text.size(), condition.span, scope);
}

Term QueryReader::termOf(const sql::Expression &condition, const Scope &scope)
{
    if (condition.isOperator("NOT") || condition.isOperator("OR")) {
        descend(condition.span, scope);
        const auto ascend = qScopeGuard([this] { --m_depth; });
        Term whole;
        std::vector<Term> parts;
        for (const sql::Expression &operand : condition.operands) {
            const Term &part = parts.emplace_back(termOf(operand, scope));
            whole.inputs.insert(part.inputs.begin(), part.inputs.end());
            whole.readsClock |= part.readsClock;
        }
        // These are false for NULL, not unknown, so their negation holds for it.
        const sql::Expression &first = condition.operands.front();
        const bool knowsNull = first.isOperator("<=>") || first.isOperator("IS TRUE") || first.isOperator("IS FALSE");
        if (whole.inputs.size() == 1 && !knowsNull) {
            whole.filter = condition.isOperator("OR") ? anyOf(parts) : negated(parts.front().filter);
        }
        if (!whole.filter.empty()
            && (whole.filter.front().value || whole.filter.front().comparison != Comparison::Equal)) {
            whole.neededTables = {whole.inputs.begin()->table};
        }
        return whole;
    }
    // MySQL prints `a IS TRUE` in a view as `(0 <> a) is true`.
    if (condition.isOperator("IS TRUE") && condition.operands.front().isOperator("!=")) {
        return termOf(condition.operands.front(), scope);
    }
    const bool isOperation = condition.kind == sql::Expression::Kind::Operator || condition.isCall("ISNULL");
    if (!isOperation || asksSubquery(condition) || condition.operands.empty()) {
        const Value value = valueOf(condition, scope);
        if (!value.column) {
            return {.inputs = value.inputs, .readsClock = value.readsClock};
        }
        return {.inputs = {*value.column},
                .filter = filterFor(QStringLiteral("IS TRUE"), m_query.nameOf(*value.column), {}),
                .neededTables = {value.column->table}};
    }

    std::vector<Value> operands = operandsOf(condition, scope);
    const Value whole = computedValue(condition, operands, scope);
    const auto isNeverNull = [this](const Value &value) {
        return value.column
               && m_query.tables[value.column->table].known.primaryKey.contains(m_query.nameOf(*value.column));
    };
    const bool isEquation =
        condition.isOperator("=") || (condition.isOperator("<=>") && std::ranges::any_of(operands, isNeverNull));
    Term term = isEquation ? equalityTerm(operands[0], operands[1]) : Term{.inputs = whole.inputs};
    term.readsClock = whole.readsClock;
    const bool isMirrored = sqlSigns().contains(condition.text) && !operands.front().column;
    if (isMirrored) {
        std::swap(operands[0], operands[1]);
    }
    const std::optional<ColumnRef> column = operands.front().column;
    if (!column) {
        return term;
    }
    if (failsForNull(condition)) {
        term.neededTables.insert(column->table);
    }
    QStringList constants;
    for (const Value &operand : std::span(operands).subspan(1)) {
        if (!operand.constant || mayHoldPassword(m_query.nameOf(*column))) {
            return term;
        }
        constants.append(*operand.constant);
    }
    term.inputs = {*column};
    term.filter = filterFor(condition.text, m_query.nameOf(*column), constants);
    if (isMirrored) {
        term.filter.front().comparison = mirrored(term.filter.front().comparison);
    }
    return term;
}

void QueryReader::addEquality(const Value &left, const Value &right, int block, const sql::Span &span,
                              const Scope &scope)
{
    addTerm(equalityTerm(left, right), block, span, scope);
}

void QueryReader::addTerm(Term term, int block, const sql::Span &span, const Scope &scope)
{
    if (std::ssize(m_query.terms) >= maxConditions) {
        throw errorAt(span, scope, Text::tr("The SQL has more than %L1 conditions.").arg(maxConditions));
    }
    term.block = block;
    term.source = excerptOf(span, scope);
    m_query.terms.push_back(std::move(term));
}

} // namespace joinwatch::importing
