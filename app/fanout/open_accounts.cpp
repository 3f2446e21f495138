#include "app/fanout/open_accounts.h"

#include <numeric>
#include <ranges>

namespace joinwatch {
namespace {

/// How long an account waits for exact N before it is shown with today's.
constexpr Milliseconds provisionalAfter{600};

} // namespace

OpenAccounts::OpenAccounts(const Pipeline &pipeline, const FanoutCache &cache, CoverageBook &coverage)
    : m_cache(cache)
    , m_coverage(coverage)
    , m_hotKeys(pipeline, cache)
{}

void OpenAccounts::add(OpenAccount open)
{
    for (const Account::Second &second : open.account.seconds()) {
        m_coverage.open(second.time);
    }
    m_open.push_back(std::move(open));
}

void OpenAccounts::report(SteadyClock::time_point givesUpBefore, Inexact whyUnanchored, Update &update)
{
    for (auto open = m_open.begin(); open != m_open.end();) {
        const bool isFinal = open->opened < givesUpBefore || open->account.isResolved();
        if (!open->isReported && !isFinal && SteadyClock::now() < open->opened + provisionalAfter) {
            break; // Accounts are first reported in log order, so that a checkpoint divides them.
        }
        if (isFinal || !open->isReported) {
            open->account.price(update);
        }
        if (!std::exchange(open->isReported, true)) {
            reportRemarks(*open, update);
        }
        if (isFinal) {
            close(*open, whyUnanchored, update);
        }
        open = isFinal ? m_open.erase(open) : std::next(open);
    }
    m_hotKeys.report(update);
}

void OpenAccounts::reportRemarks(OpenAccount &open, Update &update) const
{
    for (const Coverage &doubt : open.remarks.coverage) {
        addCoverage(update, doubt);
    }
    std::ranges::move(open.remarks.events, std::back_inserter(update.events));
    std::ranges::move(open.samples, std::back_inserter(update.rowChanges));
}

void OpenAccounts::close(OpenAccount &open, Inexact whyUnanchored, Update &update)
{
    open.account.attribute(update, m_hotKeys);
    for (const Account::Second &second : open.account.seconds()) {
        m_coverage.close(second.time, update);
        if (second.inexact != Inexact::No) {
            const Inexact why = second.inexact == Inexact::Unanchored ? whyUnanchored : second.inexact;
            addCoverage(update,
                        {oneSecond(second.time), Quality::Estimated, explain(why, m_cache.lookUps().problem())});
        }
    }
}

void OpenAccounts::keepLeadersBeyond(size_t transactions)
{
    size_t kept = 0;
    for (OpenAccount &open : m_open | std::views::reverse) {
        kept += open.account.transactionCount();
        if (kept > transactions && open.account.transactionCount() > 0) {
            open.account.keepLeaders();
        }
    }
}

size_t OpenAccounts::changeCount() const
{
    return std::transform_reduce(m_open.begin(), m_open.end(), size_t(), std::plus(),
                                 [](const OpenAccount &open) { return open.account.changeCount(); });
}

size_t OpenAccounts::transactionCount() const
{
    return std::transform_reduce(m_open.begin(), m_open.end(), size_t(), std::plus(),
                                 [](const OpenAccount &open) { return open.account.transactionCount(); });
}

std::optional<Checkpoint> OpenAccounts::firstUnreported() const
{
    const auto unreported = std::ranges::find(m_open, false, &OpenAccount::isReported);
    return unreported == m_open.end() ? std::nullopt : std::optional(unreported->start);
}

} // namespace joinwatch
