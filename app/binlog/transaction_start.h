#pragma once

#include "app/binlog/gtid.h"

#include <string>

namespace joinwatch {

using Microtime = std::chrono::sys_time<std::chrono::microseconds>;

/// Where a transaction begins in one server's log, and what tells it from others in any server's.
struct TransactionStart
{
    LogPosition position;
    Time time; ///< On this server.
    Gtid gtid;
    std::string tag;
    Microtime originalTime;     ///< On the server where it was made. Replication keeps it.
    bool hasCommitTime = false; ///< Otherwise both times are whole seconds, and a session can set them.
};

/// Finds the starts of transactions without reading them, from any event on.
class TransactionStarts
{
public:
    /// Must be shown every event.
    std::optional<TransactionStart> find(const LogEvent &event);

private:
    bool m_isBetweenTransactions = false;
};

} // namespace joinwatch
