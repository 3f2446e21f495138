#pragma once

#include "app/search/compare/document_index.h"
#include "app/search/compare/joined_row.h"

#include <span>

namespace joinwatch::compare {

/// What a document is looked for by: its id alone, or the values of its key fields.
using Name = QStringList;

/// How a document says which primary row it stands for: in its id, or in fields.
struct Identity
{
    /// How a sync writes the bytes of a binary column.
    enum class Spelling { Hex, UpperHex, Uuid, SwappedUuid, Base64, Text };

    QStringList keyFields; ///< One for each key column. Empty: the id.
    QString prefix;
    QString separator = QStringLiteral("_");
    Spelling spelling = Spelling::Hex;

    /// As the pipeline states it, or else the usual one.
    static Identity expectedOf(const TableLayout &primary);

    Name nameOf(const TableLayout &primary, const Key &key) const;
    /// Unset for a document of some other kind: one without the prefix, or without the key fields.
    std::optional<Name> nameOf(const Document &document) const;
    /// Every key that has this name. An id can be split in several ways if the separator is empty, or part of a value.
    QList<Key> keysOf(const TableLayout &primary, const Name &name) const;

    bool operator==(const Identity &) const = default;
};

/// The ways in which these documents could name their rows, likeliest first. Only the rows can tell which is right.
std::vector<Identity> possibleIdentities(const TableLayout &primary, std::span<const Document> documents);

} // namespace joinwatch::compare
