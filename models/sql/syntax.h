#pragma once

#include "models/sql/lexer.h"

#include <QStringList>

#include <functional>
#include <memory>
#include <optional>

namespace joinwatch::sql {

struct Select;

/// Parentheses around one expression leave no node, but count towards its span.
struct Expression
{
    enum class Kind {
        Column,    ///< `text` is its name.
        Star,      ///< `*` or `t.*`
        String,    ///< `text` is its value. DATE '...' and _utf8mb4'...' are strings too.
        Number,    ///< As written, with its minus sign. TRUE is 1 and FALSE is 0.
        Bits,      ///< As written.
        Null,      ///< NULL
        Variable,  ///< As written.
        Parameter, ///< As written.
        Operator,  ///< `text` is in capitals: "AND", "=", "!=", "NOT IN", "IS NOT NULL", "BETWEEN", "CASE", "EXISTS"...
        Call,      ///< `text` is in capitals. CURRENT_DATE and the like are calls too.
        List,      ///< `(a, b)`
        Subquery,
    };

    Kind kind = Kind::Null;
    QString text;
    QString table;    ///< That qualifies a column or a star.
    QString database; ///< That qualifies the table, or a stored function.
    /// A run of AND, or of OR, is one node. IN has its left side and then each value, or a subquery.
    std::vector<Expression> operands;
    std::vector<Expression> ordering; ///< What a call's ORDER BY and PARTITION BY name.
    bool distinct = false;
    bool windowed = false; ///< The call has an OVER clause.
    std::shared_ptr<const Select> select;
    Span span;
    int height = 1; ///< Of the tree below, which the parser limits so that it is safe to recurse on.

    bool isOperator(const char *name) const { return kind == Kind::Operator && text == QLatin1StringView(name); }
    bool isCall(const char *name) const { return kind == Kind::Call && text == QLatin1StringView(name); }
};

/// One entry of a FROM clause, with how it is joined to all those before it.
struct TableReference
{
    enum class Kind {
        Table,
        Derived,  ///< `(SELECT ...) AS name`
        Group,    ///< `(a JOIN b)`, except where it comes first and so means the same without parentheses.
        Function, ///< JSON_TABLE
    };
    enum class Join { Comma, Inner, Left, Right }; ///< The first entry has Comma.

    Kind kind = Kind::Table;
    QString database;
    QString name;
    QString alias;
    QStringList partitions;
    std::shared_ptr<const Select> select;
    std::vector<TableReference> group;
    std::optional<Expression> argument; ///< The function's first.

    Join join = Join::Comma;
    bool natural = false;
    std::optional<Expression> on;
    QStringList usingColumns;
    Span span; ///< Of the table with its alias and hints; without JOIN and ON.

    /// What columns are qualified with.
    QString label() const { return alias.isEmpty() ? name : alias; }
};

struct SelectItem
{
    Expression value;
    QString alias;
};

struct Ordering
{
    Expression value;
    bool descending = false;
};

struct Limit
{
    Expression count;
    std::optional<Expression> offset;
    Span span;
};

/// One table of a WITH clause.
struct CommonTable
{
    QString name;
    QStringList columns;
    std::shared_ptr<const Select> select;
};

struct Select
{
    std::vector<CommonTable> with;
    bool distinct = false;
    std::vector<SelectItem> items;
    std::vector<TableReference> from;
    std::optional<Expression> where;
    std::vector<Ordering> groupBy;
    std::optional<Expression> having;
    std::vector<Ordering> orderBy;
    std::optional<Limit> limit;
    bool locks = false;         ///< FOR UPDATE, FOR SHARE or LOCK IN SHARE MODE.
    std::vector<Select> others; ///< What follows UNION, INTERSECT or EXCEPT.
    Span span;
};

/// The terms that AND joins, however they are parenthesised; or else the expression itself.
std::vector<const Expression *> conjunctsOf(const Expression &expression);

/// Visits every expression, parents first. What is below one, its subquery included, is left out if `visit` gives
/// false.
using Visitor = std::function<bool(const Expression &)>;
void walk(const Expression &expression, const Visitor &visit);
void walk(const std::vector<TableReference> &from, const Visitor &visit);
void walk(const Select &select, const Visitor &visit);

} // namespace joinwatch::sql
