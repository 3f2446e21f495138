#pragma once

#include "app/search/compare/change_log.h"
#include "app/search/compare/field_map.h"

#include <span>

namespace joinwatch::compare {

/// A document beside the rows that it should show.
struct Example
{
    JoinedRow rows;
    Document document;
};

/// Finds each column's field by its values: the one that holds them more often than it holds other rows' values.
/// Names break ties, and decide where the values cannot, as for a constant. No field is given to two columns.
/// The exact fits of `known` stay, since documents that have gone stale since do not make them wrong.
FieldMap learnFields(const Layout &layout, std::span<const Example> examples, const ChangeLog &log,
                     const FieldMap &known = {});

/// How far the documents are those of these rows, and not of others: the values, beside the key, that they share
/// beyond chance.
int agreementOf(const Layout &layout, std::span<const Example> examples);

} // namespace joinwatch::compare
