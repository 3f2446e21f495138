#include "app/recording/incident.h"

#include "app/recording/draft.h"
#include "app/recording/dump.h"
#include "app/recording/incident_mask.h"
#include "app/recording/recording.h"
#include "app/recording/recording_writer.h"
#include "models/analysis/analysis.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

/// The status of a moment is judged on this much history.
constexpr std::chrono::hours judgedHistory{1};
/// A second is covered a moment after it ends. Well beyond that, the source has fallen silent.
constexpr Seconds longestCounting{5};

/// Takes out what was said of a time before or after the range.
void dropOutsideNews(Update &state, const Observation &observation, TimeRange range)
{
    const TimeRange extent = observation.timeline.extent();
    if (range.from > extent.from) {
        state.lookBack.reset();
    }
    if (range.to < extent.to || (range.to == extent.to && observation.mysql.state == ConnectionState::Failed)) {
        endWithoutProblems(state);
    }
}

/// What was seen of the range, and an outage at its end. Seconds that are merely still being counted are left out.
TimeRange rangeToSave(const Observation &observation, TimeRange range)
{
    const Timeline &timeline = observation.timeline;
    const TimeRange seen = timeline.coverage().seenWithin(overlap(range, timeline.extent()));
    if (seen.isEmpty()) {
        throw Error(Text::tr("Nothing was seen in this time range, so there is nothing to save."));
    }
    const bool isSourceDown =
        range.to >= timeline.extent().to
        && (observation.mysql.state == ConnectionState::Failed || !observation.mysql.problem.isEmpty());
    const bool endsInOutage = isSourceDown || range.to - seen.to > longestCounting;
    return {seen.from, endsInOutage ? std::min<Time>(range.to, seen.to + Timeline::capacity) : seen.to};
}

/// What the status within the range depends on: the hour before it, and before the queue that it starts with.
Time startOfLeadIn(const Observation &observation, Time start)
{
    const Analysis first = analyseAsPast(observation, {start, start + Seconds(1)});
    const Time from = std::min(start, first.backlog.began.value_or(start)) - judgedHistory;
    return std::max(from, observation.timeline.extent().from);
}

/// Why the history starts where it does. After a cancelled look-back, this is what keeps the status from being ok.
std::vector<Coverage> explainedGapsBefore(const Timeline &timeline)
{
    const Time start = timeline.extent().from;
    std::vector<Coverage> gaps = timeline.coverage().spans({start - judgedHistory, start});
    std::erase_if(gaps, [](const Coverage &span) { return span.quality != Quality::Gap || span.cause.isEmpty(); });
    return gaps;
}

Pipeline withoutLogins(Pipeline pipeline)
{
    pipeline.mysql = {.host = pipeline.mysql.host, .database = pipeline.mysql.database};
    if (auto &search = pipeline.search) {
        for (QString *setting :
             {&search->user, &search->passwordEnv, &search->apiKeyEnv, &search->tlsCa, &search->profile}) {
            setting->clear();
        }
    }
    return pipeline;
}

} // namespace

void saveIncident(const Observation &observation, TimeRange range, const QString &path, Masking masking)
{
    const TimeRange shown = rangeToSave(observation, range);
    const TimeRange saved{startOfLeadIn(observation, shown.from), shown.to};
    const WriteLock lock(path);
    writeThroughDraft(path, [&](const QString &draftPath) {
        RecordingWriter writer(draftPath, RecordingKind::Incident, withoutLogins(observation.pipeline));
        IncidentMask mask(observation);
        const auto store = [&](Update update) {
            dropOutsideNews(update, observation, saved);
            if (masking == Masking::Masked) {
                mask.apply(update);
            }
            writer.store(update);
        };
        if (saved.from == observation.timeline.extent().from) {
            store({.coverage = explainedGapsBefore(observation.timeline)});
        }
        dumpRange(observation, saved, store);
        if (saved.from < shown.from) {
            writer.setShownFrom(shown.from);
        }
    });
}

} // namespace joinwatch
