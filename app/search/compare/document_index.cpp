#include "app/search/compare/document_index.h"

#include <QJsonArray>
#include <QJsonObject>

namespace joinwatch::compare {
namespace {

/// As many as OpenSearch maps by default.
constexpr qsizetype mostFields = 1000;
/// More values than this are a vector or a list of children, and no one column's.
constexpr qsizetype mostValuesOfField = 64;

void collectLeaves(const QString &path, const QJsonValue &json, QHash<QString, QJsonArray> &leaves)
{
    if (json.isObject()) {
        const QJsonObject object = json.toObject();
        for (auto member = object.begin(); member != object.end(); ++member) {
            collectLeaves(path.isEmpty() ? member.key() : path + u'.' + member.key(), member.value(), leaves);
        }
    } else if (json.isArray()) {
        const QJsonArray items = json.toArray();
        for (qsizetype item = 0; item < std::min(items.size(), mostValuesOfField); ++item) {
            collectLeaves(path, items[item], leaves);
        }
    } else if (leaves.size() < mostFields || leaves.contains(path)) {
        leaves[path].append(json);
    }
}

} // namespace

Document Document::ofJson(const QString &id, const QJsonObject &source)
{
    QHash<QString, QJsonArray> leaves;
    collectLeaves({}, source, leaves);
    Document document{.id = id};
    for (const auto &[path, values] : std::as_const(leaves).asKeyValueRange()) {
        document.fields.insert(path, Scalar::ofField(values.size() == 1 ? values.first() : QJsonValue(values)));
    }
    return document;
}

} // namespace joinwatch::compare
