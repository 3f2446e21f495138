#pragma once

#include "models/import/query.h"

namespace joinwatch::importing {

/// Which table has one row for each document, and how a document names its row.
struct DocumentId
{
    int table = 0;
    QStringList key; ///< Empty: the table's primary key.
    std::optional<QString> prefix;
    std::optional<QString> separator;
    QStringList notes;
};

/// Goes by the stated id, a column called `_id`, the grouping, a column called `id` and the joins, in that order.
DocumentId documentIdOf(const Query &query, const SyncConfig &config);

} // namespace joinwatch::importing
