#pragma once

#include "app/search/compare/scalar.h"

#include <QHash>

#include <map>

namespace joinwatch::compare {

/// The values of a table's key columns, as MySQL prints them.
using Key = QStringList;

struct ColumnId
{
    int role = 0;
    int position = 0; ///< In TableLayout::columns.

    auto operator<=>(const ColumnId &) const = default;
};

/// One table of the join, as far as comparing needs to know it.
struct TableLayout
{
    struct Column
    {
        QString name;
        ValueKind kind = ValueKind::Text;
        bool isCompared = true; ///< Otherwise it is read only as part of a key.
        QString statedField;    ///< From the pipeline's `fields`.
        bool isBinary = false;  ///< It is read in hexadecimal.
        bool isLink = false;    ///< It is part of the table's key, or of a foreign key in it.
    };

    QStringList names; ///< What a field's name may call it: its own name, its alias, and its foreign key's.
    std::vector<Column> columns;
    std::vector<int> key;
    int parent = -1;
    std::vector<int> foreignKey;   ///< Positions in the parent.
    bool isInner = false;          ///< A row of the parent counts only with a row here.
    bool decidesExistence = false; ///< Without a row here there is no document.
    bool isChild = false;          ///< A row of the parent can have many rows here.
    bool isSet = false;            ///< One document can show many of its rows: it is a child table, or lies below one.
    std::vector<int> children;
    std::optional<QString> idPrefix;
    std::optional<QString> idSeparator;

    bool statesId() const { return idPrefix || idSeparator; }
    bool hasBinaryKey() const
    {
        return std::ranges::any_of(key, [this](int position) { return columns[position].isBinary; });
    }
    /// -1 if there is none.
    int positionOf(const QString &name) const
    {
        const auto found = std::ranges::find_if(
            columns, [&](const Column &column) { return column.name.compare(name, Qt::CaseInsensitive) == 0; });
        return found == columns.end() ? -1 : static_cast<int>(found - columns.begin());
    }
};

/// By role.
using Layout = std::vector<TableLayout>;

inline bool isAtOrBelow(const Layout &layout, int role, int above)
{
    return role == above || (role > above && isAtOrBelow(layout, layout[role].parent, above));
}

struct TableRow
{
    enum class State {
        Unknown, ///< It was not read.
        Absent,  ///< There is none that passes the filter and has a row in each of its inner joins.
        Present,
    };

    State state = State::Unknown;
    Key key;
    std::vector<Scalar> values; ///< By position. With TableLayout::isSet each is a list, and there is no key.
    /// For a child table with several rows, if it was asked for: a value for each row, in each column of it and of
    /// the tables that its rows refer to.
    std::map<ColumnId, std::vector<Scalar>> byRow;

    bool isKnown() const { return state != State::Unknown; }
    bool isPresent() const { return state == State::Present; }
    /// NULL for an absent row, as in an outer join.
    const Scalar &valueAt(int position) const { return isPresent() ? values[position] : Scalar::null(); }
};

/// The rows of a role that have one key.
struct RoleKey
{
    int role = 0;
    Key key;

    bool operator==(const RoleKey &) const = default;
    friend size_t qHash(const RoleKey &rows, size_t seed = 0) { return qHashMulti(seed, rows.role, rows.key); }
};

/// The rows that make one document, by role.
using JoinedRow = std::vector<TableRow>;

} // namespace joinwatch::compare
