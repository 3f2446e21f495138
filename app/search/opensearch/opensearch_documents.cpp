#include "app/search/opensearch/opensearch_documents.h"

#include "app/search/opensearch/opensearch_client.h"
#include "models/core/text.h"

#include <QJsonArray>
#include <QScopeGuard>

namespace joinwatch::opensearch {
namespace {

using namespace Qt::StringLiterals;

/// A key of several fields takes clauses of its own, and a server allows 1,024 by default.
constexpr qsizetype mostClauses = 900;
constexpr qsizetype mostKeys = 1000;
/// Behind an alias, or with ids that the engine makes up, a row can have several.
constexpr qsizetype mostDocumentsPerKey = 8;
constexpr qsizetype comfortableReply = 2'000'000;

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

QJsonValue sourceOf(const QStringList &fields)
{
    return fields.isEmpty() ? QJsonValue(false) : QJsonArray::fromStringList(fields);
}

} // namespace

std::vector<compare::Document> Documents::find(const compare::DocumentQuery &query)
{
    std::vector<compare::Document> documents;
    for (qsizetype first = 0; first < query.keys.size();) {
        qsizetype most = query.keyFields.size() > 1 ? mostClauses / (2 * query.keyFields.size() + 1) : mostKeys;
        most = std::min(most, std::max<qsizetype>(comfortableReply / m_bytesPerDocument, query.fields ? 100 : 10));
        const QList<QStringList> keys = query.keys.mid(first, most);
        first += keys.size();

        const qsizetype size = keys.size() * mostDocumentsPerKey + 1;
        QJsonObject body{
            {u"query"_s, clause(u"constant_score"_s, clause(u"filter"_s, queryFor(query.keyFields, keys)))},
            {u"size"_s, size}};
        if (query.fields) {
            body[u"_source"] = sourceOf(*query.fields);
        }
        std::vector<compare::Document> found = search(body, query.fields);
        if (std::ssize(found) == size) {
            throw Error(Text::tr("The index holds many documents for one row, so they cannot be compared."));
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
                   {u"size"_s, count}},
                  std::nullopt);
}

/// A scroll, which unlike a point in time is the same on every version of both engines.
void Documents::scan(const QStringList &fields, qsizetype mostPerPage, const std::function<void(Page)> &onPage)
{
    const QString keepAlive = u"3m"_s;
    const QByteArray scrollAction = "/_search/scroll";
    QJsonObject first{{u"size"_s, std::clamp<qsizetype>(comfortableReply / m_bytesPerDocument, 10, mostPerPage)},
                      {u"sort"_s, QJsonArray{u"_doc"_s}}};
    // To pick fields the server must parse each document, which for a small one costs more than to send all of it.
    constexpr qsizetype smallDocument = 2000;
    if (m_bytesPerDocument > smallDocument || fields.isEmpty()) {
        first[u"_source"] = sourceOf(fields);
    }

    QString scrollId;
    const auto release = qScopeGuard([&] {
        if (!scrollId.isEmpty()) {
            m_client.sendLast("DELETE", scrollAction, {{u"scroll_id"_s, QJsonArray{scrollId}}});
        }
    });
    QByteArray reply = m_client.send("POST", "_search?scroll=" + keepAlive.toLatin1(), first);
    for (qint64 hits = 0;;) {
        const SearchOutcome outcome = outcomeOfSearch(reply);
        scrollId = outcome.scrollId;
        requireWhole(outcome);
        hits += outcome.hits;
        if (outcome.hits > 0) {
            onPage([page = std::move(reply), fields]() mutable { return hitsOfSearch(page, fields); });
        }

        // Qt, or a proxy, repeats a request whose connection broke. The server then answers with the page after.
        if (outcome.hits == 0 && hits < outcome.totalHits) {
            throw Error(Text::tr("A page of the index's documents was lost on the way."));
        }
        if (outcome.hits == 0) {
            return;
        }
        reply = m_client.send("POST", scrollAction, {{u"scroll"_s, keepAlive}, {u"scroll_id"_s, scrollId}});
    }
}

std::vector<compare::Document> Documents::search(QJsonObject body, const std::optional<QStringList> &fields)
{
    body[u"timeout"] = u"2s"_s;
    QByteArray reply = m_client.send("POST", "_search", body);
    requireWhole(outcomeOfSearch(reply));
    std::vector<compare::Document> documents = hitsOfSearch(reply, fields);
    if (!fields && !documents.empty()) {
        m_bytesPerDocument = reply.size() / std::ssize(documents);
    }
    return documents;
}

void Documents::requireWhole(const SearchOutcome &outcome) const
{
    if (outcome.unansweredShards > 0) {
        throw m_client.failedShards(outcome.unansweredShards, outcome.shards);
    }
    if (outcome.hasTimedOut) {
        throw Error(Text::tr("A search timed out on the server."));
    }
}

} // namespace joinwatch::opensearch
