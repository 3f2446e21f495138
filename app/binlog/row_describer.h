#pragma once

#include "app/binlog/column_binding.h"
#include "app/binlog/row_image.h"
#include "app/binlog/row_sampler.h"
#include "app/mysql/join_plan.h"

namespace joinwatch {

/// A changed row, for a reader that wants to know of every one.
struct TouchedRow
{
    int role = 0;
    RowChange::Kind kind = RowChange::Kind::Update;
    QList<QStringList> keys; ///< Before and after the change, if they differ. None for a key that the log leaves out.
    QStringList changedColumns;
    RowChange::Kind logged = kind; ///< An update that takes a row into or out of the filter is still an update here.
};

using RowListener = std::function<void(const TouchedRow &)>;

/// Spells out the rows of one table, for the freshness probe and for verify. A binary key is in hexadecimal.
class RowDescriber
{
public:
    /// The schema must outlive the describer.
    RowDescriber(const JoinPlan &plan, int role, const TableSchema &schema, const ColumnBinding &binding);

    /// Gives the row to the sampler, unless search cannot show it. An image that fails the filter is null.
    void offer(ChangedRow row, RowSampler &sampler);
    /// `row` is `logged` without the images that fail the filter.
    void tell(const ChangedRow &logged, const ChangedRow &row, const RowListener &listener);

private:
    struct SyncedColumn
    {
        ColumnDecoder decoder;
        RowChange::Column::Kind kind;
        bool isKey;
    };

    std::optional<QStringList> printedKey(const RowImage &image);
    std::optional<size_t> hashOfKey(const RowImage &image) const;
    std::vector<RowChange::Column> changedColumns(const ChangedRow &row);
    std::vector<RowChange::Column> someColumns(const ChangedRow &row);

    int m_role;
    QString m_database;
    QString m_table;
    std::vector<ColumnDecoder> m_key;
    std::vector<SyncedColumn> m_columns;
    std::vector<std::pair<int, QString>> m_names; ///< Of all columns, with their positions.
};

} // namespace joinwatch
