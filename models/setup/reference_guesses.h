#pragma once

#include "models/setup/schema_outline.h"

namespace joinwatch {

/// Columns that seem to hold the key of a table, though no foreign key says so.
struct GuessedReference
{
    enum class Basis {
        Name,         ///< seller_id, where one table is called so.
        Abbreviation, ///< cat_id
        Hint,         ///< parent_id, created_by, the name of a key, or a name that several tables have.
    };

    const TableOutline *from = nullptr;
    QStringList columns;
    const TableOutline *to = nullptr;
    QStringList key;
    Basis basis = Basis::Hint;
};

/// By names and types alone, in the order of the schema, which must outlive the result.
std::vector<GuessedReference> guessReferences(const SchemaOutline &schema);

/// Whether the name is the owner's and more, as seller_tags is for sellers.
bool isNamedAfter(const QString &table, const QString &owner);

} // namespace joinwatch
