#pragma once

#include "models/views/plot.h"
#include "ui/charts/series_view.h"
#include "ui/theme/theme.h"

namespace joinwatch {

/// The plot's traces in drawing order, cut off at its top and broken where data is missing.
std::vector<SeriesView::Shape> shapesOf(const Plot &plot, const Theme &theme);
/// NoPen for an area.
Qt::PenStyle lineOf(const Trace &trace);

} // namespace joinwatch
