#pragma once

#include "app/mysql/server_state.h"

namespace joinwatch {

/// A reason why the binlog lacks changes that the application has committed, with its fix.
struct BlindSpot
{
    QString cause;
    QString advice;             ///< What to do, and where. Leads up to `fix`.
    QString fix;                ///< Statements or settings, ready to paste.
    bool coversHistory = false; ///< A lagging replica's older log is whole; a filtered log never is.

    /// All of it on one line.
    QString message() const { return QStringList{cause, advice, fix.simplified()}.join(u' '); }
};

std::optional<BlindSpot> findBlindSpot(Connection &connection, const Pipeline &pipeline,
                                       const ServerSettings &settings);

} // namespace joinwatch
