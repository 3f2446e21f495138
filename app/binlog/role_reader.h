#pragma once

#include "app/binlog/open_work.h"
#include "app/binlog/row_describer.h"
#include "app/binlog/row_filter.h"

namespace joinwatch {

/// Works out what a table's changed rows mean for one of its roles in the join.
class RoleReader
{
public:
    /// The plan and the schema must outlive the reader.
    RoleReader(const JoinPlan &plan, int role, const TableSchema &schema, const ColumnBinding &binding,
               const TextComparer &compareOnServer);

    /// Adds the row's steps. Returns whether it passes the filter, before or after the change.
    bool read(const ChangedRow &row, OpenWork &work);
    /// After a read() that returned true: offers the row for the freshness probe.
    void sample(const ChangedRow &row, RowSampler &sampler);
    void tell(const ChangedRow &row, const RowListener &listener) { m_describer.tell(row, synced(row), listener); }

    int role() const { return m_role; }
    Placement placement() const { return m_placement; }

private:
    enum class KeyState { Known, Null, Absent };

    struct Child
    {
        int role;
        std::vector<ColumnDecoder> foreignKey;
        bool isDirect;
    };

    /// Without the images that fail the filter.
    ChangedRow synced(const ChangedRow &row) const;
    KeyState packKey(std::vector<ColumnDecoder> &columns, const RowImage &image);
    void addChange(Step::Kind kind, const RowImage &image, OpenWork &work);
    void addMove(int rows, Child &child, const RowImage *image, Passes passes, OpenWork &work);
    void addRow(const ChangedRow &row, bool staysIn, OpenWork &work);
    void packImage(const RowImage *image, Passes passes);
    bool changesNoSyncedColumn(const ChangedRow &row) const;
    void addChanges(const ChangedRow &row, bool changesKey, bool changesPaths, OpenWork &work);

    int m_role;
    Placement m_placement;
    bool m_countsAvoidableUpdates;
    RowFilter m_filter;
    std::vector<ColumnDecoder> m_key;
    std::vector<int> m_syncedColumns;
    RowDescriber m_describer;
    std::vector<Child> m_children;
    bool m_isTraced = false; ///< Some join may be traced through its rows.
    bool m_hasInnerJoins;
    Cause m_keyMissing;
    Cause m_filterMissing;

    Passes m_passesBefore = Passes::No;
    Passes m_passesAfter = Passes::No;
    std::string m_packedKey;
    RelinkingWriter m_relinking;
};

} // namespace joinwatch
