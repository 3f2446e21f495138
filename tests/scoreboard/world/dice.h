#pragma once

#include <QtGlobal>

#include <cmath>
#include <initializer_list>
#include <iterator>

namespace joinwatch::scoreboard {

/// SplitMix64. The standard distributions differ between libraries, and a seed must mean one scenario everywhere.
class Dice
{
public:
    explicit Dice(quint64 seed)
        : m_state(seed)
    {}

    quint64 next()
    {
        quint64 bits = m_state += 0x9e3779b97f4a7c15;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    }

    /// From 0 up to, but without, 1.
    double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }
    bool chance(double probability) { return fraction() < probability; }
    int below(qsizetype count) { return static_cast<int>(fraction() * static_cast<double>(count)); }
    double between(double low, double high) { return low + (high - low) * fraction(); }
    /// Each order of magnitude is as likely as the next.
    double scaleBetween(double low, double high) { return low * std::pow(high / low, fraction()); }
    /// The time to the next of `perSecond` independent events.
    double gap(double perSecond) { return -std::log(1 - fraction()) / perSecond; }

    template <typename Value>
    Value oneOf(std::initializer_list<Value> values)
    {
        return values.begin()[below(std::ssize(values))];
    }

private:
    quint64 m_state;
};

} // namespace joinwatch::scoreboard
