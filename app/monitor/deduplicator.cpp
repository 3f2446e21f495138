#include "app/monitor/deduplicator.h"

#include "app/recording/block_layout.h"

namespace joinwatch {
namespace {

/// A commit can reach the log a little after one with a later time.
constexpr Seconds commitDisorder{10};
/// A hole this close to the end of the recording is always tried: its run may have had no time to note a backfill.
constexpr std::chrono::minutes recentHole{10};

bool countsRows(const ChangeSample &sample)
{
    return std::ranges::any_of(sample.tables, [](const TableCounts &counts) { return counts.rows() != 0; });
}

/// Only N is corrected. Rows and bytes come from reading the log.
bool isCorrection(const ChangeSample &sample)
{
    return !countsRows(sample) && sample.binlogBytes == 0;
}

TableCounts totalOf(const std::vector<ChangeSample> &samples)
{
    TableCounts total;
    for (const ChangeSample &sample : samples) {
        for (const TableCounts &counts : sample.tables) {
            total += counts;
        }
    }
    return total;
}

ChangeSample retractionOf(ChangeSample sample)
{
    for (TableCounts &counts : sample.tables) {
        std::apply([](auto &...count) { ((count = -count), ...); }, layout::fieldsOf(counts));
    }
    sample.binlogBytes = -sample.binlogBytes;
    return sample;
}

} // namespace

Deduplicator::Deduplicator(const Update &state)
    : m_backfill(state.backfill.value_or(TimeRange()))
{
    if (state.checkpoint && !state.checkpoint->file.isEmpty()) {
        m_checkpoint = state.checkpoint;
        m_isCheckpointInherited = true;
    }
    noteCensuses(state);
}

void Deduplicator::note(const Update &recorded)
{
    for (const Coverage &coverage : recorded.coverage) {
        if (coverage.quality != Quality::Gap) {
            m_covered.add({coverage.range, std::min(coverage.quality, Quality::Measured)});
        }
    }
    // Quality only rises, so a second that is to be replaced in the end was so for all of its samples.
    for (const ChangeSample &sample : recorded.changes) {
        if (isReplaced(sample.time) || (m_checkpoint && sample.time >= m_checkpoint->time - commitDisorder)) {
            m_replaceable[sample.time].recorded.push_back(sample);
        }
    }
}

void Deduplicator::noteCensuses(const Update &update)
{
    for (const Census &census : update.censuses) {
        if (census.finished) {
            m_rolesWithCensus.insert(census.role);
        }
    }
}

bool Deduplicator::isGap(Time time) const
{
    return m_covered.at(time) == Quality::Gap;
}

Watch Deduplicator::resume(Watch watch)
{
    if (recorded().isEmpty() && (!m_checkpoint || m_replaceable.empty())) {
        return watch;
    }
    const Time end = m_checkpoint ? m_checkpoint->time : recorded().to;
    if (watch.from > end) {
        return watch;
    }
    watch.from = end;
    if (m_checkpoint) {
        watch.resumeFrom = m_checkpoint;
        m_isCatchingUp = true;
        m_sharedFrom = end;
        // The run that guessed at N in these seconds ended before it could call them provisional.
        for (auto second = m_replaceable.lower_bound(end); second != m_replaceable.end(); ++second) {
            const TableCounts total = totalOf(second->second.recorded);
            if (total.guessed != 0 || total.atMostMore != 0) {
                m_covered.add({{end, end + Seconds(1)}, Quality::Provisional});
            }
        }
    }
    return watch;
}

Watch Deduplicator::resumeByTime(Watch watch, Time wanted) const
{
    if (recorded().isEmpty() || watch.from > recorded().to) {
        return watch;
    }
    watch.from = firstHole(wanted).value_or(recorded().to);
    watch.resumeFrom = Checkpoint{.time = *watch.from - commitDisorder};
    return watch;
}

std::optional<Time> Deduplicator::firstHole(Time wanted) const
{
    if (!m_isCatchingUp && recorded().isEmpty()) {
        return std::nullopt;
    }
    const Time end = m_isCatchingUp ? m_checkpoint->time : recorded().to;
    const Time start = recorded().isEmpty() ? end : recorded().from;
    if (!m_backfill.isEmpty()) {
        wanted = std::min(wanted, m_backfill.from);
    }
    for (const Coverage &span : m_covered.spans({std::min(wanted, start), end + Seconds(1)})) {
        const bool isHole =
            span.quality == Quality::Provisional || (span.quality == Quality::Gap && span.range.from < end);
        if (isHole && span.range.to > std::min<Time>(wanted, end - recentHole)) {
            return span.range.from;
        }
    }
    return std::nullopt;
}

void Deduplicator::prepareToLookBack()
{
    m_isCatchingUp = false;
}

Update Deduplicator::admit(Update update)
{
    // A look-back shares the second of the first checkpoint. Counters report later ones, and have no checkpoints.
    const auto outrunsCheckpoint = [this](const ChangeSample &sample) {
        // A live stream reports its checkpoint before any change, so a watch that has not will report none.
        return m_isCheckpointInherited || (m_checkedAt && sample.time > *m_checkedAt && countsRows(sample));
    };
    admitChanges(update);
    admitCoverage(update);
    admitCensuses(update);
    if (update.checkpoint) {
        m_checkedAt = update.checkpoint->time;
    } else if (std::ranges::any_of(update.changes, outrunsCheckpoint)) {
        update.checkpoint = Checkpoint();
        m_checkedAt.reset();
    }
    m_isCheckpointInherited = m_isCheckpointInherited && !update.checkpoint;
    return update;
}

void Deduplicator::admitChanges(Update &update)
{
    // The live stream is known by its checkpoints.
    const bool isPastCheckpoint = m_isCatchingUp || (m_sharedFrom != Time::max() && update.checkpoint);
    const auto isAdded = [&](const auto &sample) {
        return isPastCheckpoint && sample.time >= m_checkpoint->time - commitDisorder;
    };
    const auto stands = [&](const auto &sample) {
        return !isAdded(sample) && !isReplaced(sample.time);
    };
    // Loads of keys are lower bounds, so leaving some out is safe where adding them twice is not.
    std::erase_if(update.keys, [&](const KeyLoad &load) {
        return !isAdded(load) && (!isGap(load.time) || m_replaceable.contains(load.time));
    });
    std::erase_if(update.transactions, stands);
    std::erase_if(update.events,
                  [&stands](const Event &event) { return event.kind == EventKind::SchemaChange && stands(event); });

    for (ChangeSample &sample : std::exchange(update.changes, {})) {
        if (isAdded(sample)) {
            m_sharedFrom = std::min(m_sharedFrom, sample.time);
            update.changes.push_back(std::move(sample));
        } else if (isReplaced(sample.time)) {
            replaceWith(sample, update.changes);
        }
    }
}

/// A new reading is held back until it has as many rows as were recorded. So one that is cut short takes nothing away.
void Deduplicator::replaceWith(const ChangeSample &sample, std::vector<ChangeSample> &admitted)
{
    const auto found = m_replaceable.find(sample.time);
    if (found == m_replaceable.end() || found->second.recorded.empty()
        || (isCorrection(sample) && found->second.heldBack.empty())) {
        admitted.push_back(sample);
        return;
    }
    Replacement &second = found->second;
    second.heldBack.push_back(sample);
    if (totalOf(second.heldBack).rows() >= totalOf(second.recorded).rows()) {
        std::ranges::transform(second.recorded, std::back_inserter(admitted), retractionOf);
        std::ranges::move(second.heldBack, std::back_inserter(admitted));
        second = {};
    }
}

/// Only the seconds whose changes are admitted can be judged anew.
void Deduplicator::admitCoverage(Update &update) const
{
    const Time reopenedFrom = m_isCatchingUp ? m_checkpoint->time - commitDisorder : m_sharedFrom;
    for (const Coverage &coverage : std::exchange(update.coverage, {})) {
        const auto admitPart = [&](TimeRange part) {
            if (!part.isEmpty()) {
                update.coverage.push_back({part, coverage.quality, coverage.cause});
            }
        };
        for (const Coverage &old : m_covered.spans(coverage.range)) {
            if (old.quality != Quality::Measured) {
                admitPart(old.range);
                continue;
            }
            if (isReplaced(old.range.from)) {
                admitPart({old.range.from, old.range.from + Seconds(1)});
            }
            admitPart(overlap(old.range, {reopenedFrom, Time::max()}));
        }
    }
}

void Deduplicator::admitCensuses(Update &update)
{
    noteCensuses(update);
    std::erase_if(update.censuses,
                  [this](const Census &census) { return !census.finished && m_rolesWithCensus.contains(census.role); });
}

/// Whether a new reading of this second takes the place of the recorded one. In a second that the checkpoint divides, a
/// late correction does not say which part it is for. So both parts are the new watch's once it reads further back.
bool Deduplicator::isReplaced(Time time) const
{
    return m_covered.at(time) != Quality::Measured || isGap(time - Seconds(1)) || time >= m_sharedFrom;
}

TimeRange Deduplicator::recorded() const
{
    return m_covered.seenWithin({Time(), Time::max()});
}

} // namespace joinwatch
