#pragma once

#include "models/views/tone.h"

#include <QString>

#include <array>
#include <optional>

namespace joinwatch {

struct Scene;

/// One headline figure, ready to draw.
struct Tile
{
    QString title;
    QString definition;
    QString value;
    QString unit; ///< With the limit, where there is one: "/ 1,500 TPS".
    QString badge;
    Tone tone = Tone::Unknown;
    std::optional<double> shareOfLimit;
    QString detail;
    QString basis; ///< Measured, estimated or modelled.

    bool operator==(const Tile &) const = default;
};

constexpr std::size_t tileCount = 6;

std::array<Tile, tileCount> tilesOf(const Scene &scene);

} // namespace joinwatch
