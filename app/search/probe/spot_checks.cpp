#include "app/search/probe/spot_checks.h"

namespace joinwatch {

void SpotChecks::run(const ProbeLooks &looks, int changesPerLook)
{
    QStringList again;
    for (const Batch &batch : m_batches) {
        std::ranges::transform(batch.stale, std::back_inserter(again), &StaleDocument::id);
    }
    // The first look is a large one, so that a short `check` has a sample to go by.
    SpotCheck found = looks.spotCheck(compared() == 0 ? 3 * changesPerLook : std::max(1, changesPerLook / 4), again);
    for (Batch &batch : m_batches) {
        // A document whose rows keep changing is always a moment behind, and is not stale for that.
        std::erase_if(batch.stale, [&found](const StaleDocument &earlier) {
            const auto now = std::ranges::find(found.stale, earlier.id, &StaleDocument::id);
            return now == found.stale.end() || now->rowsDigest != earlier.rowsDigest;
        });
    }
    std::erase_if(found.stale, [&again](const StaleDocument &document) { return again.contains(document.id); });
    if (found.compared > 0) {
        m_batches.push_back({found.compared, std::move(found.stale)});
    }
    while (compared() > 6 * changesPerLook && m_batches.size() > 1) {
        m_batches.pop_front();
    }
}

int SpotChecks::compared() const
{
    int count = 0;
    for (const Batch &batch : m_batches) {
        count += batch.compared;
    }
    return count;
}

int SpotChecks::differingIn(int role) const
{
    int count = 0;
    for (const Batch &batch : m_batches) {
        for (const StaleDocument &document : batch.stale) {
            count += static_cast<int>(std::ranges::count(document.roles, role));
        }
    }
    return count;
}

} // namespace joinwatch
