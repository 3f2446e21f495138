#pragma once

#include "app/search/compare/field_learning.h"

namespace joinwatch::compare {

/// Finds the values that tell the rows without a document from those with one, beyond chance: a filter that the sync
/// has and the pipeline lacks. Those of `known` stay until a document contradicts them.
std::vector<LeftOut> learnLeftOut(const Layout &layout, std::span<const Example> examples,
                                  std::span<const JoinedRow> withoutDocument, std::vector<LeftOut> known);

} // namespace joinwatch::compare
