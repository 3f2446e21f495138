#pragma once

#include "models/views/plot.h"
#include "ui/charts/series_view.h"
#include "ui/theme/theme.h"

namespace joinwatch {

/// The plot's traces in drawing order, cut off at its top and broken where data is missing.
/// They have the detail that `height` pixels can show.
std::vector<SeriesView::Shape> shapesOf(const Plot &plot, const Theme &theme, qreal height);
/// NoPen for an area.
Qt::PenStyle lineOf(const Trace &trace);

} // namespace joinwatch
