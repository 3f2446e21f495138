#pragma once

#include "app/search/probe/freshness_probe.h"

#include <deque>

namespace joinwatch {

/// The documents lately chosen at random. Those that differ are looked at again until they match or make room.
class SpotChecks
{
public:
    void run(const ProbeLooks &looks, int changesPerLook);

    int compared() const;
    int differingIn(int role) const;

private:
    struct Batch
    {
        int compared = 0;
        std::vector<StaleDocument> stale;
    };

    std::deque<Batch> m_batches;
};

} // namespace joinwatch
