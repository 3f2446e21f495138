#include "app/binlog/row_sampler.h"

namespace joinwatch {
namespace {

constexpr qsizetype mostPicksInsideLarge = 4;
constexpr qint64 mostRefusalsOfHotKeys = 32;

struct Density
{
    Seconds window;
    int picks;
};

Density densityAt(Milliseconds age)
{
    if (age <= std::chrono::minutes(2)) {
        return {Seconds(1), 4};
    }
    return {age <= std::chrono::hours(2) ? Seconds(1) : Seconds(30), 1};
}

} // namespace

void RowSampler::begin(PreciseTime committed, PreciseTime now)
{
    if (committed >= m_windowEnd) {
        const Density density = densityAt(now - committed);
        const bool followsLastWindow = committed < m_windowEnd + density.window;
        m_stride = followsLastWindow ? std::max<qint64>(m_rowsInWindow / density.picks, 1) : 1;
        m_windowEnd = secondOf(committed) + density.window;
        m_quota = density.picks;
        m_picks = 0;
        m_rowsInWindow = 0;
        m_takesLarge = true;
        m_leastLarge = m_largeTransactionRows;
        planNextPick();
    }
    withdraw();
    m_rowsInTransaction = 0;
    m_nextInsideLarge = m_leastLarge;
}

void RowSampler::planNextPick()
{
    m_refusals = 0;
    m_nextPick = m_picks == m_quota ? std::numeric_limits<qint64>::max()
                                    : m_picks * m_stride + std::uniform_int_distribution<qint64>(1, m_stride)(m_random);
}

bool RowSampler::accepts(size_t keyHash)
{
    const bool isForLarge = isFirstOfLarge() || isInsideLarge() || isLastOfLarge();
    const bool isRecent = std::ranges::count(m_recentKeys, keyHash) > 0;
    if (!isForLarge && isRecent && m_refusals++ < std::min(m_stride / 2, mostRefusalsOfHotKeys)) {
        return false;
    }
    std::shift_right(m_recentKeys.begin(), m_recentKeys.end(), 1);
    m_recentKeys.front() = keyHash;
    return true;
}

void RowSampler::add(RowChange change)
{
    // Any statement can turn out to be the last one, until a later row comes.
    if (!m_picked.empty() && m_picked.back().reason == Reason::Last) {
        m_picked.pop_back();
    }
    Reason reason = Reason::Last;
    if (isDue()) {
        reason = Reason::Due;
        ++m_picks;
        planNextPick();
    } else if (isFirstOfLarge()) {
        reason = Reason::First;
    } else if (isInsideLarge()) {
        reason = Reason::Inside;
        // Its length is not known yet. Doubling leaves the latest picks spread over most of it.
        if (std::ranges::count(m_picked, Reason::Inside, &Pick::reason) == mostPicksInsideLarge) {
            m_picked.erase(std::ranges::find(m_picked, Reason::Inside, &Pick::reason));
        }
        m_nextInsideLarge = m_rowsInTransaction * 2;
    }
    m_picked.push_back({std::move(change), reason});
}

void RowSampler::withdraw()
{
    m_picked.clear();
}

void RowSampler::commit(std::vector<RowChange> &samples)
{
    const bool isLarge = m_rowsInTransaction >= m_leastLarge;
    for (Pick &pick : m_picked) {
        if (isLarge || pick.reason == Reason::Due) {
            samples.push_back(std::move(pick.change));
        }
    }
    if (isLarge) {
        // Another in the same window says little more, unless it is far larger.
        m_takesLarge = false;
        m_leastLarge = m_rowsInTransaction * 10;
    }
    withdraw();
    m_rowsInTransaction = 0;
}

} // namespace joinwatch
