#pragma once

#include "app/search/compare/document_index.h"
#include "app/search/compare/joined_row.h"

#include <span>

namespace joinwatch::compare {

/// How a document says which primary row it stands for: in its id, or in fields.
struct Identity
{
    QStringList keyFields; ///< One for each key column. Empty: the id.
    QString prefix;
    QString separator = QStringLiteral("_");

    DocumentQuery queryFor(const QList<Key> &keys) const;
    /// Unset for a document of another form.
    std::optional<Key> keyOf(const Document &document, qsizetype keyColumns) const;

    bool operator==(const Identity &) const = default;
};

/// The ways in which these documents could name their rows, likeliest first. Only the rows can tell which is right.
std::vector<Identity> possibleIdentities(const TableLayout &primary, std::span<const Document> documents);

} // namespace joinwatch::compare
