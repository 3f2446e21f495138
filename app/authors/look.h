#pragma once

#include "app/binlog/gtid_set.h"
#include "models/timeline/samples.h"

namespace joinwatch {

/// One run of one server. Thread ids and query ids mean nothing outside it.
struct ServerRun
{
    QString identity;
    quint32 serverId = 0;
    Time started; ///< Never earlier than the truth.
    /// Galera's nodes can share a server id, and log each other's transactions as their own.
    bool isInCluster = false;
    qint64 pings = 0; ///< And other administrative commands, so far.
};

/// A connection, as the server lists it.
struct Client
{
    quint64 thread = 0;
    std::optional<Author> author;
    /// Inside a trigger or a routine, the process list shows its definer in place of the client.
    bool mayBeDefiner = false;

    // Only MariaDB tells these.
    quint64 query = 0; ///< The id of its latest statement. A ping sets it to the id that somebody's next one will get.
    bool isRunningQuery = false;
    PreciseTime idleSince; ///< Never later than the truth.
};

/// What the server showed at one moment.
struct Look
{
    PreciseTime time;
    ServerRun run;
    /// Those that are large, or began before this second. Unset if they were not read.
    std::optional<std::vector<OpenTransaction>> open;
    /// On MariaDB, while some are open and all of them were read: what had been committed just afterwards.
    std::optional<GtidSet> committed;
};

} // namespace joinwatch
