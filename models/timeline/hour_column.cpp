#include "models/timeline/hour_column.h"

#include <algorithm>
#include <utility>

namespace joinwatch {
namespace {

constexpr int minuteLength = 60;

/// Counts come from files too, so sums wrap around instead of overflowing.
qint64 wrappingSum(qint64 first, qint64 second)
{
    return static_cast<qint64>(static_cast<quint64>(first) + static_cast<quint64>(second));
}

} // namespace

void HourColumn::add(int second, qint64 amount)
{
    if (amount == 0) {
        return;
    }
    if (m_minutes.empty()) {
        m_narrow.resize(length);
        for (int start = 0; start < length; start += minuteLength) {
            m_minutes.push_back({.peakSecond = start});
        }
    }
    const qint64 count = wrappingSum(at(second), amount);
    if (m_wide.empty() && !std::in_range<qint16>(count)) {
        m_wide.assign(m_narrow.begin(), m_narrow.end());
        m_narrow = std::vector<qint16>();
    }
    if (m_wide.empty()) {
        m_narrow[second] = static_cast<qint16>(count);
    } else {
        m_wide[second] = count;
    }

    Minute &minute = m_minutes[second / minuteLength];
    minute.sum = wrappingSum(minute.sum, amount);
    if (amount < 0) {
        const int start = second - second % minuteLength;
        minute.peakSecond = scanForPeak(start, start + minuteLength);
    } else if (count > minute.peak || (count == minute.peak && second < minute.peakSecond)) {
        minute.peakSecond = second;
    }
    minute.peak = at(minute.peakSecond);
}

qint64 HourColumn::sum(int from, int to) const
{
    if (m_minutes.empty()) {
        return 0;
    }
    const int firstMinute = (from + minuteLength - 1) / minuteLength;
    const int endMinute = std::max(firstMinute, to / minuteLength);
    qint64 total = 0;
    for (int minute = firstMinute; minute < endMinute; ++minute) {
        total = wrappingSum(total, m_minutes[minute].sum);
    }
    for (const auto &[first, end] :
         {std::pair(from, std::min(to, firstMinute * minuteLength)), {endMinute * minuteLength, to}}) {
        for (int second = first; second < end; ++second) {
            total = wrappingSum(total, at(second));
        }
    }
    return total;
}

int HourColumn::peakSecond(int from, int to) const
{
    int peak = from;
    qint64 highest = at(from);
    for (int start = from; start < to && !m_minutes.empty();) {
        const int end = std::min(to, start - start % minuteLength + minuteLength);
        if (const Minute &minute = m_minutes[start / minuteLength]; minute.peak > highest) {
            const bool isInside = minute.peakSecond >= start && minute.peakSecond < end;
            const int candidate = isInside ? minute.peakSecond : scanForPeak(start, end);
            if (at(candidate) > highest) {
                peak = candidate;
                highest = at(peak);
            }
        }
        start = end;
    }
    return peak;
}

void HourColumn::copy(int from, std::span<qint64> into) const
{
    if (!m_narrow.empty()) {
        std::copy_n(m_narrow.begin() + from, into.size(), into.begin());
    } else if (!m_wide.empty()) {
        std::copy_n(m_wide.begin() + from, into.size(), into.begin());
    } else {
        std::ranges::fill(into, 0);
    }
}

int HourColumn::scanForPeak(int from, int to) const
{
    const auto scan = [from, to](const auto &counts) {
        return static_cast<int>(std::max_element(counts.begin() + from, counts.begin() + to) - counts.begin());
    };
    return m_wide.empty() ? scan(m_narrow) : scan(m_wide);
}

} // namespace joinwatch
