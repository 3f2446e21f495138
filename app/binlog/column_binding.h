#pragma once

#include "app/binlog/batch.h"
#include "app/binlog/column_decoder.h"

namespace joinwatch {

/// Finds today's columns in row events that may have been logged under an older definition of the table.
class ColumnBinding
{
public:
    /// Both must outlive the binding, and the schema its decoders too.
    ColumnBinding(const TableLayout &layout, const TableSchema &schema);

    /// -1 if the events lack the column, or if its type in them is another.
    int positionOf(const QString &column) const;
    std::vector<int> positionsOf(const QStringList &columns) const;
    ColumnDecoder decoderOf(const QString &column) const;
    std::vector<ColumnDecoder> decodersOf(const QStringList &columns) const;
    /// What the positions of these columns rest on.
    Placement placementOf(const QStringList &columns) const;

private:
    void placeByName();
    void placeInOrder();
    void placeByShape();

    const TableLayout &m_layout;
    const TableSchema &m_schema;
    std::vector<int> m_positions;    ///< By today's position.
    std::vector<bool> m_isOnlyPlace; ///< Likewise.
};

} // namespace joinwatch
