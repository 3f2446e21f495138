#include "app/verify/pace.h"

#include "app/search/backoff.h"
#include "models/core/text.h"

namespace joinwatch::verify {
namespace {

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

Pace::Pace(Server &server, bool isFullSpeed, std::function<void(bool)> onBusy)
    : m_server(server)
    , m_isFullSpeed(isFullSpeed)
    , m_onBusy(std::move(onBusy))
    , m_pacer(Pacer::Urgency::Background, std::bind_front(&Pace::isServerBusy, this),
              std::bind_front(&Pace::sleep, this))
{}

bool Pace::isServerBusy()
{
    const bool wasBusy = m_isBusy;
    persist([this] { m_isBusy = m_server.foreground().read(joinwatch::isServerBusy); });
    if (m_isBusy || wasBusy) {
        m_onBusy(m_isBusy);
    }
    return m_isBusy;
}

void Pace::rest()
{
    if (m_isFullSpeed) {
        sleep({});
        return;
    }
    m_pacer.rest(SteadyClock::now() - m_restedAt);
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

void Pace::persistSized(ChunkSize &size, const Piece &piece) const
{
    const auto traffic = [this] {
        return m_server.foreground().read(trafficOf);
    };
    persist([&] {
        while (!tryPiece(size, 1, traffic, piece).isDone) {
        }
    });
}

} // namespace joinwatch::verify
