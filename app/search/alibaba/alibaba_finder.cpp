#include "app/search/alibaba/alibaba_finder.h"

#include "app/search/alibaba/alibaba_client.h"
#include "models/core/text.h"

#include <QJsonArray>
#include <QVariant>

namespace joinwatch::alibaba {
namespace {

using namespace Qt::StringLiterals;

/// The most that one search returns.
constexpr int mostHits = 500;

IndexField indexFieldOf(const Schema::Field &field, const Schema &schema)
{
    if (field.type.endsWith(u"_ARRAY") || field.type == u"GEO_POINT") {
        return {FieldType::Structured};
    }
    // An index on text matches words, and so the documents of other rows too.
    const bool isExact = field.type == u"INT" || field.type == u"LITERAL";
    if (isExact && schema.indexes.contains(field.name)) {
        return {FieldType::Keyword, schema.indexes[field.name]};
    }
    return {FieldType::StoredOnly};
}

QString quotedTerm(QString value)
{
    if (value.contains(u"&&")) {
        throw SearchError(Text::tr("A key that holds && cannot be searched for."), SearchError::Kind::Rejected);
    }
    return u'\'' + value.replace(u'\\', u"\\\\"_s).replace(u'\'', u"\\'"_s) + u'\'';
}

} // namespace

Finder::Finder(Client &client)
    : m_client(client)
{}

void Finder::setVersion(const QString &versionId)
{
    if (std::exchange(m_versionId, versionId) != versionId) {
        m_fields.clear();
    }
}

void Finder::readFields(const std::function<void(const IndexFields &)> &onFields, const OnFailure &onFailure)
{
    if (!m_fields.isEmpty()) {
        onFields(m_fields); // Another schema makes another version.
        return;
    }
    const auto onSchema = [this, onFields](const Schema &schema) {
        for (const Schema::Table &table : schema.tables) {
            for (const Schema::Field &field : table.fields) {
                m_fields[field.name] = indexFieldOf(field, schema);
            }
            if (table.isPrimary) {
                m_idField = table.keyField();
            }
        }
        onFields(m_fields);
    };
    fetchSchema(m_client, m_versionId, onSchema, onFailure);
}

void Finder::find(const Probe &probe, const std::function<void(const Sighting &)> &onSighting,
                  const OnFailure &onFailure)
{
    const auto onJson = [onSighting, field = probe.field](const QJsonObject &reply) {
        const QJsonValue items = reply[u"result"][u"items"];
        if (!items.isArray()) {
            throw Error(Text::tr("The reply to the freshness search is not a search result."));
        }
        Sighting sighting;
        for (const QJsonValue item : items.toArray()) {
            sighting.values.push_back(item[field]);
        }
        const qint64 returned = std::ssize(sighting.values);
        sighting.documents = returned;
        sighting.suspects = returned;
        sighting.restAreFresh = reply[u"result"][u"total"].toVariant().toLongLong() <= returned;
        onSighting(sighting);
    };
    m_client.search({{u"query"_s, queryFor(probe)}, {u"fetch_fields"_s, probe.field}}, onJson, onFailure);
}

QString Finder::queryFor(const Probe &probe) const
{
    const QStringList keyFields = probe.keyFields.isEmpty() ? QStringList{m_idField} : probe.keyFields;
    QStringList terms;
    for (qsizetype part = 0; part < keyFields.size(); ++part) {
        const QString index = m_fields[keyFields[part]].searchName;
        if (index.isEmpty()) {
            throw SearchError(Text::tr("The application has no index on the field %1 alone.").arg(keyFields[part]),
                              SearchError::Kind::Rejected);
        }
        terms.append(index + u':' + quotedTerm(probe.key.value(part)));
    }
    const int hits = probe.role == 0 ? 1 : mostHits;
    return u"config=start:0,hit:%1,format:json&&query=%2"_s.arg(QString::number(hits), terms.join(u" AND "));
}

} // namespace joinwatch::alibaba
