#pragma once

#include "app/search/compare/scalar.h"

#include <QHash>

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
    };

    QStringList names; ///< What a field's name may call it: its own name, its alias, and its foreign key's.
    std::vector<Column> columns;
    std::vector<int> key;
    int parent = -1;
    std::vector<int> foreignKey; ///< Positions in the parent.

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

struct TableRow
{
    enum class State {
        Unknown, ///< It was not read.
        Absent,  ///< There is none, or it does not pass the filter.
        Present,
    };

    State state = State::Unknown;
    Key key;
    std::vector<Scalar> values; ///< By position.

    bool isKnown() const { return state != State::Unknown; }
    bool isPresent() const { return state == State::Present; }
    /// NULL for an absent row, as in an outer join.
    Scalar valueAt(int position) const { return isPresent() ? values[position] : Scalar(); }
};

/// The rows that make one document, by role.
using JoinedRow = std::vector<TableRow>;

} // namespace joinwatch::compare
