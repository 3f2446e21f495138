#pragma once

#include "models/views/plot.h"
#include "models/views/scene.h"

namespace joinwatch {

QString nameOf(PlotKind kind);
Plot plotOf(const Scene &scene, PlotKind kind, int mostBuckets);

} // namespace joinwatch
