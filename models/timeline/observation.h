#pragma once

#include "models/timeline/timeline.h"

#include <memory>

namespace joinwatch {

struct IncidentCauses;
struct SettledHours;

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
    /// The analysis keeps its replay of the older hours here, so that a redraw need not repeat it.
    mutable std::shared_ptr<const SettledHours> settledHours;
    /// Likewise for the causes of past incidents.
    mutable std::shared_ptr<const IncidentCauses> incidentCauses;
};

} // namespace joinwatch
