#pragma once

#include "app/fanout/account.h"
#include "app/fanout/coverage_book.h"
#include "app/fanout/hot_keys.h"

#include <list>

namespace joinwatch {

struct OpenAccount
{
    Account account;
    SteadyClock::time_point opened;
    Checkpoint start;
    Update remarks;
    std::vector<RowChange> samples;
    bool isReported = false;
};

/// The accounts that wait for N, in log order. Each is reported early with what is known, and corrected as it closes.
class OpenAccounts
{
public:
    OpenAccounts(const Pipeline &pipeline, const FanoutCache &cache, CoverageBook &coverage);

    void add(OpenAccount open);
    /// Closes those that are settled, and gives up on those opened before the time. `whyUnanchored` is the cause to
    /// name where that leaves an answer not tied to its point in the log.
    void report(SteadyClock::time_point givesUpBefore, Inexact whyUnanchored, Update &update);
    /// Keeps only the largest transactions of all but the newest accounts.
    void keepLeadersBeyond(size_t transactions);

    bool isEmpty() const { return m_open.empty(); }
    bool hasAnyOpenedSince(SteadyClock::time_point time) const { return !isEmpty() && m_open.back().opened >= time; }
    size_t changeCount() const;
    size_t transactionCount() const;
    /// Where the log begins that has not been reported. Unset if all has.
    std::optional<Checkpoint> firstUnreported() const;

private:
    void reportRemarks(OpenAccount &open, Update &update) const;
    void close(OpenAccount &open, Inexact whyUnanchored, Update &update);

    const FanoutCache &m_cache;
    CoverageBook &m_coverage;
    HotKeys m_hotKeys;
    std::list<OpenAccount> m_open;
};

} // namespace joinwatch
