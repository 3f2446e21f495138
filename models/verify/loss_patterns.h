#pragma once

#include "models/verify/verification.h"

namespace joinwatch {

/// Of the wrong documents among all, with 95% confidence.
struct ShareBounds
{
    double least = 0;
    double most = 0;
};

/// Unset unless a sample was compared.
std::optional<ShareBounds> boundsOf(const Verification &result);

/// The table that most of the wrong documents fail to show, in a pipeline that has several.
std::optional<QString> clusteredJoin(const Verification &result);

/// The stretch that holds most of the lost changes, if it is a small part of the log that was read.
std::optional<TimeRange> clusteredTime(const Verification &result);

} // namespace joinwatch
