#include "app/recording/incident.h"

#include "app/recording/draft.h"
#include "app/recording/incident_mask.h"
#include "app/recording/recording.h"
#include "app/recording/recording_writer.h"
#include "app/recording/retell.h"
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
    if (range.to < extent.to || observation.mysql.link == Link::Failed) {
        endWithoutProblems(state);
    }
}

/// Why the history starts where it does. After a cancelled look-back, this is what keeps the status from being ok.
std::vector<Coverage> explainedGapsBefore(const Timeline &timeline)
{
    const Time start = timeline.extent().from;
    std::vector<Coverage> gaps = timeline.coverage().spans({start - std::chrono::hours(1), start});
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
    const TimeRange seen = observation.timeline.coverage().seenWithin(overlap(range, observation.timeline.extent()));
    if (seen.isEmpty()) {
        throw Error(Text::tr("Nothing was seen in this time range, so there is nothing to save."));
    }
    const WriteLock lock(path);
    writeThroughDraft(path, [&](const QString &draftPath) {
        RecordingWriter writer(draftPath, RecordingKind::Incident, withoutLogins(observation.pipeline));
        IncidentMask mask(observation);
        const auto store = [&](Update update) {
            dropOutsideNews(update, observation, seen);
            if (masking == Masking::Masked) {
                mask.apply(update);
            }
            writer.store(update);
        };
        if (seen.from == observation.timeline.extent().from) {
            store({.coverage = explainedGapsBefore(observation.timeline)});
        }
        retell(observation, seen, store);
    });
}

} // namespace joinwatch
