#pragma once

#include "app/search/compare/scalar.h"

#include <QHash>

class QJsonObject;

namespace joinwatch::compare {

struct Document
{
    QString id;
    QHash<QString, Scalar> fields; ///< By path: "seller.name".

    /// Objects become paths. The objects of an array give one field for each of their keys, with all its values.
    static Document ofJson(const QString &id, const QJsonObject &source);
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
    virtual ~DocumentIndex() = default;

    /// Every such document, and perhaps others.
    virtual std::vector<Document> find(const DocumentQuery &query) = 0;
    /// Any few, with all their fields. Unset where the engine cannot be asked for that.
    virtual std::optional<std::vector<Document>> someDocuments(int count) = 0;
};

} // namespace joinwatch::compare
