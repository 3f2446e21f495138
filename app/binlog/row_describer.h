#pragma once

#include "app/binlog/column_binding.h"
#include "app/binlog/row_image.h"
#include "app/binlog/row_sampler.h"
#include "app/mysql/join_plan.h"

namespace joinwatch {

/// Spells out the sampled rows of one table for the freshness probe.
class RowDescriber
{
public:
    /// The schema must outlive the describer.
    RowDescriber(const JoinPlan &plan, int role, const TableSchema &schema, const ColumnBinding &binding);

    /// Gives the row to the sampler, unless search cannot show it. An image that fails the filter is null.
    void offer(ChangedRow row, RowSampler &sampler);

private:
    struct SyncedColumn
    {
        ColumnDecoder decoder;
        RowChange::Column::Kind kind;
        bool isKey;
    };

    std::optional<size_t> hashOfKey(const RowImage &image) const;
    std::vector<RowChange::Column> changedColumns(const ChangedRow &row);
    std::vector<RowChange::Column> someColumns(const ChangedRow &row);

    int m_role;
    QString m_database;
    QString m_table;
    std::vector<ColumnDecoder> m_key;
    std::vector<SyncedColumn> m_columns;
};

} // namespace joinwatch
