#include "models/sql/change.h"

namespace joinwatch::sql {
namespace {

/// Empty if nothing has been read since `first`.
Span spanSince(const Parser &parser, const Span &first)
{
    return parser.peek().span.begin == first.begin ? Span() : parser.spanFrom(first);
}

void readTables(Parser &parser, Change &change)
{
    const Span first = parser.peek().span;
    change.tables = parser.tableReferences();
    change.tablesSpan = parser.spanFrom(first);
}

void readModifiers(Parser &parser, Change &change)
{
    while (parser.peek().isOneOf({"LOW_PRIORITY", "QUICK", "IGNORE"})) {
        change.ignoresErrors |= parser.next().is("IGNORE");
    }
}

void readUpdate(Parser &parser, Change &change)
{
    readTables(parser, change);
    parser.expect("SET");
    do {
        Expression column = parser.column();
        if (!parser.accept(":=")) {
            parser.expect("=");
        }
        change.assignments.push_back({std::move(column), parser.expression()});
    } while (parser.accept(","));
}

/// `a, shop.b.*`
std::vector<TableReference> readDeletedTables(Parser &parser)
{
    std::vector<TableReference> tables;
    do {
        const Expression name = parser.column();
        const bool hasStar = name.kind == Expression::Kind::Star;
        tables.push_back({.database = hasStar ? name.database : name.table, .name = hasStar ? name.table : name.text});
    } while (parser.accept(","));
    return tables;
}

/// In `DELETE FROM a, b USING ...`, only names come before USING.
bool namesLeadToUsing(const Parser &parser)
{
    size_t ahead = 1;
    while (parser.peek(ahead).isOneOf({".", ","})) {
        ahead += 2;
    }
    return parser.peek(ahead).is("USING");
}

void readDelete(Parser &parser, Change &change)
{
    if (!parser.accept("FROM")) {
        change.deleted = readDeletedTables(parser);
        parser.expect("FROM");
    } else if (namesLeadToUsing(parser)) {
        change.deleted = readDeletedTables(parser);
        parser.expect("USING");
    }
    readTables(parser, change);
}

void addSelects(const std::vector<CommonTable> &with, const std::vector<TableReference> &from,
                std::vector<const Select *> &selects);

/// Leaves out those within its expressions.
void addSelects(const Select &select, std::vector<const Select *> &selects)
{
    selects.push_back(&select);
    addSelects(select.with, select.from, selects);
    for (const Select &other : select.others) {
        addSelects(other, selects);
    }
}

void addSelects(const std::vector<CommonTable> &with, const std::vector<TableReference> &from,
                std::vector<const Select *> &selects)
{
    for (const CommonTable &table : with) {
        addSelects(*table.select, selects);
    }
    for (const TableReference *table : flattened(from)) {
        if (table->select) {
            addSelects(*table->select, selects);
        }
    }
}

} // namespace

Change readChange(Parser &parser)
{
    const Span first = parser.peek().span;
    Change change{.with = parser.withClause()};
    change.withSpan = spanSince(parser, first);
    change.deletes = parser.accept("DELETE");
    if (!change.deletes && !parser.accept("UPDATE")) {
        throw parser.unexpected(QStringLiteral("UPDATE, DELETE"));
    }
    readModifiers(parser, change);
    change.deletes ? readDelete(parser, change) : readUpdate(parser, change);
    change.headSpan = parser.spanFrom(first);

    if (parser.accept("WHERE")) {
        change.where = parser.expression();
    }
    const Span afterWhere = parser.peek().span;
    change.orderBy = parser.orderByClause();
    change.orderSpan = spanSince(parser, afterWhere);
    change.limit = parser.limitClause();
    parser.expectEnd();
    return change;
}

void walk(const Change &change, const Visitor &visit)
{
    for (const CommonTable &table : change.with) {
        walk(*table.select, visit);
    }
    walk(change.tables, visit);
    for (const Assignment &assignment : change.assignments) {
        walk(assignment.value, visit);
    }
    if (change.where) {
        walk(*change.where, visit);
    }
    for (const Ordering &ordering : change.orderBy) {
        walk(ordering.value, visit);
    }
}

std::vector<const Select *> selectsIn(const Change &change)
{
    std::vector<const Select *> selects;
    addSelects(change.with, change.tables, selects);
    walk(change, [&selects](const Expression &expression) {
        if (expression.select) {
            addSelects(*expression.select, selects);
        }
        return true;
    });
    return selects;
}

std::vector<const TableReference *> flattened(const std::vector<TableReference> &from)
{
    std::vector<const TableReference *> tables;
    for (const TableReference &table : from) {
        if (table.kind == TableReference::Kind::Group) {
            std::ranges::copy(flattened(table.group), std::back_inserter(tables));
        } else {
            tables.push_back(&table);
        }
    }
    return tables;
}

} // namespace joinwatch::sql
