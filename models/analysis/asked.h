#pragma once

#include "models/analysis/by_side.h"
#include "models/timeline/timeline.h"

namespace joinwatch {

/// A running total by the second. A position counts seconds from the start, so second `i` lies between `i` and `i + 1`.
class Curve
{
public:
    Curve() = default;
    explicit Curve(const std::vector<qint64> &counts)
    {
        m_totals.resize(counts.size() + 1);
        for (std::size_t second = 0; second < counts.size(); ++second) {
            // A correction can arrive before what it corrects.
            m_totals[second + 1] = m_totals[second] + static_cast<double>(std::max<qint64>(counts[second], 0));
        }
    }

    int length() const { return static_cast<int>(m_totals.size()) - 1; }
    double operator[](int position) const { return m_totals[position]; }
    double in(int second) const { return m_totals[second + 1] - m_totals[second]; }
    /// The part of [from, to) that the curve covers.
    double between(int from, int to) const
    {
        return m_totals[std::clamp(to, 0, length())] - m_totals[std::clamp(std::min(from, to), 0, length())];
    }

    double at(double position) const
    {
        const int second = static_cast<int>(position);
        return second < length() ? m_totals[second] + (position - second) * in(second) : m_totals.back();
    }

    /// The last position up to `end` at which the total is no more than `total`. The search starts at `near`.
    double positionOf(double total, int near, int end) const
    {
        int second = std::min(near, end);
        while (second > 0 && m_totals[second] > total) {
            --second;
        }
        while (second < end && m_totals[second + 1] <= total) {
            ++second;
        }
        return second < end ? second + (total - m_totals[second]) / in(second) : end;
    }

private:
    std::vector<double> m_totals{0.0};
};

/// What MySQL asked of the sync.
struct Asked
{
    /// Doubt is a range, and this is one of its ends.
    enum class End { Low, High };

    Asked() = default;
    Asked(const Timeline &timeline, TimeRange seconds, End end = End::Low);

    int length() const { return rows.length(); }
    int secondOf(Time time) const { return static_cast<int>((time - range.from).count()); }
    Time timeOf(int second) const { return range.from + Seconds(second); }
    double documentsBetween(int from, int to) const
    {
        return documents.primary.between(from, to) + documents.secondary.between(from, to);
    }
    /// Without the seconds that the server's clock stepped over.
    int timeBetween(int from, int to) const;

    TimeRange range;
    BySide<Curve> documents;
    Curve rows;
    Curve bytes;
    std::vector<TimeRange> skipped;
};

/// For each second, the triggered writes at one end of their doubt.
std::vector<qint64> triggeredIn(const Timeline &timeline, TimeRange range, Asked::End end);

} // namespace joinwatch
