#pragma once

#include <QList>
#include <QPointF>

namespace joinwatch {

/// Leaves out the points that the line passes within `tolerance` of anyway, measured vertically.
/// The points must run from left to right.
QList<QPointF> simplified(const QList<QPointF> &points, double tolerance);

} // namespace joinwatch
