#include "app/counting/pending_batches.h"

#include <numeric>
#include <ranges>

namespace joinwatch {
namespace {

constexpr Milliseconds provisionalAfter{600};
constexpr Seconds overdueAfter{2};
constexpr Milliseconds leastTimeBetweenCorrections{500};

} // namespace

PendingBatches::PendingBatches(const FanoutCache &cache, LogEnd end)
    : m_cache(cache)
    , m_end(end)
    , m_hotKeys(cache)
{}

PendingBatches::Entry PendingBatches::open(SteadyClock::time_point now) const
{
    return {.batch = PendingBatch(m_cache, m_schemas, m_end), .opened = now};
}

void PendingBatches::add(Entry entry)
{
    for (const PendingBatch::Second &second : entry.batch.seconds()) {
        m_coverage.open(second.time);
    }
    m_entries.push_back(std::move(entry));
}

void PendingBatches::endStretch()
{
    for (Entry &entry : m_entries) {
        if (entry.batch.changes().isInOpenStretch()) {
            entry.batch.changes().endStretch();
        }
    }
}

void PendingBatches::report(const Patience &patience, Update &update)
{
    // A stretch's batches can be settled only once it has ended, unless everything is given up.
    const bool givesUpAll = patience.givesUpBefore == SteadyClock::time_point::max();
    for (auto entry = m_entries.begin(); entry != m_entries.end();) {
        ChangeList &changes = entry->batch.changes();
        const bool isSized = !entry->batch.awaitsCascadeSizes();
        const bool isGivenUp = entry->opened < patience.givesUpBefore && !changes.isInOpenStretch()
                               && (!patience.waitsForAnswers || (isSized && changes.isAnswered()));
        if ((isSized && changes.isResolved()) || isGivenUp || givesUpAll) {
            close(*entry, patience, update);
            entry = m_entries.erase(entry);
        } else if (entry->reported || patience.now >= entry->opened + provisionalAfter) {
            reportProvisionally(*entry++, patience, update);
        } else {
            break; // Batches are first reported in the order read, so that a checkpoint divides them.
        }
    }
    m_hotKeys.report(update);
    if (m_end == LogEnd::Later && isEmpty()) {
        m_budget = {}; // Changes to come have look-ups of their own, and so other drift.
    }
}

void PendingBatches::reportProvisionally(Entry &entry, const Patience &patience, Update &update)
{
    const bool showsDoubt =
        entry.showsDoubt || !patience.lookUpProblem.isEmpty() || patience.now >= entry.opened + overdueAfter;
    const bool hasNews = entry.reported && entry.reportedVersion != m_cache.version()
                         && patience.now >= *entry.reported + leastTimeBetweenCorrections;
    if (entry.reported && showsDoubt == entry.showsDoubt && !hasNews) {
        return;
    }
    DriftBudget budget;
    entry.batch.report(update, showsDoubt ? &budget : nullptr);
    if (!entry.reported) {
        reportRemarks(entry, update);
    }
    for (const PendingBatch::Second &second : entry.batch.seconds()) {
        if (showsDoubt && !entry.showsDoubt && second.inexact >= Inexact::Unindexed) {
            addCoverage(update, {oneSecond(second.time), Quality::Provisional,
                                 causeOf(second.inexact, patience.lookUpProblem)});
        }
    }
    entry.reported = patience.now;
    entry.reportedVersion = m_cache.version();
    entry.showsDoubt = showsDoubt;
}

void PendingBatches::reportRemarks(Entry &entry, Update &update)
{
    m_coverage.cover(entry.covers, update);
    for (const Coverage &doubt : entry.remarks.coverage) {
        addCoverage(update, doubt);
    }
    std::ranges::move(entry.remarks.events, std::back_inserter(update.events));
    std::ranges::move(entry.remarks.rowChanges, std::back_inserter(update.rowChanges));
    entry.remarks = {};
}

void PendingBatches::close(Entry &entry, const Patience &patience, Update &update)
{
    entry.batch.report(update, &m_budget);
    entry.batch.attribute(update, m_hotKeys);
    for (const PendingBatch::Second &second : entry.batch.seconds()) {
        if (second.inexact != Inexact::No) {
            const Inexact why = second.inexact == Inexact::Untraced ? patience.whyUntraced : second.inexact;
            addCoverage(update, {oneSecond(second.time), Quality::Estimated, causeOf(why, patience.lookUpProblem)});
        }
        m_coverage.close(second.time, update);
    }
    if (!entry.reported) {
        reportRemarks(entry, update);
    }
}

void PendingBatches::keepLeadersBeyond(size_t transactions)
{
    size_t kept = 0;
    for (Entry &entry : m_entries | std::views::reverse) {
        kept += entry.batch.transactionCount();
        if (kept > transactions && entry.batch.transactionCount() > 0) {
            entry.batch.keepLeaders();
        }
    }
}

size_t PendingBatches::runCount() const
{
    return std::transform_reduce(m_entries.begin(), m_entries.end(), size_t(), std::plus(),
                                 [](const Entry &entry) { return entry.batch.runCount(); });
}

size_t PendingBatches::transactionCount() const
{
    return std::transform_reduce(m_entries.begin(), m_entries.end(), size_t(), std::plus(),
                                 [](const Entry &entry) { return entry.batch.transactionCount(); });
}

std::optional<Checkpoint> PendingBatches::firstUnreported() const
{
    const auto unreported = std::ranges::find_if(m_entries, [](const Entry &entry) { return !entry.reported; });
    return unreported == m_entries.end() ? std::nullopt : std::optional(unreported->start);
}

} // namespace joinwatch
