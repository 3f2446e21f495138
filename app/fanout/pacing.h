#pragma once

#include "models/core/time.h"

#include <algorithm>

namespace joinwatch {

using SteadyClock = std::chrono::steady_clock;

/// Sizes the pieces of a long job so that each query stays short, whatever the rows cost on this server.
class ChunkSize
{
public:
    ChunkSize(size_t first, size_t most)
        : m_size(first)
        , m_most(most)
    {}

    size_t value() const { return m_size; }

    void adaptTo(size_t sizeUsed, SteadyClock::duration took)
    {
        constexpr Milliseconds target{50};
        if (took > 2 * target) {
            m_size = std::max<size_t>(sizeUsed * target / took, 1);
        } else if (took < target / 2 && sizeUsed >= m_size) {
            m_size = std::min(m_size * (took < target / 8 ? 4 : 2), m_most);
        }
    }

private:
    size_t m_size;
    size_t m_most;
};

} // namespace joinwatch
