#include "app/search/opensearch/opensearch_finder.h"

#include "app/search/opensearch/opensearch_client.h"
#include "models/core/text.h"

#include <QJsonArray>

namespace joinwatch::opensearch {
namespace {

using namespace Qt::StringLiterals;

constexpr int documentsPerProbe = 50;
/// Each is a clause or more, and a server allows 1,024 by default.
constexpr qsizetype mostLooseValues = 20;
/// Dynamic mappings leave longer text out of the keyword subfield.
constexpr qsizetype longestKeyword = 256;

FieldType typeOf(const QJsonObject &capabilities)
{
    static const QHash<QString, FieldType> types{
        {u"long"_s, FieldType::Number},
        {u"integer"_s, FieldType::Number},
        {u"short"_s, FieldType::Number},
        {u"byte"_s, FieldType::Number},
        {u"double"_s, FieldType::Number},
        {u"float"_s, FieldType::Number},
        {u"half_float"_s, FieldType::Number},
        {u"scaled_float"_s, FieldType::Number},
        {u"unsigned_long"_s, FieldType::Number},
        {u"boolean"_s, FieldType::Boolean},
        {u"date"_s, FieldType::Date},
        {u"date_nanos"_s, FieldType::Date},
        {u"keyword"_s, FieldType::Keyword},
        {u"wildcard"_s, FieldType::Keyword},
        {u"text"_s, FieldType::Words},
        {u"match_only_text"_s, FieldType::Words},
        {u"search_as_you_type"_s, FieldType::Words},
        {u"ip"_s, FieldType::StoredOnly},
    };
    // Indices behind one alias can disagree on a field, and then no one query suits them all.
    const FieldType type = capabilities.size() == 1 ? types.value(capabilities.begin().key(), FieldType::Structured)
                                                    : FieldType::StoredOnly;
    const bool isSearchable = !capabilities.isEmpty() && capabilities.begin()->toObject()[u"searchable"].toBool();
    return isSearchable || type == FieldType::Structured ? type : FieldType::StoredOnly;
}

IndexFields parseFields(const QJsonObject &reply)
{
    const QJsonObject capabilities = reply[u"fields"].toObject();
    if (capabilities.isEmpty()) {
        throw Error(Text::tr("OpenSearch lists no fields for the index."));
    }
    IndexFields fields;
    for (auto field = capabilities.begin(); field != capabilities.end(); ++field) {
        const FieldType type = typeOf(field->toObject());
        const QString subfield = field.key() + u".keyword"_s;
        const bool hasKeyword =
            type == FieldType::Words && typeOf(capabilities[subfield].toObject()) == FieldType::Keyword;
        fields[field.key()] = hasKeyword ? IndexField{FieldType::Keyword, subfield} : IndexField{type, field.key()};
    }
    return fields;
}

QJsonObject clause(const QString &name, const QJsonValue &content)
{
    return QJsonObject{{name, content}};
}

QJsonObject anyOf(const QJsonArray &queries)
{
    return queries.isEmpty() ? clause(u"match_none"_s, QJsonObject()) : clause(u"bool"_s, clause(u"should"_s, queries));
}

/// Matches the documents whose field holds one of the values. It may match more, as on the words of a text.
QJsonObject holding(const QString &name, const IndexField &field, const QStringList &values)
{
    const bool areShort =
        std::ranges::all_of(values, [](const QString &text) { return text.size() <= longestKeyword; });
    if (field.type == FieldType::Number
        || (field.type == FieldType::Keyword && (areShort || field.searchName == name))) {
        return clause(u"terms"_s, clause(field.searchName, QJsonArray::fromStringList(values)));
    }
    QJsonArray queries;
    for (const QString &value : values.mid(0, mostLooseValues)) {
        if (field.type == FieldType::Boolean) {
            queries.append(clause(u"term"_s, clause(name, value != u"0")));
        } else if (field.type != FieldType::Date) {
            queries.append(clause(u"match_phrase"_s, clause(name, value)));
        } else if (const std::optional<qint64> time = epochMillisecondsOf(value)) {
            const qint64 wholeSecond = Milliseconds(std::chrono::floor<Seconds>(Milliseconds(*time))).count();
            for (const qint64 held : {*time, wholeSecond}) {
                const QJsonObject range{{u"gte"_s, held}, {u"lte"_s, held}, {u"format"_s, u"epoch_millis"_s}};
                queries.append(clause(u"range"_s, clause(name, range)));
            }
        }
    }
    return anyOf(queries);
}

QJsonObject searchFor(const Probe &probe, const IndexFields &fields)
{
    QJsonArray ofRow;
    if (probe.keyFields.isEmpty()) {
        ofRow.append(clause(u"ids"_s, clause(u"values"_s, QJsonArray::fromStringList(probe.key))));
    }
    for (qsizetype part = 0; part < probe.keyFields.size(); ++part) {
        const QString &name = probe.keyFields[part];
        ofRow.append(holding(name, fields[name], {probe.key.value(part)}));
    }
    QJsonObject search{
        {u"query"_s, clause(u"bool"_s, clause(u"filter"_s, ofRow))},
        {u"aggs"_s, clause(u"row"_s, clause(u"filter"_s, clause(u"match_all"_s, QJsonObject())))},
        {u"_source"_s, QJsonArray{probe.field}},
        {u"size"_s, documentsPerProbe},
        {u"track_total_hits"_s, true},
        {u"timeout"_s, u"2s"_s},
    };

    // The slowest of N documents counts, so the server leaves out those that are surely fresh, and counts them all.
    const IndexField field = fields[probe.field];
    const bool isEpochNumber = field.type == FieldType::Number && probe.kind != ValueKind::Number;
    if (probe.role != 0 && field.type != FieldType::StoredOnly && !isEpochNumber) {
        const QJsonObject notFresh =
            clause(u"bool"_s, clause(u"must_not"_s, holding(probe.field, field, probe.freshValues)));
        search[u"post_filter"] = anyOf({notFresh, holding(probe.field, field, probe.staleValues)});
    }
    return search;
}

/// A field "a.b" is in the source either under that name or inside an object.
QJsonValue fieldIn(const QJsonValue &source, const QString &name)
{
    const qsizetype dot = name.indexOf(u'.');
    return dot < 0 || !source[name].isUndefined() ? source[name] : fieldIn(source[name.left(dot)], name.mid(dot + 1));
}

Sighting parseSighting(const QJsonObject &reply, const QString &field)
{
    if (reply[u"timed_out"].toBool()) {
        throw Error(Text::tr("The freshness search timed out on the server."));
    }
    const QJsonArray hits = reply[u"hits"][u"hits"].toArray();
    Sighting sighting;
    sighting.documents = reply[u"aggregations"][u"row"][u"doc_count"].toInteger(-1);
    sighting.suspects = reply[u"hits"][u"total"][u"value"].toInteger(-1);
    if (sighting.documents < 0 || sighting.suspects < 0) {
        throw Error(Text::tr("The reply to the freshness search is not a search result."));
    }
    for (const QJsonValue hit : hits) {
        sighting.values.push_back(fieldIn(hit[u"_source"], field));
    }
    sighting.restAreFresh = sighting.suspects == hits.size();
    return sighting;
}

} // namespace

Finder::Finder(Client &client)
    : m_client(client)
{}

void Finder::readFields(const std::function<void(const IndexFields &)> &onFields, const OnFailure &onFailure)
{
    const auto onJson = [this, onFields](const QJsonObject &reply) {
        m_fields = parseFields(reply);
        onFields(m_fields);
    };
    m_client.call("_field_caps?fields=*", {}, onJson, onFailure);
}

void Finder::find(const Probe &probe, const std::function<void(const Sighting &)> &onSighting,
                  const OnFailure &onFailure)
{
    const auto onJson = [onSighting, field = probe.field](const QJsonObject &reply) {
        onSighting(parseSighting(reply, field));
    };
    m_client.call("_search", searchFor(probe, m_fields), onJson, onFailure);
}

} // namespace joinwatch::opensearch
