#include "app/recording/incident.h"

#include "app/recording/draft.h"
#include "app/recording/incident_mask.h"
#include "app/recording/recording.h"
#include "app/recording/recording_writer.h"
#include "app/recording/retell.h"
#include "models/analysis/moment.h"
#include "models/analysis/search_figures.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

/// Takes out what was said of a time before or after the range.
void dropOutsideNews(Update &state, const Observation &observation, TimeRange range)
{
    const TimeRange extent = observation.timeline.extent();
    if (range.from > extent.from) {
        state.lookBack.reset();
    }
    if (range.to < extent.to || (range.to == extent.to && observation.mysql.link == Link::Failed)) {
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
    const Moment end = momentOf(observation, range, longAfter(range));
    return {seen.from, end.isFresh ? seen.to : end.counted.to};
}

/// Why the history starts where it does. After a cancelled look-back, this is what keeps the status from being ok.
std::vector<Coverage> explainedGapsBefore(const Timeline &timeline)
{
    const Time start = timeline.extent().from;
    std::vector<Coverage> gaps = timeline.coverage().spans({start - neededHistory, start});
    std::erase_if(gaps, [](const Coverage &span) { return span.quality != Quality::Gap || span.cause.isEmpty(); });
    return gaps;
}

Pipeline withoutLogins(Pipeline pipeline)
{
    pipeline.mysql = {.host = pipeline.mysql.host, .database = pipeline.mysql.database};
    if (auto &search = pipeline.search) {
        for (QString *setting : {&search->user, &search->passwordEnv, &search->tlsCa, &search->profile}) {
            setting->clear();
        }
    }
    return pipeline;
}

} // namespace

void saveIncident(const Observation &observation, TimeRange range, const QString &path, Masking masking)
{
    const TimeRange saved = rangeToSave(observation, range);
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
        if (const std::optional<Event> outage = searchOutageBefore(observation.timeline, saved.from)) {
            store({.events = {{saved.from, outage->kind, outage->cause}}});
        }
        retell(observation, saved, store);
    });
}

} // namespace joinwatch
