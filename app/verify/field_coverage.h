#pragma once

#include "app/search/compare/comparer.h"
#include "models/verify/verification.h"

namespace joinwatch::verify {

/// Says which fields a comparer that has learnt them compares, and names everything that it does not.
void describeFields(const compare::Comparer &comparer, Verification &result);

/// Once the lost changes are known: names the fields that differ so often that the sync may compute them.
void noteComputedFields(const compare::Comparer &comparer, Verification &result);

} // namespace joinwatch::verify
