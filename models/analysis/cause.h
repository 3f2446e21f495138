#pragma once

#include "models/analysis/status.h"
#include "models/timeline/observation.h"

#include <QTimeZone>

namespace joinwatch {

struct Blamed
{
    int table = 0;
    QString sentence; ///< Names the transaction that caused most of the excess, or else the table.
};

/// Of the trouble with the combined or the triggered limit.
Blamed causeOf(const Observation &observation, LimitKind kind, TimeRange trouble, const QTimeZone &zone);

} // namespace joinwatch
