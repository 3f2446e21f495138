#pragma once

#include "app/binlog/table_map.h"

#include <algorithm>
#include <span>
#include <string>

namespace joinwatch {

/// One column of one row, as a view into its event.
struct Cell
{
    enum class State : quint32 { Absent, Null, Present }; ///< MINIMAL and NOBLOB images leave columns absent.

    const char *data = nullptr;
    quint32 size = 0;
    State state = State::Absent;

    Bytes bytes() const { return {data, size}; }
    bool operator==(const Cell &other) const { return state == other.state && bytes() == other.bytes(); }
};

/// Splits the before or the after images of a table's rows into cells, decoding and allocating nothing.
class RowImage
{
public:
    explicit RowImage(std::span<const LoggedColumn> columns);

    /// Which columns the images of the current event hold.
    void setPresent(Bytes bitmap);
    void read(ByteReader &rows);
    /// An update's after image leaves out only columns that did not change.
    void fillAbsentFrom(const RowImage &before);

    /// A column that the layout lacks has the position -1, and is always absent.
    const Cell &operator[](int position) const { return m_cells[position + 1]; }

private:
    struct Step
    {
        quint16 cell;
        quint16 size;
        quint8 lengthBytes;
    };

    std::vector<LoggedColumn> m_columns;
    std::string m_bitmap;
    std::vector<Step> m_steps;
    std::vector<quint16> m_absent;
    std::vector<Cell> m_cells;
};

/// One changed row. An insert has no before image, and a delete no after image.
struct ChangedRow
{
    const RowImage *before = nullptr;
    const RowImage *after = nullptr;

    bool isUpdate() const { return before != nullptr && after != nullptr; }
    bool changes(int position) const { return (*before)[position] != (*after)[position]; }
    bool changesAnyOf(const auto &decoders) const
    {
        return std::ranges::any_of(decoders, [this](const auto &column) { return changes(column.position()); });
    }
};

} // namespace joinwatch
