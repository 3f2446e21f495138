#pragma once

#include "models/pipeline/pipeline.h"

namespace joinwatch {

/// A join that the user can tick.
struct JoinChoice
{
    enum class Origin { Pipeline, ForeignKey, ColumnName, ByHand };

    Role role; ///< Its `parent` is an index into the choices.
    Origin origin = Origin::Pipeline;
    bool chosen = true;
};

/// The primary table first, and parents before children. Empty until there is a primary table.
using JoinChoices = std::vector<JoinChoice>;

JoinChoices choicesOf(const std::vector<Role> &roles);

/// Ticking a join also ticks those that lead to it, and unticking it unticks those that go through it.
void choose(JoinChoices &choices, int index, bool chosen);

/// The ticked joins. A new one gets an alias where its table is already there.
std::vector<Role> chosenRoles(const JoinChoices &choices);

/// "items.seller_id", or "items.(shop, seller_id)" for a composite key.
QString joinColumnsText(const JoinChoices &choices, int index);

} // namespace joinwatch
