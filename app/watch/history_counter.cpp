#include "app/watch/history_counter.h"

#include "app/mysql/blind_spot.h"
#include "app/watch/stretch.h"

#include <QScopeGuard>

namespace joinwatch {
namespace {

constexpr Seconds mostTimeBetweenTraces{20};
constexpr qint64 mostBytesBetweenTraces = 500'000'000;

} // namespace

HistoryCounter::HistoryCounter(Subscribers &subscribers, Options options, std::function<bool()> onTurn)
    : m_subscribers(subscribers)
    , m_server(subscribers.server())
    , m_options(options)
    , m_onTurn(std::move(onTurn))
{}

void HistoryCounter::begin(const CountedSpan &stretch, const Landmark &start, const Landmark &end)
{
    if (!m_counter) {
        auto dropIfUnfinished = qScopeGuard([this] { m_counter.reset(); });
        m_counter.emplace(m_subscribers, m_server.background(),
                          CountedSpan{.from = end.second,
                                      .start = end.position,
                                      .file = stretch.file,
                                      .until = end.position,
                                      .untilSecond = end.second,
                                      .isTraceOnly = true,
                                      .waitsForAnswers = m_options.waitsForAnswers});
        m_counter->forEach([this](WatchedPipeline &pipeline, FanoutCounter &counter) {
            const std::optional<BlindSpot> blindSpot =
                m_server.background().read(findBlindSpot, pipeline.pipeline(), m_server.settings());
            counter.setBlindSpot(blindSpot && blindSpot->coversHistory ? blindSpot->cause : Cause());
        });
        dropIfUnfinished.dismiss();
        m_lastTraced = SteadyClock::now();
        m_bytesAtLastTrace = 0;
    }
    m_counter->beginEarlier(stretch);
    m_earliest = start.position;
    m_endOfOpenStretch = stretch.until;
}

bool HistoryCounter::read(std::unique_ptr<EventSource> source, LogCounter::Following following)
{
    following.onTurn = m_onTurn;
    m_counter->startReading();
    if (m_counter->drain(std::move(source), LogEnd::Earlier, following) && reached().position >= m_endOfOpenStretch) {
        m_endOfOpenStretch.reset();
        m_counter->endEarlier(true);
    }
    return !m_endOfOpenStretch;
}

bool HistoryCounter::canTrace(const LogMap &map) const
{
    const LogPosition from = m_counter->read();
    return map.isUnbrokenFrom(from) && map.bytesBetween(from, LogPosition::never()) <= m_options.mostTracedBytes;
}

void HistoryCounter::traceIfDue()
{
    if (!m_counter
        || (SteadyClock::now() < m_lastTraced + mostTimeBetweenTraces
            && m_counter->bytesRead() < m_bytesAtLastTrace + mostBytesBetweenTraces)) {
        return;
    }
    const LogMap map(m_server, m_server.background());
    const LogPosition from = m_counter->read();
    const LogPosition present = m_server.background().read(readBinlogStatus).position;
    if (from < present && canTrace(map)) {
        m_counter->startReading();
        m_counter->drain(std::make_unique<Stretch>(m_server, Compression::Off, map.nameOf(from.file), from, present,
                                                   [](qint64, Time) { return true; }),
                         LogEnd::Later, {.onTurn = m_onTurn});
    }
    m_lastTraced = SteadyClock::now();
    m_bytesAtLastTrace = m_counter->bytesRead();
}

void HistoryCounter::finish()
{
    if (m_counter && !m_endOfOpenStretch && m_onTurn()) {
        m_server.openAhead();
        m_counter->lookUpDueKeys(m_onTurn);
        const LogMap map(m_server, m_server.background());
        if (canTrace(map)) {
            const Server::OpenStream openStream(m_server);
            const LogPosition from = m_counter->read();
            m_counter->startReading();
            m_counter->follow(std::make_unique<BinlogStream>(m_server.open(), map.nameOf(from.file), from.offset),
                              {.onTurn = m_onTurn, .seeksUnloggedWrites = m_server.settings().logsCommitTimes});
        }
        m_counter->settleWithTodaysFanout(m_onTurn);
    }
    abandon();
}

void HistoryCounter::abandon()
{
    if (!m_counter) {
        return;
    }
    if (std::exchange(m_endOfOpenStretch, {})) {
        m_counter->endEarlier(false);
    }
    m_counter->close();
    m_counter.reset();
}

} // namespace joinwatch
