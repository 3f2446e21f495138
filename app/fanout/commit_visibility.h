#pragma once

#include "app/counting/look_ups.h"

namespace joinwatch {

class Connection;

/// MariaDB tells which position a snapshot belongs to. MySQL does not.
LogPosition beginSnapshot(Connection &connection);

/// With semi-synchronous replication, a commit is in the log, and yet invisible until a replica answers for it.
class SemiSyncWatch
{
public:
    /// Whether a commit has been waiting for more than a moment. Asks only now and then where the feature is off.
    bool isCommitStalled(Connection &connection);

private:
    SteadyClock::time_point m_offUntil;
};

} // namespace joinwatch
