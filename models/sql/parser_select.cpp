#include "models/sql/nested.h"

namespace joinwatch::sql {

bool Parser::atSelect() const
{
    size_t ahead = 0;
    while (ahead < maxNesting && peek(ahead).is("(")) {
        ++ahead;
    }
    return peek(ahead).isOneOf({"SELECT", "WITH"});
}

/// In `((SELECT 1) + 2)` and `((SELECT 1) a JOIN b)` only the inner parenthesis opens a subquery.
bool Parser::atSubquery() const
{
    return peek().is("(") && peek(1).isOneOf({"SELECT", "WITH"});
}

QString Parser::alias()
{
    const bool isAnnounced = accept("AS");
    if (peek().kind == Token::Kind::String) {
        return next().text;
    }
    const bool atWindowClause = peek().is("WINDOW") && peek(2).is("AS");
    return isAnnounced || (atName() && !atWindowClause) ? name() : QString();
}

std::vector<Ordering> Parser::orderings()
{
    std::vector<Ordering> list;
    do {
        list.push_back({expression(), peek().is("DESC")});
        acceptOneOf({"ASC", "DESC"});
    } while (accept(","));
    return list;
}

std::vector<Ordering> Parser::orderByClause()
{
    return accept({"ORDER", "BY"}) ? orderings() : std::vector<Ordering>();
}

std::optional<Limit> Parser::limitClause()
{
    const Span first = peek().span;
    if (!accept("LIMIT")) {
        return std::nullopt;
    }
    Limit limit{expression()};
    if (accept(",")) {
        limit.offset = std::exchange(limit.count, expression());
    } else if (accept("OFFSET")) {
        limit.offset = expression();
    }
    limit.span = spanFrom(first);
    return limit;
}

std::vector<CommonTable> Parser::withClause()
{
    std::vector<CommonTable> tables;
    if (accept("WITH")) {
        accept("RECURSIVE");
        do {
            CommonTable table{name(), peek().is("(") ? namesInParentheses() : QStringList()};
            expect("AS");
            table.select = selectInParentheses();
            tables.push_back(std::move(table));
        } while (accept(","));
    }
    return tables;
}

std::shared_ptr<const Select> Parser::selectInParentheses()
{
    expect("(");
    auto inner = std::make_shared<const Select>(select());
    expect(")");
    return inner;
}

Select Parser::select()
{
    const Nested nested(*this);
    const Span first = peek().span;
    std::vector<CommonTable> with = withClause();
    Select result = selectBlock();
    result.with.insert(result.with.begin(), with.begin(), with.end());
    while (acceptOneOf({"UNION", "INTERSECT", "EXCEPT"})) {
        acceptOneOf({"ALL", "DISTINCT"});
        result.others.push_back(selectBlock());
    }
    if (std::vector<Ordering> orderBy = orderByClause(); !orderBy.empty()) {
        result.orderBy = std::move(orderBy);
    }
    if (std::optional<Limit> limit = limitClause()) {
        result.limit = std::move(limit);
    }
    if (accept({"FOR", "UPDATE"}) || accept({"FOR", "SHARE"}) || accept({"LOCK", "IN", "SHARE", "MODE"})) {
        result.locks = true;
        accept("NOWAIT");
        accept({"SKIP", "LOCKED"});
    }
    result.span = spanFrom(first);
    return result;
}

Select Parser::selectBlock()
{
    if (accept("(")) {
        Select inner = select();
        expect(")");
        return inner;
    }
    const Span first = peek().span;
    Select block;
    expect("SELECT");
    while (
        peek().isOneOf({"ALL", "DISTINCT", "DISTINCTROW", "HIGH_PRIORITY", "STRAIGHT_JOIN", "SQL_SMALL_RESULT",
                        "SQL_BIG_RESULT", "SQL_BUFFER_RESULT", "SQL_CACHE", "SQL_NO_CACHE", "SQL_CALC_FOUND_ROWS"})) {
        block.distinct |= next().isOneOf({"DISTINCT", "DISTINCTROW"});
    }
    do {
        block.items.push_back({expression(), alias()});
    } while (accept(","));
    readSelectClauses(block);
    block.span = spanFrom(first);
    return block;
}

void Parser::readSelectClauses(Select &block)
{
    if (accept("FROM") && !accept("DUAL")) {
        block.from = tableReferences();
    }
    if (accept("WHERE")) {
        block.where = expression();
    }
    if (accept({"GROUP", "BY"})) {
        block.groupBy = orderings();
    }
    if (accept("HAVING")) {
        block.having = expression();
    }
    if (accept("WINDOW")) {
        do {
            name();
            expect("AS");
            Expression window;
            readWindow(window);
        } while (accept(","));
    }
}

void Parser::readTableName(TableReference &table)
{
    table.name = name();
    if (accept(".")) {
        table.database = std::exchange(table.name, name());
    }
    if (accept("PARTITION")) {
        table.partitions = namesInParentheses();
    }
    table.alias = alias();
    while (acceptOneOf({"USE", "FORCE", "IGNORE"})) {
        while (acceptOneOf({"INDEX", "KEY", "FOR", "JOIN", "ORDER", "GROUP", "BY"})) {
        }
        expect("(");
        skipToClosingParenthesis();
        expect(")");
    }
}

TableReference Parser::tableFactor()
{
    const Span first = peek().span;
    TableReference table;
    accept("LATERAL");
    if (atSubquery()) {
        table.kind = TableReference::Kind::Derived;
        table.select = selectInParentheses();
        table.alias = alias();
    } else if (accept("(")) {
        table.kind = TableReference::Kind::Group;
        table.group = tableReferences();
        expect(")");
    } else if (accept({"JSON_TABLE", "("})) {
        table.kind = TableReference::Kind::Function;
        table.argument = expression();
        skipToClosingParenthesis();
        expect(")");
        table.alias = alias();
    } else {
        readTableName(table);
    }
    table.span = spanFrom(first);
    return table;
}

/// False if no join comes next.
bool Parser::readJoin(TableReference &joined)
{
    using enum TableReference::Join;
    if (accept(",")) {
        joined = tableFactor();
        return true;
    }
    if (!peek().isOneOf({"NATURAL", "INNER", "CROSS", "LEFT", "RIGHT", "JOIN", "STRAIGHT_JOIN"})) {
        return false;
    }
    const bool natural = accept("NATURAL");
    TableReference::Join join = Inner;
    if (peek().isOneOf({"LEFT", "RIGHT"})) {
        join = next().is("LEFT") ? Left : Right;
    }
    acceptOneOf({"INNER", "CROSS", "OUTER"});
    if (!accept("STRAIGHT_JOIN")) {
        expect("JOIN");
    }
    joined = tableFactor();
    joined.join = join;
    joined.natural = natural;
    readJoinCondition(joined);
    return true;
}

void Parser::readJoinCondition(TableReference &joined)
{
    if (accept("ON")) {
        joined.on = expression();
    } else if (accept("USING")) {
        joined.usingColumns = namesInParentheses();
    }
}

/// `a LEFT JOIN b JOIN c ON x ON y` means `a LEFT JOIN (b JOIN c ON x) ON y`.
void Parser::readLateCondition(std::vector<TableReference> &tables)
{
    auto first = std::prev(tables.end());
    while (first != tables.begin() && (first->on || first->natural || !first->usingColumns.isEmpty())) {
        --first;
    }
    if (first->join == TableReference::Join::Comma) {
        throw unexpected(QStringLiteral("JOIN"));
    }
    Nested::check(++m_nesting, peek().span); // For good, since the depth of what is enclosed is not known here.
    TableReference group{.kind = TableReference::Kind::Group, .span = spanFrom(first->span)};
    group.join = std::exchange(first->join, TableReference::Join::Comma);
    std::move(first, tables.end(), std::back_inserter(group.group));
    tables.erase(first, tables.end());
    readJoinCondition(group);
    tables.push_back(std::move(group));
}

std::vector<TableReference> Parser::tableReferences()
{
    const Nested nested(*this);
    TableReference table = tableFactor();
    std::vector<TableReference> tables = std::move(table.group);
    if (table.kind != TableReference::Kind::Group) {
        tables = {table};
    }
    for (TableReference joined; readJoin(joined);) {
        tables.push_back(std::exchange(joined, {}));
        while (peek().isOneOf({"ON", "USING"})) {
            readLateCondition(tables);
        }
    }
    return tables;
}

} // namespace joinwatch::sql
