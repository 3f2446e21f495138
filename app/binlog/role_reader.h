#pragma once

#include "app/binlog/open_work.h"
#include "app/binlog/row_filter.h"
#include "app/binlog/row_sampler.h"

namespace joinwatch {

/// One changed row. An insert has no before image, and a delete no after image.
struct ChangedRow
{
    const RowImage *before = nullptr;
    const RowImage *after = nullptr;

    bool isUpdate() const { return before != nullptr && after != nullptr; }
    bool changes(int position) const { return (*before)[position] != (*after)[position]; }
};

/// Works out what a table's changed rows mean for one of its roles in the join.
class RoleReader
{
public:
    /// The plan and the schema must outlive the reader.
    RoleReader(const JoinPlan &plan, int role, const TableSchema &schema, const ColumnBinding &binding,
               const TextComparer &compareOnServer);

    /// Adds the row's steps. Returns whether it passes the filter, before or after the change.
    bool read(const ChangedRow &row, OpenWork &work);
    /// After read(): tells the freshness probe of the row, if it follows it or is to start to.
    void sample(const ChangedRow &row, bool mayStart, RowSampler &sampler, OpenWork &work);
    void endEvent(OpenWork &work);

    int role() const { return m_role; }

private:
    enum class KeyState { Known, Null, Absent };

    struct Child
    {
        int role;
        std::vector<ColumnDecoder> foreignKey;
        bool isBroken = false; ///< In the current event.
    };

    KeyState packKey(std::vector<ColumnDecoder> &columns, const RowImage &image);
    void addChange(Step::Kind kind, const RowImage &image, OpenWork &work);
    void addMove(int rows, Child &child, const RowImage *image, Passes passes, OpenWork &work);
    bool changesNoSyncedColumn(const ChangedRow &row) const;
    void addChanges(const ChangedRow &row, bool changesKey, bool changesPaths, OpenWork &work);
    std::optional<SampledRow> describe(const ChangedRow &row, bool withColumns, PreciseTime time);

    int m_role;
    bool m_countsAvoidableUpdates;
    RowFilter m_filter;
    std::vector<ColumnDecoder> m_key;
    std::vector<int> m_syncedColumns;
    std::vector<ColumnDecoder> m_probedColumns;
    std::vector<Child> m_children;
    QString m_keyMissing;
    QString m_filterMissing;

    Passes m_passesBefore = Passes::No;
    Passes m_passesAfter = Passes::No;
    std::string m_packedKey;
};

} // namespace joinwatch
