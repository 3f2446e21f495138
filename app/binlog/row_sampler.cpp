#include "app/binlog/row_sampler.h"

namespace joinwatch {
namespace {

constexpr size_t mostPicksInsideLarge = 4;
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
    if (isLastOfLarge()) {
        m_last = std::move(change);
    } else if (isDue()) {
        m_picked.push_back(std::move(change));
        ++m_picks;
        planNextPick();
    } else if (isFirstOfLarge()) {
        m_first = std::move(change);
    } else {
        // Its length is not known yet. Doubling leaves the latest picks spread over most of it.
        if (m_inside.size() == mostPicksInsideLarge) {
            m_inside.erase(m_inside.begin());
        }
        m_inside.push_back(std::move(change));
        m_nextInsideLarge = m_rowsInTransaction * 2;
    }
}

void RowSampler::withdraw()
{
    m_picked.clear();
    m_first.reset();
    m_inside.clear();
    m_last.reset();
}

void RowSampler::commit(std::vector<RowChange> &samples)
{
    const bool isLarge = m_rowsInTransaction >= m_leastLarge;
    if (isLarge && m_first) {
        samples.push_back(std::move(*m_first));
    }
    std::ranges::move(m_picked, std::back_inserter(samples));
    if (isLarge) {
        std::ranges::move(m_inside, std::back_inserter(samples));
        if (m_last) {
            samples.push_back(std::move(*m_last));
        }
        // Another in the same window says little more, unless it is far larger.
        m_takesLarge = false;
        m_leastLarge = m_rowsInTransaction * 10;
    }
    withdraw();
    m_rowsInTransaction = 0;
}

} // namespace joinwatch
