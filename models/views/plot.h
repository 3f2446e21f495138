#pragma once

#include "models/core/time.h"
#include "models/views/tone.h"

#include <QString>

#include <array>
#include <optional>
#include <vector>

namespace joinwatch {

enum class PlotKind { Combined, Triggered, Backlog, Delivery, Freshness };

inline constexpr std::array plotKinds{PlotKind::Combined, PlotKind::Triggered, PlotKind::Backlog, PlotKind::Delivery,
                                      PlotKind::Freshness};

/// Divides a range of time into at most a given number of buckets. They start at multiples of their length, so that a
/// chart keeps its shape as it scrolls.
class Buckets
{
public:
    Buckets() = default;
    Buckets(TimeRange range, int most);

    TimeRange range() const { return m_range; }
    Time origin() const { return m_origin; }
    Seconds step() const { return m_step; }
    int count() const;
    int indexOf(Time time) const { return static_cast<int>((time - m_origin) / m_step); }
    TimeRange rangeOf(int index) const;

private:
    TimeRange m_range{};
    Time m_origin{};
    Seconds m_step{1};
};

struct Trace
{
    enum class Style { Area, Line, DashedLine };

    QString name;
    Ink ink;
    Style style = Style::Area;
    std::vector<std::optional<double>> values; ///< By bucket, from its highest second. Unset: no data.
};

/// A chart, reduced to what its width can show.
struct Plot
{
    enum class Unit { Count, Duration };

    /// The highest point of a stretch that runs off the top.
    struct ClippedPeak
    {
        int bucket = 0;
        double value = 0;
        Ink ink;
    };

    QString title;
    QString definition;
    QString textWhenEmpty; ///< Why there are no traces.
    Unit unit = Unit::Count;
    Buckets buckets;
    std::vector<Trace> traces;
    bool stacked = false;
    std::optional<double> limit;
    double top = 2;
    std::vector<ClippedPeak> clipped; ///< Highest first.
    std::vector<TimeRange> gaps;
    std::vector<TimeRange> stale;   ///< Shaded.
    std::vector<TimeRange> flagged; ///< Underlined, for the reason in `flag`.
    QString flag;

    /// The stack's height, or the highest trace.
    std::optional<double> heightAt(int bucket) const;
    QString format(double value) const;
};

/// Sets `top`, to at least `least`. What dwarfs the yardstick is cut off and listed, so that a limit stays readable.
void fitValueAxis(Plot &plot, std::optional<double> yardstick, double least = 0);

} // namespace joinwatch
