#pragma once

#include "app/fanout/server_look_ups.h"

namespace joinwatch {

struct Following
{
    WatchedServer &server;
    Session &session;
    FanoutCounter &ledger;
    /// Called between batches, at least twenty times a second. Returns false to stop.
    std::function<bool()> onTurn;
    /// Whether the source leads up to the present, so that answers can be tied to their point in it.
    bool reachesPresent = true;
    /// Whether to compare InnoDB's time of last write with the log.
    bool seeksUnloggedWrites = false;
};

/// Feeds a source to the ledger and publishes what comes of it, until the source ends or the ledger is settled.
/// Returns whether the source ended.
bool followLog(const Following &following, std::unique_ptr<EventSource> source, TransactionReader &reader);

/// Without the rest of the log: waits for today's N of the remaining keys, then closes the accounts.
void settleWithTodaysFanout(const Following &following);

void publishLedger(WatchedServer &server, FanoutCounter &ledger);

} // namespace joinwatch
