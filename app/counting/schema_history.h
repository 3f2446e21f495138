#pragma once

#include "app/binlog/batch.h"

#include <map>

namespace joinwatch {

/// Old rows are decoded with today's schema. This finds those for which later DDL shows that to have been wrong,
/// whichever of the two is read first.
class SchemaHistory
{
public:
    struct Point
    {
        LogPosition position;
        Time time;
    };

    void noteRows(const PlacedRows &rows);
    void noteChange(const ColumnChange &change, Point point);
    void forgetRows() { m_firstRows.clear(); }

    /// The last DDL before which rows of the role may have been misread. At the start of the log if there is none.
    Point misreadUntil(int role) const;

private:
    using RoleAndPlacement = std::pair<int, Placement>;

    std::map<RoleAndPlacement, LogPosition> m_firstRows;
    std::map<RoleAndPlacement, Point> m_lastChange;
};

} // namespace joinwatch
