#pragma once

#include "models/views/tone.h"

#include <QString>

#include <optional>
#include <vector>

namespace joinwatch {

/// A chart small enough for a table's cell, with its peak in place of an axis.
struct Sparkline
{
    std::vector<std::optional<double>> heights; ///< From 0 to 1, each of a bucket's highest second. Unset: no data.
    std::optional<double> peak;
    QString label;
    Ink ink;

    bool operator==(const Sparkline &) const = default;
};

} // namespace joinwatch
