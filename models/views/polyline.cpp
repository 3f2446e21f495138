#include "models/views/polyline.h"

#include <algorithm>

namespace joinwatch {
namespace {

/// The furthest point that a straight line from `start` reaches without straying from those that it passes.
qsizetype endOfStraightRun(const QList<QPointF> &points, qsizetype start, double tolerance)
{
    double lowestSlope = -qInf();
    double highestSlope = qInf();
    for (qsizetype end = start + 1; end < points.size(); ++end) {
        const QPointF offset = points[end] - points[start];
        if (offset.x() <= 0) {
            return end;
        }
        const double slope = offset.y() / offset.x();
        if (slope < lowestSlope || slope > highestSlope) {
            return end - 1;
        }
        lowestSlope = std::max(lowestSlope, (offset.y() - tolerance) / offset.x());
        highestSlope = std::min(highestSlope, (offset.y() + tolerance) / offset.x());
    }
    return points.size() - 1;
}

} // namespace

QList<QPointF> simplified(const QList<QPointF> &points, double tolerance)
{
    QList<QPointF> kept = points.mid(0, 1);
    for (qsizetype index = 0; index + 1 < points.size();) {
        index = endOfStraightRun(points, index, tolerance);
        kept << points[index];
    }
    return kept;
}

} // namespace joinwatch
