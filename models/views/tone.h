#pragma once

namespace joinwatch {

/// How a figure or a message is coloured. Each tone has a shape too, so that none depends on colour.
enum class Tone { Neutral, Good, Warning, Critical, Unknown };

/// What a series is drawn with. The theme picks the colour.
struct Ink
{
    enum class Kind { Table, OtherTables, Primary, Secondary, Demand, Delivered };

    Kind kind = Kind::Table;
    int table = 0;

    bool operator==(const Ink &) const = default;
};

} // namespace joinwatch
