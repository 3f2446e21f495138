#include "app/counting/schema_history.h"

namespace joinwatch {

void SchemaHistory::noteRows(const PlacedRows &rows)
{
    LogPosition &first = m_firstRows.try_emplace({rows.role, rows.placement}, rows.position).first->second;
    first = std::min(first, rows.position);
}

void SchemaHistory::noteChange(const ColumnChange &change, Point point)
{
    for (const Placement placement : change.spoils) {
        Point &last = m_lastChange[{change.role, placement}];
        last = point.position > last.position ? point : last;
    }
}

SchemaHistory::Point SchemaHistory::misreadUntil(int role) const
{
    Point until;
    for (const auto &[placed, change] : m_lastChange) {
        const auto rows = m_firstRows.find(placed);
        if (placed.first == role && rows != m_firstRows.end() && rows->second < change.position
            && until.position < change.position) {
            until = change;
        }
    }
    return until;
}

} // namespace joinwatch
