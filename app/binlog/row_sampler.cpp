#include "app/binlog/row_sampler.h"

namespace joinwatch {
namespace {

constexpr size_t maxFollowedRows = 16384;
constexpr int maxReportsPerRow = 500;
constexpr qint64 largeTransactionRows = 100;

} // namespace

std::optional<SampledRow> FollowedRows::follow(const SampledRow &sample)
{
    const RowChange &change = sample.change;
    const auto [row, isNew] = m_rows.try_emplace(withRole(change.role, sample.key), Following{change.committed, 0});
    row->second = {std::min(row->second.since, change.committed), maxReportsPerRow};
    if (isNew) {
        m_farewells.push_back({{.role = change.role, .key = change.key, .isFollowUp = true}, sample.key});
    }
    if (m_rows.size() <= maxFollowedRows) {
        return std::nullopt;
    }
    SampledRow farewell = std::move(m_farewells.front());
    m_farewells.pop_front();
    m_rows.erase(withRole(farewell.change.role, farewell.key));
    farewell.change.committed = change.committed;
    return farewell;
}

FollowedRows::Interest FollowedRows::noteChange(int role, Bytes key, PreciseTime time)
{
    const auto row = m_rows.find(withRole(role, key));
    if (row == m_rows.end() || time < row->second.since || row->second.reportsLeft == 0) {
        return Interest::None;
    }
    return --row->second.reportsLeft == 0 ? Interest::LastReport : Interest::Report;
}

void RowSampler::begin(PreciseTime committed, PreciseTime now)
{
    withdrawAll();
    m_time = committed;
    m_interval = std::max<Milliseconds>(Seconds(1), (now - committed) / 60);
}

bool RowSampler::wants(int role, qint64 rowsSoFar) const
{
    const Milliseconds interval = rowsSoFar >= largeTransactionRows ? m_interval / 60 : m_interval;
    return m_time - m_lastTaken[role == 0 ? 0 : 1] >= interval;
}

void RowSampler::offer(SampledRow sample)
{
    m_offers[sample.change.role == 0 ? 0 : 1] = std::move(sample);
}

void RowSampler::withdraw(int role, Bytes key)
{
    std::optional<SampledRow> &offer = m_offers[role == 0 ? 0 : 1];
    if (offer && offer->change.role == role && offer->key == key) {
        offer.reset();
    }
}

void RowSampler::commit(Remarks &remarks)
{
    for (size_t side = 0; side < m_offers.size(); ++side) {
        if (!m_offers[side]) {
            continue;
        }
        const std::scoped_lock lock(m_followed.mutex());
        if (std::optional<SampledRow> farewell = m_followed.follow(*m_offers[side])) {
            remarks.samples.push_back(std::move(*farewell));
        }
        remarks.samples.push_back(*std::exchange(m_offers[side], std::nullopt));
        m_lastTaken[side] = m_time;
    }
}

} // namespace joinwatch
