#pragma once

#include "models/causes/cause.h"

namespace joinwatch {

/// Why the binlog lacks changes that were committed. Recordings store these by number, so new ones go last.
/// The first argument is the fix, ready to paste.
enum class BlindSpotCause : quint16 {
    DatabaseIgnored,   ///< Then its name.
    DatabaseNotListed, ///< Then its name.
    ReplicaDoesNotLog,
    ReplicaStopped,
    ReplicaBehind, ///< Then by more than how many seconds.
    ReplicaStatusDenied,
    GaleraNodeDoesNotLog,
};

struct BlindSpotWording
{
    QString finding;
    QString advice; ///< What to do, and where. Leads up to `fix`.
    QString fix;
};

/// Both are empty for a code that this version does not know.
BlindSpotWording wordingInParts(BlindSpotCause code, const QStringList &arguments);
QString wordingOf(BlindSpotCause code, const QStringList &arguments);

} // namespace joinwatch
