#pragma once

#include "app/search/freshness/field_value.h"
#include "app/search/search_error.h"

#include <QHash>

namespace joinwatch {

/// What a search can do with a field.
enum class FieldType {
    Number,
    Boolean,
    Date,
    Keyword,    ///< Searched by its whole value.
    Words,      ///< Searched by the words in it.
    StoredOnly, ///< Returned, but not searchable.
    Structured, ///< An object, a vector or the like: not comparable with a column.
};

struct IndexField
{
    FieldType type = FieldType::StoredOnly;
    QString searchName; ///< The name to search it by: its own, that of a keyword subfield, or that of an index on it.
};

using IndexFields = QHash<QString, IndexField>;

/// One search for the documents of a changed row.
struct Probe
{
    int role = 0;
    QStringList keyFields; ///< Empty: the key is the document id.
    QStringList key;
    QString field;
    ValueKind kind = ValueKind::Text;
    QStringList freshValues; ///< The change's own value, then later ones.
    QStringList staleValues; ///< Those that the row had before it, latest first.
};

/// What that search found.
struct Sighting
{
    qint64 documents = 0;
    qint64 suspects = 0;            ///< Those that may be stale. It falls as the sync works through them.
    std::vector<QJsonValue> values; ///< The field, in some of the documents. Those that may be stale come first.
    bool restAreFresh = true;       ///< Every document that is not among `values` holds a fresh value.
};

/// The part of the freshness probe that speaks a back end's API. Each call answers once, or throws Error.
class DocumentFinder
{
public:
    virtual ~DocumentFinder() = default;

    virtual void readFields(const std::function<void(const IndexFields &)> &onFields, const OnFailure &onFailure) = 0;
    virtual void find(const Probe &probe, const std::function<void(const Sighting &)> &onSighting,
                      const OnFailure &onFailure) = 0;
};

} // namespace joinwatch
