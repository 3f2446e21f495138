#pragma once

#include "app/search/compare/field_map.h"

#include <span>

namespace joinwatch::compare {

/// A column of a child table, or of a table that its rows refer to.
struct ChildColumn
{
    ColumnId id;
    const FieldFit *fit = nullptr;
    Likeness enough = Likeness::Same;
    std::span<const Scalar> byRow;
};

/// Two lines of an order that swap their quantities leave the set of each column as it was. That shows only where
/// the document has an array with one object for each row. Returns the columns of each such array in which some row
/// has no object with all its values, but for those that have one value throughout.
std::vector<ColumnId> mixedUpIn(const Document &document, std::span<const ChildColumn> columns);

} // namespace joinwatch::compare
