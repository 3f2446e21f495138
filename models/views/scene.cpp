#include "models/views/scene.h"

#include "models/core/format.h"
#include "models/views/urgency.h"

namespace joinwatch {
namespace {

constexpr Seconds usualLag{5};

Analysis analyseScene(const Observation &observation, TimeRange range, std::optional<PreciseTime> now,
                      const QTimeZone &zone, Masking masking)
{
    if (now) {
        // A live range goes on to the present, so that a burst counts before its second has ended.
        if (observation.mysql.state != ConnectionState::Ended && *now - range.to <= usualLag) {
            range.to = std::max(range.to, secondOf(*now) + Seconds(1));
        }
        return analyse(observation, range, *now, zone, masking);
    }
    return analyseAsPast(observation, range, zone, masking);
}

} // namespace

Scene::Scene(const Observation &seen, TimeRange shown, std::optional<PreciseTime> present, const QTimeZone &shownZone,
             Masking shownMasking)
    : observation(&seen)
    , range(shown)
    , now(shown.to >= seen.timeline.extent().to ? present : std::nullopt)
    , zone(shownZone)
    , masking(shownMasking)
    , messageMask(masking == Masking::Masked ? std::optional(MessageMask(seen)) : std::nullopt)
    , analysis(analyseScene(seen, shown, now, shownZone, shownMasking))
    , stalePeriods(stalePeriodsOf(analysis))
{
    const auto quoteMessages = [this](Analysis &some) {
        for (QString *message :
             {&some.verdict.detail, &some.freshness.primary.notMeasured, &some.freshness.secondary.notMeasured}) {
            *message = quote(*message);
        }
    };
    quoteMessages(analysis);
    if (const std::optional<StalePeriod> worst = worstOf(stalePeriods);
        worst && !isPresent() && worst->status > analysis.status) {
        pastIncident = worst;
        quoteMessages(m_ofIncident.emplace(analyseIncident(seen, *worst, zone, masking)));
    }
}

TimeRange liveExtent(const Observation &observation, PreciseTime now)
{
    constexpr Seconds shortest{60};
    const Timeline &timeline = observation.timeline;
    const TimeRange seen = timeline.extent();
    const bool isCurrent = !seen.isEmpty() && now - seen.to <= usualLag;
    Time end = isCurrent ? seen.to : secondOf(now);
    for (Time open = seen.to; isCurrent && open <= secondOf(now); open += Seconds(1)) {
        const TableCounts counts = timeline.counts(Series::allTables, {open, open + Seconds(1)});
        if (isBurst(counts, observation.pipeline.limits)) {
            end = open + Seconds(1);
        }
    }
    return {seen.isEmpty() ? end - shortest : std::min(seen.from, end - shortest), end};
}

QString asLowerBound(const QString &figure, bool atLeast)
{
    return atLeast ? QStringLiteral("≥ ") + figure : figure;
}

QString delayText(const Freshness &freshness)
{
    return asLowerBound(formatDuration(*freshness.delay), freshness.atLeast);
}

Tone toneOf(Status status)
{
    switch (status) {
    case Status::Ok:
        return Tone::Good;
    case Status::Warning:
        return Tone::Warning;
    case Status::Critical:
        return Tone::Critical;
    case Status::Unknown:
        break;
    }
    return Tone::Unknown;
}

} // namespace joinwatch
