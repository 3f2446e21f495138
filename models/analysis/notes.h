#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/moment.h"

namespace joinwatch {

struct Completeness
{
    bool complete = false;
    QStringList notes; ///< Why it is not complete, then what else a reader of the figures should know.
};

Completeness completenessOf(const Observation &observation, const Moment &moment, const Analysis &analysis,
                            const QTimeZone &zone);

} // namespace joinwatch
