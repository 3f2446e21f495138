#include "app/watch/link_speed.h"

#include "app/binlog/binlog_stream.h"

namespace joinwatch {
namespace {

/// Nearer than this, a slow stream means a slow server, which should not be given more to do.
constexpr Milliseconds leastSlowRoundTrip{2};
/// About what zlib gets through on one core of the server.
constexpr double slowBytesPerSecond = 40'000'000;
/// TCP takes several round trips to reach its speed.
constexpr Milliseconds linkWarmUp{250};
constexpr Milliseconds linkTrial{250};

} // namespace

bool isLinkSlow(Server &server, const QString &file)
{
    if (server.background().read([](Connection &connection) { return connection.roundTrip(); }) < leastSlowRoundTrip) {
        return false;
    }
    BinlogStream stream(server.open(), file, firstEventOffset, BinlogStream::AtEnd::HangUp);
    const auto counted = std::chrono::steady_clock::now() + linkWarmUp;
    double bytes = 0;
    while (const LogEvent *event = stream.next()) {
        const FractionalSeconds elapsed = std::chrono::steady_clock::now() - counted;
        bytes += elapsed.count() > 0 ? event->size : 0;
        if (elapsed >= linkTrial) {
            return bytes / elapsed.count() < slowBytesPerSecond;
        }
    }
    return false;
}

} // namespace joinwatch
