#include "app/search/alibaba/alibaba_documents.h"

#include "app/search/alibaba/alibaba_client.h"
#include "app/search/alibaba/application.h"
#include "models/core/text.h"

#include <QJsonArray>
#include <QVariant>

namespace joinwatch::alibaba {
namespace {

using namespace Qt::StringLiterals;

/// A clause may have about 1 KB before it is encoded.
constexpr qsizetype longestClause = 950;

QString quotedTerm(QString value)
{
    if (value.contains(u"&&")) {
        throw SearchError(Text::tr("A key that holds && cannot be searched for."), SearchError::Kind::Rejected);
    }
    return u'\'' + value.replace(u'\\', u"\\\\"_s).replace(u'\'', u"\\'"_s) + u'\'';
}

} // namespace

void Documents::setSchema(const Schema &schema)
{
    const auto primary = std::ranges::find_if(schema.tables, &Schema::Table::isPrimary);
    m_idField = primary == schema.tables.end() ? QString() : primary->keyField();
    m_idIndex = schema.indexes.value(m_idField);
}

std::vector<compare::Document> Documents::find(const compare::DocumentQuery &query)
{
    if (m_idIndex.isEmpty()) {
        throw SearchError(Text::tr("The application has no index on the field %1 alone.").arg(m_idField),
                          SearchError::Kind::Denied);
    }
    std::vector<compare::Document> documents;
    QStringList terms;
    qsizetype length = 0;
    for (const QStringList &key : query.keys) {
        const QString term = m_idIndex + u':' + quotedTerm(key.value(0));
        const qsizetype termLength = term.toUtf8().size() + qsizetype(sizeof(" OR "));
        if (length + termLength > longestClause && !terms.isEmpty()) {
            search(std::exchange(terms, {}), query.fields, documents);
            length = 0;
        }
        terms.append(term);
        length += termLength;
    }
    search(terms, query.fields, documents);
    return documents;
}

void Documents::scan(const QStringList & /*fields*/, qsizetype /*mostPerPage*/,
                     const std::function<void(Page)> & /*onPage*/)
{
    throw SearchError(Text::tr("Alibaba Cloud's search API does not list an application's documents."),
                      SearchError::Kind::Rejected);
}

void Documents::search(const QStringList &terms, const std::optional<QStringList> &fields,
                       std::vector<compare::Document> &documents)
{
    Client::Query query{{u"query"_s, u"config=start:0,hit:%1,format:json&&query=%2"_s.arg(QString::number(terms.size()),
                                                                                          terms.join(u" OR "))}};
    if (fields) {
        query[u"fetch_fields"_s] =
            (fields->contains(m_idField) ? *fields : *fields + QStringList{m_idField}).join(u';');
    }
    ++m_metering.searchesMade;
    m_metering.keysPerSearch = std::max<qint64>(m_metering.keysPerSearch, terms.size());
    const QJsonObject reply = m_client.search(query);
    const QJsonValue items = reply[u"result"][u"items"];
    if (!items.isArray()) {
        throw Error(Text::tr("The reply to a search is not a search result."));
    }
    for (const QJsonValue item : items.toArray()) {
        if (item[m_idField].isUndefined()) {
            throw SearchError(
                Text::tr("Searches do not return the field %1. Make it a default display field.").arg(m_idField),
                SearchError::Kind::Denied);
        }
        documents.push_back(compare::Document::ofJson(item[m_idField].toVariant().toString(), item.toObject()));
    }
}

} // namespace joinwatch::alibaba
