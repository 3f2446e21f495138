#pragma once

#include "app/search/compare/document_index.h"

namespace joinwatch {

/// What a reply to _search says beside its hits.
struct SearchOutcome
{
    QString scrollId;
    bool hasTimedOut = false;
    qint64 shards = 0;
    qint64 unansweredShards = 0;
    qint64 hits = 0;
    qint64 totalHits = 0; ///< Of all the pages of a scroll.
};

// Both throw Error for what is no search result. A number keeps its digits, whatever its size.

SearchOutcome outcomeOfSearch(QByteArray &reply);
/// With `fields`, the others are passed over.
std::vector<compare::Document> hitsOfSearch(QByteArray &reply, const std::optional<QStringList> &fields);

} // namespace joinwatch
