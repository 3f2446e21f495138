#include "app/monitor/shared_servers.h"

#include "app/login/resolve_login.h"
#include "app/watch/seat.h"

#include <tuple>

namespace joinwatch {
namespace {

MysqlSettings loginPartOf(MysqlSettings settings)
{
    settings.database.clear();
    settings.census = true;
    return settings;
}

/// Each pipeline has its own say in where its history starts, and in nothing else.
bool readAlike(const Watch &one, const Watch &other)
{
    const auto sharedPartOf = [](const Watch &watch) {
        return std::tie(watch.to, watch.liveFor, watch.byteBudget, watch.longestWaitForCensus, watch.binlogFiles);
    };
    return sharedPartOf(one) == sharedPartOf(other);
}

} // namespace

std::unique_ptr<Seat> SharedServers::seatFor(const Pipeline &pipeline, const Watch &watch,
                                             std::shared_ptr<Secrets> secrets)
{
    std::erase_if(m_entries, [](const Entry &entry) { return entry.server.expired(); });
    const MysqlSettings login = loginPartOf(pipeline.mysql);
    for (const Entry &entry : m_entries) {
        const bool fits = entry.login == login && readAlike(entry.watch, watch);
        if (const std::shared_ptr<ServerWatch> server = fits ? entry.server.lock() : nullptr) {
            if (std::unique_ptr<Seat> seat = Seat::at(server, pipeline)) {
                return seat;
            }
        }
    }
    std::unique_ptr<Seat> seat = Seat::atNewWatch(
        pipeline, [login, secrets = std::move(secrets)] { return resolveLogin(login, *secrets); }, watch);
    m_entries.push_back({login, watch, seat->server()});
    return seat;
}

} // namespace joinwatch
