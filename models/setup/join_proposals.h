#pragma once

#include "models/setup/join_choices.h"
#include "models/setup/schema_outline.h"

namespace joinwatch {

/// Adds the joins that the schema suggests and `choices` lacks, in chains up to three deep: those of foreign keys,
/// and those that column names suggest. With `tick`, the clear ones that start at the primary table are chosen.
void proposeJoins(JoinChoices &choices, const SchemaOutline &schema, bool tick);

} // namespace joinwatch
