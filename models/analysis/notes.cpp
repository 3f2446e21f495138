#include "models/analysis/notes.h"

#include "models/analysis/search_figures.h"
#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

/// All the seconds that share a quality and a cause.
struct Flaw
{
    Quality quality = Quality::Gap;
    Cause cause;
    Time first;
    Seconds length{};
};

std::vector<Flaw> flawsWithin(const CoverageMap &coverage, TimeRange range)
{
    constexpr std::size_t mostCauses = 10;
    std::vector<Flaw> flaws;
    for (const Coverage &span : coverage.spans(range)) {
        if (span.quality == Quality::Measured) {
            continue;
        }
        const auto find = [&](const Cause &cause) {
            return std::ranges::find_if(
                flaws, [&](const Flaw &flaw) { return flaw.quality == span.quality && flaw.cause == cause; });
        };
        const Cause cause = flaws.size() < mostCauses || find(span.cause) != flaws.end() ? span.cause : Cause();
        auto flaw = find(cause);
        if (flaw == flaws.end()) {
            flaw = flaws.insert(flaws.end(), {span.quality, cause, span.range.from});
        }
        flaw->length += span.range.length();
    }
    return flaws;
}

QString clockWithZone(Time time, const QTimeZone &zone)
{
    return formatClock(time, zone) + u' ' + formatZone(time, zone);
}

QString noteOn(const Flaw &flaw, const QTimeZone &zone)
{
    QString sentence = Text::tr("Figures are estimated for %1, first at %2.");
    if (flaw.quality == Quality::Gap) {
        sentence = Text::tr("There is no data for %1, first at %2.");
    } else if (flaw.quality == Quality::Incomplete) {
        sentence = Text::tr("Counts are too low for %1, first at %2.");
    } else if (flaw.quality == Quality::Skipped) {
        sentence = Text::tr("The server's clock stepped over %1, first at %2.");
    } else if (flaw.quality == Quality::Provisional) {
        sentence = Text::tr("N is still being looked up for %1, first at %2.");
    }
    return joinSentences(
        {sentence.arg(formatDuration(flaw.length), clockWithZone(flaw.first, zone)), describe(flaw.cause)});
}

/// Joins that cannot be measured for one reason share a note.
QStringList notesOnSearch(const Observation &observation)
{
    const std::vector<Role> &roles = observation.pipeline.roles;
    const std::vector<JoinCoverage> &joins = observation.search->joins;
    QMap<QString, QStringList> namesByReason;
    for (std::size_t role = 0; role < std::min(roles.size(), joins.size()); ++role) {
        if (!joins[role].notMeasured.isEmpty() && observation.pipeline.search.value_or(SearchSettings()).probe) {
            namesByReason[describe(joins[role].notMeasured)].append(roles[role].label());
        }
    }
    QStringList notes;
    for (const auto &[reason, names] : namesByReason.asKeyValueRange()) {
        notes.append(Text::tr("The freshness of %1 cannot be measured. %2").arg(names.join(u", "), reason));
    }
    for (const Cause &finding : observation.search->findings) {
        notes.append(describe(finding));
    }
    return notes;
}

} // namespace

Completeness completenessOf(const Observation &observation, const Moment &moment, const Analysis &analysis,
                            const QTimeZone &zone)
{
    const Timeline &timeline = observation.timeline;
    const Backlog &backlog = analysis.backlog;
    QStringList notes;
    if (!moment.seen.isEmpty()) {
        for (const Flaw &flaw : flawsWithin(timeline.coverage(), moment.isOpen ? moment.seen : moment.counted)) {
            notes.append(noteOn(flaw, zone));
        }
        if (moment.seen.from == moment.historyStart && timeline.sawEarlierThan(moment.historyStart)) {
            notes.append(Text::tr("Only the last %1 are analysed; earlier changes are left out.")
                             .arg(formatDuration(Timeline::capacity)));
        }
    }
    if (!moment.problem.isEmpty() && notes.filter(moment.problem).isEmpty()) {
        notes.prepend(moment.problem);
    }
    if (observation.lookBack.running && moment.seen.from == moment.historyStart) {
        notes.append(Text::tr("History is still being read."));
    }
    if (notes.isEmpty()) {
        notes.append(backlog.doubt);
    }
    const bool complete = notes.front().isEmpty();

    for (const Coverage &before : timeline.coverage().spans({moment.askedFrom, moment.counted.from})) {
        if (before.quality == Quality::Gap && !before.cause.isEmpty()) {
            notes.append(Text::tr("The figures start later than asked. %1").arg(describe(before.cause)));
        }
    }
    notes.append(describe(observation.lookBack.note));
    notes.append(searchProblem(observation, moment));
    if (const std::optional<TimeRange> &stop = backlog.lastStop) {
        notes.append(Text::tr("Sync was stopped for %1 from %2.")
                         .arg(formatDuration(stop->length()), clockWithZone(stop->from, zone)));
    }
    if (backlog.inherited) {
        notes.append(Text::tr("The backlog began before %1: read further back to find its cause.")
                         .arg(clockWithZone(backlog.since, zone)));
    }
    if (backlog.contradicted) {
        notes.append(
            Text::tr("Search is measured to be further along than the limits allow, so the backlog follows the "
                     "measurement. The limits in force may be higher than the pipeline says."));
    }
    if (observation.search && searchProblem(observation, moment).isEmpty()) {
        notes += notesOnSearch(observation);
    }
    notes.append(observation.mysql.advice);
    notes.removeAll(QString());
    notes.removeDuplicates();
    return {complete, notes};
}

} // namespace joinwatch
