#include "app/verify/pace.h"

#include "app/search/backoff.h"
#include "models/core/text.h"

#include <QScopeGuard>

namespace joinwatch::verify {
namespace {

constexpr int restPerWork = 2;
constexpr Seconds longestRest{10};
constexpr Seconds restWhenBusy{2};
/// With the pauses between them, about a quarter of a minute.
constexpr int mostAttempts = 5;

bool mayPass(const Error &error)
{
    if (const auto *mysql = dynamic_cast<const MysqlError *>(&error)) {
        return mysql->isConnectionLost() || mysql->isTimeLimit() || mysql->isTooManyConnections();
    }
    const SearchError search = asSearchError(error);
    return !dynamic_cast<const CutShort *>(&error) && search.fault == SearchError::Fault::Other
           && (search.kind == SearchError::Kind::Passing || search.kind == SearchError::Kind::UnknownHost
               || search.kind == SearchError::Kind::Throttled);
}

} // namespace

void Pace::rest()
{
    if (m_isFullSpeed) {
        sleep({});
        return;
    }
    const auto work = std::chrono::floor<Milliseconds>(SteadyClock::now() - m_restedAt);
    sleep(std::min<Milliseconds>(work * restPerWork, longestRest));
    while (SteadyClock::now() >= m_loadCheckDue) {
        bool isBusy = false;
        persist([&] { isBusy = m_server.foreground().read(isServerBusy); });
        m_loadCheckDue = SteadyClock::now() + Seconds(1);
        sleep(isBusy ? restWhenBusy : Seconds());
    }
    m_restedAt = SteadyClock::now();
}

void Pace::wait(Milliseconds duration)
{
    sleep(duration);
    m_restedAt += duration;
}

void Pace::sleep(Milliseconds duration) const
{
    if (m_server.isStopping() || (duration > Milliseconds() && !m_server.sleep(duration))) {
        throw CutShort(Text::tr("It was cancelled."));
    }
}

void Pace::persist(const std::function<void()> &work, const std::function<qint64()> &headway) const
{
    Backoff backoff;
    qint64 reached = 0;
    for (int attempt = 1;; ++attempt) {
        try {
            work();
            return;
        } catch (const Error &error) {
            sleep({});
            if (headway && std::exchange(reached, headway()) < headway()) {
                attempt = 1;
                backoff.reset();
            }
            if (!mayPass(error) || attempt == mostAttempts) {
                throw CutShort(error.message());
            }
            sleep(backoff.after(asSearchError(error)));
        }
    }
}

void Pace::persistSized(ChunkSize &size, const std::function<size_t(size_t)> &work) const
{
    persist([&] {
        const std::chrono::microseconds roundTrip =
            m_server.foreground().read([](const Connection &connection) { return connection.roundTrip(); });
        const auto started = SteadyClock::now();
        size_t used = size.value();
        // Also after a failure, so that a piece that ran too long is tried again smaller.
        const auto adapt = qScopeGuard([&] { size.adaptTo(used, SteadyClock::now() - started, roundTrip); });
        used = work(used);
    });
}

} // namespace joinwatch::verify
