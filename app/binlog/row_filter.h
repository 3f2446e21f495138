#pragma once

#include "app/binlog/column_binding.h"
#include "app/binlog/row_image.h"
#include "app/binlog/row_keys.h"
#include "app/mysql/join_plan.h"

#include <absl/container/flat_hash_map.h>

#include <functional>

namespace joinwatch {

/// Asks the server whether a text equals a filter's constant under the column's collation.
using TextComparer = std::function<bool(const Value &, const PlannedCondition &)>;

/// Applies a filter to row images, with the result that it has as a WHERE clause.
class RowFilter
{
public:
    /// The conditions must outlive the filter.
    RowFilter(std::span<const PlannedCondition> conditions, const ColumnBinding &binding, TextComparer compareOnServer);

    Passes passes(const RowImage &row) { return m_terms.empty() ? Passes::Yes : testTerms(row); }
    bool readsChangedColumn(const RowImage &before, const RowImage &after) const;

private:
    struct Term
    {
        const PlannedCondition *planned;
        ColumnDecoder column;
        long double number; ///< The constant, for comparisons that are not of text.
        QString folded;
        absl::flat_hash_map<std::string, bool> knownTexts;
        std::vector<Term> alternatives;
    };

    static Term termOf(const PlannedCondition &planned, const ColumnBinding &binding);
    Passes testTerms(const RowImage &row);
    bool anyHolds(Term &term, const Value &value);
    bool holds(Term &term, const Value &value);
    bool equalsText(Term &term, const Value &value);

    std::vector<Term> m_terms;
    TextComparer m_compareOnServer;
};

} // namespace joinwatch
