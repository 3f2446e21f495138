#pragma once

#include "models/views/rows_model.h"

#include <array>

namespace joinwatch {

struct Scene;

enum class DetailKind { Tables, HotKeys, Transactions, Events, Incidents };

inline constexpr std::array detailKinds{DetailKind::Tables, DetailKind::HotKeys, DetailKind::Transactions,
                                        DetailKind::Events, DetailKind::Incidents};

/// What never changes about one of the tables below the charts.
struct DetailLayout
{
    QString title;
    std::vector<TableColumn> columns;
    int sortColumn = 0;
    QString textWhenEmpty;
    int lines = 1; ///< Of text in each row.
};

DetailLayout layoutOf(DetailKind kind);
std::vector<TableRow> rowsOf(const Scene &scene, DetailKind kind);

} // namespace joinwatch
