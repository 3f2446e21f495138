#pragma once

#include <QtGlobal>

#include <span>
#include <vector>

namespace joinwatch {

/// One count for each second of an hour, with each minute's sum and peak so that long ranges are read quickly.
/// It takes no memory until written to, and two bytes a second until a count needs more.
class HourColumn
{
public:
    static constexpr int length = 3600;

    void add(int second, qint64 amount);

    qint64 at(int second) const { return !m_narrow.empty() ? m_narrow[second] : m_wide.empty() ? 0 : m_wide[second]; }
    qint64 sum(int from, int to) const;
    /// The first second in [from, to) that holds the largest count.
    int peakSecond(int from, int to) const;
    void copy(int from, std::span<qint64> into) const;

private:
    struct Minute
    {
        qint64 sum = 0;
        qint64 peak = 0; ///< Kept here, so that a long range touches no second.
        int peakSecond = 0;
    };

    int scanForPeak(int from, int to) const;

    std::vector<qint16> m_narrow;
    std::vector<qint64> m_wide;
    std::vector<Minute> m_minutes;
};

} // namespace joinwatch
