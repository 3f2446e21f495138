#pragma once

#include "app/search/compare/joined_row.h"
#include "app/search/compare/selects.h"

#include <string>

namespace joinwatch::compare {

/// The texts of one row of a result, kept in one piece of memory.
class PackedRow
{
public:
    explicit PackedRow(Selects::Texts texts);
    /// From the bytes() of another.
    explicit PackedRow(std::string_view bytes)
        : m_bytes(bytes)
    {}

    /// With no data() for NULL.
    std::string_view operator[](int position) const;
    /// Empty if it holds a NULL.
    Key keyAt(const std::vector<int> &positions) const;
    std::string_view bytes() const { return m_bytes; }

private:
    /// Where each text begins, then where the last ends, then the texts. A byte follows each one that is not NULL.
    std::string m_bytes;
};

} // namespace joinwatch::compare
