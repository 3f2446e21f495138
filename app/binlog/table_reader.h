#pragma once

#include "app/binlog/decompression.h"
#include "app/binlog/role_reader.h"

namespace joinwatch {

bool isRowsEvent(EventType type);
/// Null if the role has no such table today.
const TableSchema *findShard(const PlannedRole &role, const QString &database, const QString &table);

/// Reads the row events of one table as one table map lays them out.
class TableReader
{
public:
    /// Whether the table is watched, or can cascade into one that is.
    static bool isNeededFor(const JoinPlan &plan, const QString &database, const QString &table);

    TableReader(std::shared_ptr<const JoinPlan> plan, const MappedTable &table, const TextComparer &compareOnServer);

    const std::vector<RoleReader> &roles() const { return m_roles; }
    /// Returns the number of rows in the event. There is a sampler for each role, or none.
    qint64 read(const LogEvent &event, Decompressor &decompressor, std::span<RowSampler> samplers,
                const RowListener &listener, OpenWork &work);

private:
    struct NamedColumn
    {
        int position;
        std::string entry; ///< For ChangedColumns.
    };

    TableReader(std::shared_ptr<const JoinPlan> plan, const MappedTable &table, const TableLayout &layout,
                const TextComparer &compareOnServer);

    void nameColumns(const TableSchema &schema, const ColumnBinding &binding);
    void noteChangedColumns(const ChangedRow &row, OpenWork &work) const;
    int cascadingRole() const { return m_roles.empty() ? 0 : m_roles.front().role(); }
    void addCascade(const ChangedRow &row, OpenWork &work);
    void endCascades(qint64 rows, OpenWork &work) const;
    void skipPartialJsonHeader(ByteReader &rows) const;
    bool cascades(const ChangedRow &row) const;

    std::shared_ptr<const JoinPlan> m_plan;
    int m_table = -1; ///< Into Pipeline::tables(); -1 for a table that only cascades.
    size_t m_columnCount;
    size_t m_jsonColumnCount;
    RowImage m_before;
    RowImage m_after;
    std::vector<RoleReader> m_roles;
    std::vector<NamedColumn> m_namedColumns;

    std::vector<int> m_cascadingColumns;
    std::vector<ColumnDecoder> m_cascadingKey;
    const CascadeSource *m_cascade = nullptr;
};

} // namespace joinwatch
