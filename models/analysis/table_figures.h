#pragma once

#include "models/analysis/analysis.h"
#include "models/analysis/moment.h"

namespace joinwatch {

std::vector<JoinFigures> joinFigures(const Observation &observation);

/// Most documents first. `analysis` must have its joins and capacity.
std::vector<TableFigures> tableFigures(const Observation &observation, const Moment &moment, const Analysis &analysis);

FanoutFigure fanoutFigure(const Observation &observation, const Moment &moment, const std::vector<JoinFigures> &joins);

} // namespace joinwatch
