#include "models/timeline/packed_readings.h"

#include <algorithm>
#include <array>
#include <bit>

// A reading is a row of numbers. It is packed as a mask of those that are not zero, and then those alone, each as seven
// bits a byte, lowest first.

namespace joinwatch {
namespace {

using Numbers = std::array<qint64, 16>;

constexpr int wholePercent = 100;
constexpr quint8 moreFollows = 0x80;

/// Those that a calm sync sets come first, which keeps the mask to one byte.
Numbers numbersOf(const JoinReading &reading)
{
    const auto &[time, role, period, arrived, waiting, passedOver, delay, compared, differing, lost, percent] = reading;
    return {(time - minuteOf(time)).count(),
            role,
            arrived.count,
            arrived.age.count(),
            delay.has_value() ? 1 : 0,
            delay.value_or(Milliseconds()).count(),
            compared,
            period.count() ^ 1,
            waiting.count,
            waiting.age.count(),
            passedOver.count,
            passedOver.age.count(),
            percent ^ wholePercent,
            differing,
            lost.count,
            lost.age.count()};
}

JoinReading readingOf(const Numbers &numbers, Time minute)
{
    const auto [second, role, arrived, arrivedAge, hasDelay, delay, compared, period, waiting, waitingAge, passedOver,
                passedOverAge, percent, differing, lost, lostAge] = numbers;
    return {.time = minute + Seconds(second),
            .role = static_cast<int>(role),
            .period = Seconds(period ^ 1),
            .arrived = {static_cast<int>(arrived), Milliseconds(arrivedAge)},
            .waiting = {static_cast<int>(waiting), Milliseconds(waitingAge)},
            .passedOver = {static_cast<int>(passedOver), Milliseconds(passedOverAge)},
            .delay = hasDelay != 0 ? std::optional(Milliseconds(delay)) : std::nullopt,
            .compared = static_cast<int>(compared),
            .differing = static_cast<int>(differing),
            .lost = {static_cast<int>(lost), Milliseconds(lostAge)},
            .passedOverPercent = static_cast<int>(percent ^ wholePercent)};
}

void appendPacked(std::vector<quint8> &bytes, quint64 number)
{
    for (; number >= moreFollows; number >>= 7) {
        bytes.push_back(static_cast<quint8>(number | moreFollows));
    }
    bytes.push_back(static_cast<quint8>(number));
}

quint64 takePacked(std::vector<quint8>::const_iterator &next)
{
    quint64 number = 0;
    int shift = 0;
    for (; *next >= moreFollows; ++next, shift += 7) {
        number |= static_cast<quint64>(*next - moreFollows) << shift;
    }
    return number | static_cast<quint64>(*next++) << shift;
}

void insertInOrder(std::vector<JoinReading> &readings, const JoinReading &reading)
{
    auto place = readings.end();
    while (place != readings.begin() && std::prev(place)->time > reading.time) {
        --place;
    }
    for (auto other = place; other != readings.begin() && std::prev(other)->time == reading.time;) {
        if ((--other)->role == reading.role) {
            *other = reading;
            return;
        }
    }
    readings.insert(place, reading);
}

} // namespace

void PackedReadings::add(const JoinReading &reading)
{
    const Numbers numbers = numbersOf(reading);
    quint64 mask = 0;
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        mask |= quint64(numbers[index] != 0) << index;
    }
    appendPacked(m_bytes, mask);
    for (; mask != 0; mask &= mask - 1) {
        appendPacked(m_bytes, static_cast<quint64>(numbers[std::countr_zero(mask)]));
    }
}

void PackedReadings::unpack(Time minute, std::vector<JoinReading> &readings) const
{
    readings.clear();
    for (auto next = m_bytes.begin(); next != m_bytes.end();) {
        Numbers numbers{};
        for (quint64 mask = takePacked(next); mask != 0; mask &= mask - 1) {
            numbers[std::countr_zero(mask)] = static_cast<qint64>(takePacked(next));
        }
        insertInOrder(readings, readingOf(numbers, minute));
    }
}

} // namespace joinwatch
