#include "app/binlog/row_image.h"

namespace joinwatch {

RowImage::RowImage(std::span<const LoggedColumn> columns)
    : m_columns(columns.begin(), columns.end())
    , m_cells(columns.size() + 1)
{}

void RowImage::setPresent(Bytes bitmap)
{
    if (bitmap == m_bitmap) {
        return;
    }
    m_bitmap = bitmap;
    m_steps.clear();
    m_absent.clear();
    std::ranges::fill(m_cells, Cell());
    for (size_t position = 0; position < m_columns.size(); ++position) {
        const auto cell = static_cast<quint16>(position + 1);
        if (isBitSet(bitmap, position)) {
            m_steps.push_back({cell, m_columns[position].size, m_columns[position].lengthBytes});
        } else {
            m_absent.push_back(cell);
        }
    }
}

void RowImage::read(ByteReader &rows)
{
    ByteReader reader = rows; // A local copy stays in registers while the cells are written.
    const Bytes nulls = reader.bitmap(m_steps.size());
    Cell *const cells = m_cells.data();
    size_t index = 0;
    for (const Step step : m_steps) {
        if (isBitSet(nulls, index++)) [[unlikely]] {
            cells[step.cell] = {.state = Cell::State::Null};
            continue;
        }
        size_t size = step.size;
        if (step.lengthBytes != 0) {
            size = step.lengthBytes == 1   ? reader.number(1)
                   : step.lengthBytes == 2 ? reader.number(2)
                                           : reader.number(step.lengthBytes);
        }
        const Bytes value = reader.take(size);
        cells[step.cell] = {value.data(), static_cast<quint32>(value.size()), Cell::State::Present};
    }
    for (const quint16 cell : m_absent) {
        cells[cell] = {};
    }
    rows = reader;
}

void RowImage::fillAbsentFrom(const RowImage &before)
{
    for (const quint16 cell : m_absent) {
        m_cells[cell] = before.m_cells[cell];
    }
}

} // namespace joinwatch
