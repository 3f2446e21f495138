#pragma once

#include "app/plan/gentle_reader.h"
#include "app/plan/row_query.h"

namespace joinwatch {

/// Is given some rows, and the share of the table that has been searched with them.
using MatchHandler = std::function<void(std::span<const MatchedRow> rows, double share)>;

/// Finds the rows that the query matches, up to `limit`. A row that a join matches twice comes twice, side by side.
void findRows(GentleReader &reader, const Target &target, const RowQuery &query, std::optional<qint64> limit,
              const MatchHandler &onRows);

} // namespace joinwatch
