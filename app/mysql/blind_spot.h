#pragma once

#include "app/mysql/server_state.h"

namespace joinwatch {

/// A reason why the binlog lacks changes that the application has committed.
struct BlindSpot
{
    Cause cause;                ///< A BlindSpotCause, whose wording has the fix.
    bool coversHistory = false; ///< A lagging replica's older log is whole; a filtered log never is.
};

std::optional<BlindSpot> findBlindSpot(Connection &connection, const Pipeline &pipeline,
                                       const ServerSettings &settings);

} // namespace joinwatch
