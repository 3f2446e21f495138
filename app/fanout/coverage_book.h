#pragma once

#include "models/timeline/update.h"

#include <map>

namespace joinwatch {

/// Declares seconds as seen once the reader is past them, and as measured once N in them is final.
class CoverageBook
{
public:
    void startAt(Time time) { m_covered = time; }
    Time coveredUntil() const { return m_covered; }

    /// While set, every second that is declared is incomplete for this reason.
    void setBlindSpot(const QString &cause) { m_blindSpot = cause; }

    void open(Time second) { ++m_openAccounts[second]; }
    void close(Time second, Update &update);
    void coverUntil(Time time, Update &update);

private:
    Time m_covered;
    QString m_blindSpot;
    std::map<Time, int> m_openAccounts;
};

/// Appends the coverage, joined to a recent one that says the same of the seconds before.
void addCoverage(Update &update, const Coverage &coverage);

inline TimeRange oneSecond(Time second)
{
    return {second, second + Seconds(1)};
}

} // namespace joinwatch
