#pragma once

#include "models/timeline/update.h"

#include <map>

namespace joinwatch {

/// Declares seconds as seen once the reader is past them, and as measured once N in them is final.
class CoverageBook
{
public:
    /// While set, every second that is declared is incomplete for this reason.
    void setBlindSpot(const Cause &cause) { m_blindSpot = cause; }

    /// A batch with changes in this second waits for N, or has ceased to.
    void open(Time second) { ++m_openSeconds[second].batches; }
    void close(Time second, Update &update);
    void cover(TimeRange range, Update &update);

private:
    struct OpenSecond
    {
        int batches = 0;
        bool isCovered = false;
    };

    Cause m_blindSpot;
    std::map<Time, OpenSecond> m_openSeconds;
};

/// Appends the coverage, joined to a recent one that says the same of the seconds before.
void addCoverage(Update &update, const Coverage &coverage);

inline TimeRange oneSecond(Time second)
{
    return {second, second + Seconds(1)};
}

} // namespace joinwatch
