#pragma once

#include "models/views/plot.h"
#include "models/views/scene.h"

namespace joinwatch {

QString nameOf(PlotKind kind);
Plot plotOf(const Scene &scene, PlotKind kind, int mostBuckets);

/// A scene that leads with search has demand and delivered first, and the combined changes in their place.
PlotKind shownInPlaceOf(PlotKind kind, const Scene &scene);

} // namespace joinwatch
