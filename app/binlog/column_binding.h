#pragma once

#include "app/binlog/column_decoder.h"

namespace joinwatch {

/// Finds today's columns in row events that may have been logged under an older definition of the table.
class ColumnBinding
{
public:
    /// Both must outlive the binding, and the schema its decoders too.
    ColumnBinding(const TableLayout &layout, const TableSchema &schema);

    /// -1 if the events lack the column, or if its place in them is in doubt.
    int positionOf(const QString &column) const;
    std::vector<int> positionsOf(const QStringList &columns) const;
    ColumnDecoder decoderOf(const QString &column) const;
    std::vector<ColumnDecoder> decodersOf(const QStringList &columns) const;

private:
    const TableLayout &m_layout;
    const TableSchema &m_schema;
    int m_agreeingColumns = 0;
};

} // namespace joinwatch
