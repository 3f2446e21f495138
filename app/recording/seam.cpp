#include "app/recording/seam.h"

#include "models/core/text.h"

namespace joinwatch {
namespace {

/// A commit can reach the log a little after one with a later time.
constexpr Seconds commitDisorder{10};
constexpr TimeRange everySecond{Time(), Time::max()};

qint64 rowsIn(const ChangeSample &sample)
{
    qint64 rows = 0;
    for (const TableCounts &counts : sample.tables) {
        rows += counts.rows();
    }
    return rows;
}

Coverage cutShort(TimeRange range)
{
    return {range, Quality::Incomplete, Text::tr("Recording stopped while this time was being read.")};
}

} // namespace

void Seam::note(const Update &recorded)
{
    for (const Coverage &coverage : recorded.coverage) {
        if (coverage.quality != Quality::Gap) {
            m_covered.add({coverage.range});
        }
    }
    for (const ChangeSample &sample : recorded.changes) {
        if (m_covered.at(sample.time) == Quality::Gap) {
            m_counted.add({{sample.time, sample.time + Seconds(1)}});
        }
        if (followsGap(sample.time)) {
            m_rowsAfterGaps[sample.time] += rowsIn(sample);
        }
    }
}

Watch Seam::resume(Watch watch, const std::optional<Checkpoint> &checkpoint)
{
    const Time end = recordedEnd();
    if (end == Time() || watch.from > end) {
        return watch;
    }
    watch.from = end;
    if (checkpoint && !checkpoint->file.isEmpty()) {
        watch.resumeFrom = checkpoint;
        watch.from = checkpoint->time;
        m_resumedAt = checkpoint->time;
        m_checkedAt = checkpoint->time;
    }
    return watch;
}

std::optional<Time> Seam::firstHole(Time from) const
{
    for (const Coverage &span : m_covered.spans({from, std::min(recordedEnd(), openFrom())})) {
        if (span.quality == Quality::Gap) {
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
    const auto isRecorded = [this](const auto &sample) {
        return sample.time < openFrom()
               && (m_covered.at(sample.time) != Quality::Gap || m_counted.at(sample.time) != Quality::Gap);
    };
    for (const Coverage &coverage : std::exchange(update.coverage, {})) {
        std::ranges::copy(admit(coverage), std::back_inserter(update.coverage));
    }
    for (const ChangeSample &sample : update.changes) {
        if (!isRecorded(sample) || !followsGap(sample.time)) {
            continue;
        }
        qint64 &unmatched = m_rowsAfterGaps[sample.time];
        unmatched -= rowsIn(sample);
        if (unmatched < 0) {
            update.coverage.push_back(cutShort({sample.time, sample.time + Seconds(1)}));
        }
    }
    std::erase_if(update.changes, isRecorded);
    std::erase_if(update.keys, isRecorded);
    std::erase_if(update.transactions, isRecorded);

    const auto outrunsCheckpoint = [this](const ChangeSample &sample) {
        return m_checkedAt && sample.time >= *m_checkedAt && rowsIn(sample) != 0;
    };
    if (update.checkpoint) {
        m_checkedAt = update.checkpoint->time;
    } else if (std::ranges::any_of(update.changes, outrunsCheckpoint)) {
        update.checkpoint = Checkpoint();
        m_checkedAt.reset();
    }
    return update;
}

std::vector<Coverage> Seam::admit(const Coverage &coverage) const
{
    std::vector<Coverage> admitted;
    if (const TimeRange open = overlap(coverage.range, {openFrom(), Time::max()}); !open.isEmpty()) {
        admitted.push_back({open, coverage.quality, coverage.cause});
    }
    for (const Coverage &old : m_covered.spans(overlap(coverage.range, {Time(), openFrom()}))) {
        if (old.quality != Quality::Gap) {
            continue;
        }
        for (const Coverage &part : m_counted.spans(old.range)) {
            if (part.quality == Quality::Gap || coverage.quality == Quality::Gap) {
                admitted.push_back({part.range, coverage.quality, coverage.cause});
            } else {
                admitted.push_back(cutShort(part.range));
            }
        }
    }
    return admitted;
}

bool Seam::followsGap(Time time) const
{
    return m_covered.at(time - Seconds(1)) == Quality::Gap;
}

Time Seam::openFrom() const
{
    return m_resumedAt ? *m_resumedAt - commitDisorder : Time::max();
}

Time Seam::recordedEnd() const
{
    const auto endOf = [](const CoverageMap &map) {
        const TimeRange seen = map.seenWithin(everySecond);
        return seen.isEmpty() ? Time() : seen.to;
    };
    return std::max(endOf(m_covered), endOf(m_counted));
}

} // namespace joinwatch
