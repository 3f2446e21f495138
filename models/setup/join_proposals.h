#pragma once

#include "models/setup/join_choices.h"
#include "models/setup/schema_outline.h"

namespace joinwatch {

/// Adds the joins that the schema suggests and `choices` lacks, in chains up to three deep: along foreign keys and
/// column names, and against them to child and link tables. With `tick`, the clear look-ups that start at the primary
/// table are chosen.
void proposeJoins(JoinChoices &choices, const SchemaOutline &schema, bool tick);

/// Ticks the guesses that only their sample confirms, and unticks those that it refutes. The user's own ticks stay.
/// The facts are by `choices`.
void weighSamples(JoinChoices &choices, const std::vector<JoinFacts> &facts);

} // namespace joinwatch
