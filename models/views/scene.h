#pragma once

#include "models/analysis/analysis.h"
#include "models/core/masking.h"
#include "models/incidents/incidents.h"
#include "models/timeline/message_mask.h"
#include "models/views/tone.h"

namespace joinwatch {

/// All that one drawing of the dashboard is made from. The observation must outlive it.
struct Scene
{
    /// With the server's present time, a range that reaches the newest data is judged as of now. Any other is judged
    /// as it was at its end.
    Scene(const Observation &seen, TimeRange shown, std::optional<PreciseTime> present, const QTimeZone &shownZone,
          Masking shownMasking);

    /// Whether it shows the present, or the end of a recording.
    bool isLatest() const { return now.has_value(); }
    /// Whether it shows the present of a source that is still watched.
    bool isPresent() const { return isLatest() && observation->mysql.state != ConnectionState::Ended; }
    /// Where nothing enforces the limits, what search does matters more than how near they are.
    bool leadsWithSearch() const { return observation->pipeline.search && !observation->pipeline.limits.enforced; }
    /// Without the empty time that a chart shows before the history starts.
    TimeRange rangeOfFigures() const { return overlap(range, {analysis.range.from, range.to}); }
    /// A source's message, masked if the scene is.
    QString quote(const QString &message) const { return messageMask ? (*messageMask)(message) : message; }

    const Observation *observation;
    TimeRange range;
    std::optional<PreciseTime> now;
    QTimeZone zone;
    Masking masking;
    std::optional<MessageMask> messageMask;
    Analysis analysis;
    std::vector<StalePeriod> stalePeriods;
    /// The worst of them, where a range in the past ends better than that.
    std::optional<StalePeriod> pastIncident;

    /// What the verdict and the tiles show: that incident at its telling moment, or else the end of the range.
    const Analysis &judged() const { return m_ofIncident ? *m_ofIncident : analysis; }

private:
    std::optional<Analysis> m_ofIncident;
};

/// The time that a live window can show: what was seen, and the growing gap after it when data stops coming.
/// A second that is still being counted would look like a dip, so it is left out unless it is over a limit already.
TimeRange liveExtent(const Observation &observation, PreciseTime now);

Tone toneOf(Status status);

/// Marks a figure that could be higher.
QString asLowerBound(const QString &figure, bool atLeast);
/// "1.9 s", "≥ 17 s". The delay must be set.
QString delayText(const Freshness &freshness);

/// Stands for a figure that is unknown or does not apply.
inline QString noFigure()
{
    return QStringLiteral("–");
}

} // namespace joinwatch
