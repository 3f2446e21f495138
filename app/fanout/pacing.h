#pragma once

#include "app/counting/look_ups.h"

#include <algorithm>

namespace joinwatch {

/// Sizes the pieces of a long job so that each query stays short, whatever the rows cost on this server.
class ChunkSize
{
public:
    ChunkSize(size_t first, size_t most)
        : m_size(first)
        , m_first(first)
        , m_most(most)
    {}

    size_t value() const { return m_size; }

    /// The round trip costs the server nothing, and a smaller piece would not shorten it. Far from the server the
    /// pieces are longer instead, so that waiting for the network does not take most of the time.
    void adaptTo(size_t sizeUsed, SteadyClock::duration took, SteadyClock::duration roundTrip)
    {
        const auto target = std::clamp<SteadyClock::duration>(2 * roundTrip, Milliseconds(50), Milliseconds(250));
        const SteadyClock::duration work = took - roundTrip;
        if (work > 2 * target) {
            // A slow link or a starved server makes every query late. Only a very late one proves small pieces costly.
            const size_t least = work > Seconds(1) ? 1 : std::min(m_first, m_size);
            m_size = std::max<size_t>(sizeUsed * target / work, least);
        } else if (work < target / 2 && sizeUsed >= m_size / 2) {
            m_size = std::min(m_size * (work < target / 8 ? 4 : 2), m_most);
        }
    }

private:
    size_t m_size;
    size_t m_first;
    size_t m_most;
};

} // namespace joinwatch
