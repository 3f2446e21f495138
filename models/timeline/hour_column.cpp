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
            m_minutes.push_back({0, start});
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
    const qint64 peak = at(minute.peakSecond);
    if (amount < 0) {
        const int start = second - second % minuteLength;
        minute.peakSecond = scanForPeak(start, start + minuteLength);
    } else if (count > peak || (count == peak && second < minute.peakSecond)) {
        minute.peakSecond = second;
    }
}

qint64 HourColumn::at(int second) const
{
    if (!m_narrow.empty()) {
        return m_narrow[second];
    }
    return m_wide.empty() ? 0 : m_wide[second];
}

qint64 HourColumn::sum(int from, int to) const
{
    qint64 total = 0;
    for (int second = from; second < to && !m_minutes.empty();) {
        const bool wholeMinute = second % minuteLength == 0 && second + minuteLength <= to;
        total = wrappingSum(total, wholeMinute ? m_minutes[second / minuteLength].sum : at(second));
        second += wholeMinute ? minuteLength : 1;
    }
    return total;
}

int HourColumn::peakSecond(int from, int to) const
{
    int peak = from;
    for (int start = from; start < to && !m_minutes.empty();) {
        const int end = std::min(to, start - start % minuteLength + minuteLength);
        int candidate = m_minutes[start / minuteLength].peakSecond;
        if (candidate < start || candidate >= end) {
            candidate = scanForPeak(start, end);
        }
        if (at(candidate) > at(peak)) {
            peak = candidate;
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
