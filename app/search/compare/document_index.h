#pragma once

#include "app/search/compare/scalar.h"

#include <functional>

class QJsonObject;

namespace joinwatch::compare {

struct Document
{
    struct Field
    {
        QString path; ///< "seller.name"
        Scalar value;
    };

    /// A field of the objects of an array, object by object.
    struct InObjects
    {
        QString path;
        QString array; ///< The path of the innermost. Empty if that is not the same for all values.
        std::vector<std::pair<size_t, Scalar>> values; ///< Each with the number of its object.
    };

    QString id;
    std::vector<Field> fields;
    std::vector<InObjects> inObjects;

    /// Objects become paths. The objects of an array give one field for each of their keys, with all its values.
    static Document ofJson(const QString &id, const QJsonObject &source);

    /// NULL if there is no such field.
    const Scalar &valueOf(const QString &path) const
    {
        const auto found = std::ranges::find(fields, path, &Field::path);
        return found == fields.end() ? Scalar::null() : found->value;
    }
};

/// Asks for the documents that have one of some keys.
struct DocumentQuery
{
    QStringList keyFields;             ///< Empty: each key is a document id.
    QList<QStringList> keys;           ///< A value for each of `keyFields`.
    std::optional<QStringList> fields; ///< Those to return. Unset: all.
};

/// An index as its users see it: through searches, since a fetch by id sees writes that no search can see yet.
/// Calls block, and throw Error.
class DocumentIndex
{
public:
    /// Gives the documents of one page of a scan. That takes time, and any thread may spend it.
    using Page = std::function<std::vector<Document>()>;

    /// What searching costs where it is paid for.
    struct Metering
    {
        qint64 searchesMade = 0;
        qint64 keysPerSearch = 1; ///< The most so far.
    };

    virtual ~DocumentIndex() = default;

    /// Every such document, and perhaps others.
    virtual std::vector<Document> find(const DocumentQuery &query) = 0;
    /// Any few, with all their fields. Unset where the engine cannot be asked for that.
    virtual std::optional<std::vector<Document>> someDocuments(int count) = 0;
    /// Every document as it was at the start, with at least those fields.
    /// Where the engine will not list them, the error is a SearchError that is Rejected or Denied.
    virtual void scan(const QStringList &fields, qsizetype mostPerPage, const std::function<void(Page)> &onPage) = 0;
    /// Unset where searches cost nothing.
    virtual std::optional<Metering> metering() const { return std::nullopt; }
};

} // namespace joinwatch::compare
