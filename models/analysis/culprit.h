#pragma once

#include "models/analysis/status.h"
#include "models/timeline/observation.h"

#include <QTimeZone>

namespace joinwatch {

/// Names the transaction that caused most of the excess over the combined or triggered limit, or else the table.
QString sentenceOnCulprit(const Observation &observation, LimitKind kind, TimeRange trouble, const QTimeZone &zone);

} // namespace joinwatch
