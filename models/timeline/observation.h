#pragma once

#include "models/timeline/timeline.h"

namespace joinwatch {

/// All that is known about one pipeline: the sum of its Updates.
struct Observation
{
    explicit Observation(Pipeline watched);

    void apply(const Update &update);

    /// The MySQL server's time, which all samples are in, given this machine's.
    PreciseTime serverNow(PreciseTime local) const { return local + mysql.clockOffset; }

    Pipeline pipeline; ///< Its limits may be changed at any time; its tables may not.
    Timeline timeline;
    std::vector<std::optional<Census>> censuses; ///< By role.
    MysqlHealth mysql;
    std::optional<SearchHealth> search; ///< Unset until the search side reports.
    LookBackProgress lookBack;
    std::vector<OpenTransaction> openTransactions;
};

} // namespace joinwatch
