#pragma once

#include "models/analysis/advice.h"

namespace joinwatch {

QString summaryOf(const Advice &advice, double limit);
QString priceOf(const Advice &advice);

} // namespace joinwatch
