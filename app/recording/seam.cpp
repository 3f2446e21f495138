#include "app/recording/seam.h"

namespace joinwatch {
namespace {

/// A commit can reach the log a little after one with a later time.
constexpr Seconds commitDisorder{10};
/// A gap that ends this close to the end of the recording may be a catch-up that had no time to finish.
constexpr std::chrono::minutes longestCatchUp{10};

bool countsRows(const ChangeSample &sample)
{
    return std::ranges::any_of(sample.tables, [](const TableCounts &counts) { return counts.rows() != 0; });
}

ChangeSample retractionOf(ChangeSample sample)
{
    for (TableCounts &counts : sample.tables) {
        counts = {-counts.inserts, -counts.updates, -counts.deletes, -counts.triggered, -counts.avoidable};
    }
    sample.binlogBytes = -sample.binlogBytes;
    return sample;
}

} // namespace

void Seam::note(const Update &recorded)
{
    for (const Coverage &coverage : recorded.coverage) {
        if (coverage.quality != Quality::Gap) {
            m_covered.add({coverage.range});
        }
    }
    // Coverage only grows, so a second that is at a gap in the end was so for all of its samples.
    for (const ChangeSample &sample : recorded.changes) {
        if (isAtGap(sample.time)) {
            m_edges[sample.time].push_back(sample);
        }
    }
    noteCensuses(recorded);
}

void Seam::noteCensuses(const Update &update)
{
    for (const Census &census : update.censuses) {
        if (census.finished) {
            m_rolesWithCensus.insert(census.role);
        }
    }
}

bool Seam::isGap(Time time) const
{
    return m_covered.at(time) == Quality::Gap;
}

Watch Seam::resume(Watch watch, const std::optional<Checkpoint> &checkpoint)
{
    const bool hasCheckpoint = checkpoint && !checkpoint->file.isEmpty();
    m_isCheckpointInherited = hasCheckpoint;
    if (recorded().isEmpty() && (!hasCheckpoint || m_edges.empty())) {
        return watch;
    }
    const Time end = hasCheckpoint ? checkpoint->time : recorded().to;
    if (watch.from > end) {
        return watch;
    }
    watch.from = end;
    if (hasCheckpoint) {
        watch.resumeFrom = checkpoint;
        m_resumedAt = end;
    }
    return watch;
}

std::optional<Time> Seam::firstHole(Time wanted) const
{
    if (!m_resumedAt && recorded().isEmpty()) {
        return std::nullopt;
    }
    const Time end = m_resumedAt.value_or(recorded().to);
    const Time start = recorded().isEmpty() ? end : recorded().from;
    for (const Coverage &span : m_covered.spans({std::min(wanted, start), end})) {
        if (span.quality == Quality::Gap && span.range.to > std::min<Time>(wanted, end - longestCatchUp)) {
            return span.range.from;
        }
    }
    return std::nullopt;
}

void Seam::prepareToLookBack()
{
    if (const std::optional<Time> resumedAt = std::exchange(m_resumedAt, {})) {
        m_covered.add({{*resumedAt, *resumedAt + Seconds(1)}});
    }
}

Update Seam::admit(Update update)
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

void Seam::admitChanges(Update &update)
{
    // Loads of keys are lower bounds, so leaving some out is safe where adding them twice is not.
    std::erase_if(update.keys, [this](const KeyLoad &load) {
        return !isOpen(load.time) && (!isGap(load.time) || m_edges.contains(load.time));
    });
    std::erase_if(update.transactions,
                  [this](const Transaction &each) { return !isOpen(each.time) && !isAtGap(each.time); });

    for (ChangeSample &sample : std::exchange(update.changes, {})) {
        if (!isOpen(sample.time) && !isAtGap(sample.time)) {
            continue;
        }
        if (const auto edge = m_edges.find(sample.time); edge != m_edges.end() && !isOpen(sample.time)) {
            std::ranges::transform(std::exchange(edge->second, {}), std::back_inserter(update.changes), retractionOf);
        }
        update.changes.push_back(std::move(sample));
    }
}

void Seam::admitCoverage(Update &update) const
{
    for (const Coverage &coverage : std::exchange(update.coverage, {})) {
        for (const Coverage &old : m_covered.spans(coverage.range)) {
            // Of a recorded span, only the seconds whose changes are admitted can be judged anew.
            TimeRange part = old.range;
            if (old.quality != Quality::Gap && !isOpen(part.from)) {
                if (isAtGap(part.from)) {
                    update.coverage.push_back({{part.from, part.from + Seconds(1)}, coverage.quality, coverage.cause});
                }
                part.from = m_resumedAt ? *m_resumedAt - commitDisorder : part.to;
            }
            if (!part.isEmpty()) {
                update.coverage.push_back({part, coverage.quality, coverage.cause});
            }
        }
    }
}

void Seam::admitCensuses(Update &update)
{
    noteCensuses(update);
    std::erase_if(update.censuses,
                  [this](const Census &census) { return !census.finished && m_rolesWithCensus.contains(census.role); });
}

bool Seam::isOpen(Time time) const
{
    return m_resumedAt && time >= *m_resumedAt - commitDisorder;
}

bool Seam::isAtGap(Time time) const
{
    return isGap(time) || isGap(time - Seconds(1));
}

TimeRange Seam::recorded() const
{
    return m_covered.seenWithin({Time(), Time::max()});
}

} // namespace joinwatch
