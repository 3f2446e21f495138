#pragma once

#include "app/mysql/login.h"
#include "models/plan/price.h"
#include "models/plan/vetted_statement.h"

#include <stop_token>

namespace joinwatch {

struct PricingProgress
{
    double share = 0;
    qint64 rows = 0;
};

/// Finds what the statement would ask of the sync, with SELECTs alone. Blocks until done or stopped, and throws Error.
Price priceStatement(const Login &login, const Pipeline &pipeline, const VettedStatement &statement,
                     const std::stop_token &stop = {}, const std::function<void(PricingProgress)> &onProgress = {});

} // namespace joinwatch
