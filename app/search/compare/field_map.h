#pragma once

#include "app/search/compare/document_index.h"
#include "app/search/compare/joined_row.h"

#include <map>
#include <set>

namespace joinwatch::compare {

/// The field that holds a column.
struct FieldFit
{
    enum class Trust {
        Named,    ///< Only its name suggests it.
        Doubtful, ///< Some documents differ: they are stale, or else the sync computes the field for some rows.
        Exact,    ///< Every document that is not provably stale holds the column's value.
    };

    QString field;
    Trust trust = Trust::Exact;
    bool isRewritten = false;        ///< Its values are usually only alike, as in another time zone.
    std::optional<QString> whenNull; ///< What the sync writes for NULL, if not a usual default.
    int compared = 0;                ///< In the sample that it was learnt from.
    int differing = 0;
    int alike = 0;

    /// Whether the sync is seen to alter some values, so that being alike is all that can be asked of the field.
    bool isLoose() const { return alike * 100 > compared; }

    Likeness likenessOf(const Scalar &held, const Scalar &value) const
    {
        return value.isNull() && whenNull && held.text() == *whenNull ? Likeness::Same : held.likenessTo(value);
    }
    Likeness likenessIn(const Document &document, const Scalar &value) const
    {
        return likenessOf(document.valueOf(field), value);
    }
};

/// Rows that the sync seems to filter out, though the pipeline does not: none of them was seen with a document.
struct LeftOut
{
    ColumnId column;
    bool isAnyValue = false; ///< All but NULL, as of the time of a deletion.
    Scalar value;

    bool covers(const JoinedRow &rows) const
    {
        const Scalar &held = rows[column.role].valueAt(column.position);
        return rows[column.role].isPresent()
               && (isAnyValue ? !held.isNull() : held.isNull() == value.isNull() && held.text() == value.text());
    }
};

/// What has been learnt of how rows become documents.
struct FieldMap
{
    std::map<ColumnId, FieldFit> fits;
    std::set<int> outerJoins; ///< Roles without whose row a document was seen to exist.
    std::vector<LeftOut> leftOut;
    std::set<QString> seenFields;
};

} // namespace joinwatch::compare
