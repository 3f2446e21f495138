#pragma once

#include "models/timeline/observation.h"

namespace joinwatch::test {

/// Invented figures, for drawing: items changes about 400 times a second, each seller update rewrites 6 or 7
/// documents, and 20 minutes before the end one transaction updates 6,000 brands with N = 450.
struct SyntheticIncident
{
    static constexpr Time end{Seconds(1'798'855'200)}; // 2027-01-02 02:00:00 UTC
    static constexpr Time burst = end - Seconds(1198);
    static constexpr auto secretKey = "alice@example.com";
    static constexpr auto secretLiteral = "Confidential Ltd";

    /// The first three tables play items, sellers and brands. From the eighth on, tables join the one three before.
    explicit SyntheticIncident(const QStringList &tables = {"items", "sellers", "brands"});

    /// Steady load alone, with both sources healthy.
    Update calm(TimeRange range) const;
    /// The big transaction alone.
    Update bulkUpdate(Time time) const;
    /// Everything up to `end`, with census, delivery and delays.
    Update history(Seconds length = Seconds(3600)) const;
    Observation observation(Seconds length = Seconds(3600)) const;

    Pipeline pipeline;
};

/// Eleven tables, most with long Chinese names.
QStringList manyLongNames();

} // namespace joinwatch::test
