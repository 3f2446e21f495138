#pragma once

#include "models/incidents/incidents.h"
#include "models/ticket/ticket.h"

namespace joinwatch {

struct PostMortem
{
    QString markdown;
    TimeRange charted; ///< The incident with a margin. Empty without data.
};

/// Tells of the period, or without one that the analysed range holds no incident.
PostMortem postMortemOf(const Observation &observation, const Analysis &analysis,
                        const std::optional<StalePeriod> &period, const TicketStyle &style);

} // namespace joinwatch
