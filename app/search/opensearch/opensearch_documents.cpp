#include "app/search/opensearch/opensearch_documents.h"

#include "app/search/opensearch/opensearch_client.h"
#include "models/core/text.h"

#include <QJsonArray>

namespace joinwatch::opensearch {
namespace {

using namespace Qt::StringLiterals;

/// A key of several fields takes clauses of its own, and a server allows 1,024 by default.
constexpr qsizetype mostClauses = 900;
constexpr qsizetype mostKeys = 1000;
/// Behind an alias, or with ids that the engine makes up, a row can have several.
constexpr qsizetype mostDocumentsPerKey = 8;

QJsonObject clause(const QString &name, const QJsonValue &content)
{
    return QJsonObject{{name, content}};
}

QJsonObject anyOf(const QJsonArray &queries)
{
    return clause(u"bool"_s, clause(u"should"_s, queries));
}

/// A dynamic mapping keeps the whole of a text in a subfield. Asking for a field that does not exist does no harm.
QJsonObject holding(const QString &field, const QStringList &values)
{
    const QJsonArray terms = QJsonArray::fromStringList(values);
    return anyOf({clause(u"terms"_s, clause(field, terms)), clause(u"terms"_s, clause(field + u".keyword"_s, terms))});
}

QJsonObject queryFor(const QStringList &keyFields, const QList<QStringList> &keys)
{
    if (keyFields.size() > 1) {
        QJsonArray alternatives;
        for (const QStringList &key : keys) {
            QJsonArray parts;
            for (qsizetype part = 0; part < keyFields.size(); ++part) {
                parts.append(holding(keyFields[part], {key.value(part)}));
            }
            alternatives.append(clause(u"bool"_s, clause(u"filter"_s, parts)));
        }
        return anyOf(alternatives);
    }
    QStringList values;
    for (const QStringList &key : keys) {
        values.append(key.value(0));
    }
    return keyFields.isEmpty() ? clause(u"ids"_s, clause(u"values"_s, QJsonArray::fromStringList(values)))
                               : holding(keyFields.first(), values);
}

} // namespace

std::vector<compare::Document> Documents::find(const compare::DocumentQuery &query)
{
    std::vector<compare::Document> documents;
    for (qsizetype first = 0; first < query.keys.size();) {
        qsizetype most = query.keyFields.size() > 1 ? mostClauses / (2 * query.keyFields.size() + 1) : mostKeys;
        most = query.fields ? most : std::min(most, m_wholeDocumentsPerSearch);
        const QList<QStringList> keys = query.keys.mid(first, most);
        first += keys.size();

        const qsizetype size = keys.size() * mostDocumentsPerKey + 1;
        QJsonObject body{
            {u"query"_s, clause(u"constant_score"_s, clause(u"filter"_s, queryFor(query.keyFields, keys)))},
            {u"size"_s, size}};
        if (query.fields) {
            body[u"_source"] = query.fields->isEmpty() ? QJsonValue(false) : QJsonArray::fromStringList(*query.fields);
        }
        std::vector<compare::Document> found = search(body);
        if (std::ssize(found) == size) {
            throw Error(Text::tr("The index holds many documents for one row, so they cannot be compared."));
        }
        if (!query.fields && !found.empty()) {
            constexpr qsizetype comfortableReply = 2'000'000;
            m_wholeDocumentsPerSearch =
                std::max<qsizetype>(10, comfortableReply * std::ssize(found) / m_client.lastReplySize());
        }
        std::ranges::move(found, std::back_inserter(documents));
    }
    return documents;
}

std::optional<std::vector<compare::Document>> Documents::someDocuments(int count)
{
    // The first documents of an index are its oldest, whose rows may all be gone. Scoring every one would be a scan.
    constexpr int scoredPerShard = 10'000;
    return search({{u"query"_s, clause(u"function_score"_s, clause(u"random_score"_s, QJsonObject()))},
                   {u"terminate_after"_s, scoredPerShard},
                   {u"size"_s, count}});
}

std::vector<compare::Document> Documents::search(QJsonObject body)
{
    body[u"timeout"] = u"2s"_s;
    const QJsonObject reply = m_client.call("_search", body);
    if (reply[u"timed_out"].toBool()) {
        throw Error(Text::tr("The freshness search timed out on the server."));
    }
    const QJsonValue hits = reply[u"hits"][u"hits"];
    if (!hits.isArray()) {
        throw Error(Text::tr("The reply to the freshness search is not a search result."));
    }
    std::vector<compare::Document> documents;
    for (const QJsonValue hit : hits.toArray()) {
        documents.push_back(compare::Document::ofJson(hit[u"_id"].toString(), hit[u"_source"].toObject()));
    }
    return documents;
}

} // namespace joinwatch::opensearch
