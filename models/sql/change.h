#pragma once

#include "models/sql/parser.h"

namespace joinwatch::sql {

struct Assignment
{
    Expression column;
    Expression value;
};

/// An UPDATE or a DELETE.
struct Change
{
    bool deletes = false;
    bool ignoresErrors = false;
    std::vector<CommonTable> with;
    std::vector<TableReference> tables;
    /// What a DELETE from several tables names as losing rows. Only `database` and `name` are set.
    std::vector<TableReference> deleted;
    std::vector<Assignment> assignments;
    std::optional<Expression> where;
    std::vector<Ordering> orderBy;
    std::optional<Limit> limit;

    Span withSpan;
    Span tablesSpan;
    Span headSpan; ///< All that comes before WHERE.
    Span orderSpan;

    bool joins() const { return tables.size() > 1; }
};

/// Reads one statement, up to the end of the text. Throws Error.
Change readChange(Parser &parser);

/// Visits every expression but the columns that are assigned to.
void walk(const Change &change, const Visitor &visit);
/// Every SELECT within it, at any depth.
std::vector<const Select *> selectsIn(const Change &change);
/// With those in parentheses.
std::vector<const TableReference *> flattened(const std::vector<TableReference> &from);

} // namespace joinwatch::sql
