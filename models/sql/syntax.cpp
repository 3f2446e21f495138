#include "models/sql/syntax.h"

#include <algorithm>

namespace joinwatch::sql {

std::vector<const Expression *> conjunctsOf(const Expression &expression)
{
    if (!expression.isOperator("AND")) {
        return {&expression};
    }
    std::vector<const Expression *> terms;
    for (const Expression &operand : expression.operands) {
        std::ranges::copy(conjunctsOf(operand), std::back_inserter(terms));
    }
    return terms;
}

void walk(const Expression &expression, const Visitor &visit)
{
    if (!visit(expression)) {
        return;
    }
    for (const auto *below : {&expression.operands, &expression.ordering}) {
        for (const Expression &operand : *below) {
            walk(operand, visit);
        }
    }
    if (expression.select) {
        walk(*expression.select, visit);
    }
}

void walk(const std::vector<TableReference> &from, const Visitor &visit)
{
    for (const TableReference &table : from) {
        if (table.select) {
            walk(*table.select, visit);
        }
        walk(table.group, visit);
        for (const auto *expression : {&table.argument, &table.on}) {
            if (*expression) {
                walk(**expression, visit);
            }
        }
    }
}

void walk(const Select &select, const Visitor &visit)
{
    for (const CommonTable &table : select.with) {
        walk(*table.select, visit);
    }
    for (const SelectItem &item : select.items) {
        walk(item.value, visit);
    }
    walk(select.from, visit);
    for (const auto *condition : {&select.where, &select.having}) {
        if (*condition) {
            walk(**condition, visit);
        }
    }
    for (const auto *orderings : {&select.groupBy, &select.orderBy}) {
        for (const Ordering &ordering : *orderings) {
            walk(ordering.value, visit);
        }
    }
    for (const Select &other : select.others) {
        walk(other, visit);
    }
}

} // namespace joinwatch::sql
