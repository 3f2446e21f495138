#pragma once

#include <algorithm>

namespace joinwatch {

/// Sorts the items too.
template <typename Items>
void makeDistinct(Items &items)
{
    std::sort(items.begin(), items.end());
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

} // namespace joinwatch
