#pragma once

#include "models/timeline/samples.h"

namespace joinwatch {

template <typename Value>
struct BySide
{
    Value primary{};
    Value secondary{};

    Value &operator[](Side side) { return side == Side::Primary ? primary : secondary; }
    const Value &operator[](Side side) const { return side == Side::Primary ? primary : secondary; }
    Value sum() const { return primary + secondary; }
    Value max() const { return std::max(primary, secondary); }
};

inline constexpr std::array bothSides{Side::Primary, Side::Secondary};

} // namespace joinwatch
