#include "app/search/compare/computed_fields.h"

#include <cmath>

namespace joinwatch::compare {

void ComputedFields::judge(const FieldMap &fields, std::span<const RowChange> changes, std::span<ArrivalState> states)
{
    constexpr size_t shortestRun = 3;
    constexpr size_t longestRun = 64;
    constexpr double chance = 0.02;
    for (size_t index = 0; index < changes.size(); ++index) {
        const RowChange &change = changes[index];
        for (const ColumnId column : states[index].holdingLaterValues) {
            Record &record = m_records[column];
            record.lastShown = std::max(record.lastShown, change.committed);
            std::erase_if(record.unshown, [&record](const auto &row) { return row.second <= record.lastShown; });
        }
        for (const ColumnId column : states[index].holdingOtherValues) {
            Record &record = m_records[column];
            if (change.committed > record.lastShown && record.unshown.size() < longestRun) {
                record.unshown[change.key] = change.committed;
            }
        }
    }
    for (size_t index = 0; index < changes.size(); ++index) {
        for (const ColumnId column : states[index].holdingOtherValues) {
            const FieldFit &fit = fields.fits.at(column);
            const Record &record = m_records[column];
            const size_t run = record.unshown.size();
            const double share = fit.differing / std::max<double>(fit.compared, 1);
            if (changes[index].committed > record.lastShown && run >= shortestRun && std::pow(share, run) < chance) {
                states[index].arrival = Arrival::Waiting;
            }
        }
    }
}

} // namespace joinwatch::compare
