#pragma once

#include "app/source.h"

#include <memory>

namespace joinwatch {

class Seat;
class Secrets;
class ServerWatch;

/// Brings pipelines on one server and account to one ServerWatch. Whoever opens several watches owns one, and hands it
/// to each. It keeps no watch alive, and they do not need it once they are made. For one thread.
class SharedServers
{
public:
    /// Does not block. A new watch logs in with these secrets.
    std::unique_ptr<Seat> seatFor(const Pipeline &pipeline, const Watch &watch, std::shared_ptr<Secrets> secrets);

private:
    struct Entry
    {
        MysqlSettings login;
        Watch watch;
        std::weak_ptr<ServerWatch> server;
    };

    std::vector<Entry> m_entries;
};

} // namespace joinwatch
