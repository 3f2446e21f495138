#pragma once

#include "models/views/plot.h"
#include "models/views/scene.h"
#include "models/views/sparkline.h"

namespace joinwatch {

QString nameOf(PlotKind kind);
Plot plotOf(const Scene &scene, PlotKind kind, int mostBuckets);

/// Measured where it was, and modelled elsewhere. A delay that is no cause for a warning stays low.
Sparkline delaySparklineOf(const Scene &scene, TimeRange range);
Sparkline demandSparklineOf(const Scene &scene, TimeRange range);

/// A scene that leads with search has demand and delivered first, and the combined changes in their place.
PlotKind shownInPlaceOf(PlotKind kind, const Scene &scene);

} // namespace joinwatch
