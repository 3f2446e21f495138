#include "app/search/json/search_reply.h"

#include "models/core/error.h"
#include "models/core/text.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <simdjson.h>

#include <list>

namespace joinwatch {
namespace {

namespace json = simdjson::ondemand;
using compare::Document;
using compare::Scalar;
using compare::ValueKind;

QString textOf(std::string_view utf8)
{
    return QString::fromUtf8(utf8.data(), std::ssize(utf8));
}

/// Flattens documents. They share their paths, so each is worked out once.
class SourceReader
{
public:
    explicit SourceReader(const std::optional<QStringList> &wanted)
        : m_wanted(wanted)
    {}

    void read(json::value source, Document &document)
    {
        ++m_document;
        document.fields.reserve(m_fieldsOfLast);
        collect(source, m_root, {}, document);
        m_fieldsOfLast = document.fields.size();
    }

private:
    /// As many as OpenSearch maps by default, and deeper than it lets them lie.
    static constexpr size_t mostFields = 1000;
    static constexpr int mostDepth = 64;

    struct Path
    {
        std::string key;
        QString text;
        bool isWanted = true;
        std::list<Path> members;
        qint64 lastDocument = 0;
        size_t field = 0;                ///< Its place in that document's fields,
        std::optional<size_t> inObjects; ///< and in its inObjects.
        qint64 lastWithObjects = 0;
        size_t objects = 0; ///< In its arrays, in that document.
    };

    /// Where a value lies.
    struct Place
    {
        int depth = 0;
        const Path *array = nullptr; ///< The innermost that holds objects,
        size_t object = 0;           ///< and which of those.
    };

    Path *memberOf(Path &parent, std::string_view key)
    {
        if (const auto known = std::ranges::find(parent.members, key, &Path::key); known != parent.members.end()) {
            return &*known;
        }
        const QString text = parent.text.isEmpty() ? textOf(key) : parent.text + u'.' + textOf(key);
        const bool isWanted = !m_wanted || std::ranges::any_of(*m_wanted, [&text](const QString &field) {
            return field == text || field.startsWith(text + u'.');
        });
        // Objects whose keys are data would make the list endless.
        if (parent.members.size() >= mostFields && !(m_wanted && isWanted)) {
            return nullptr;
        }
        return &parent.members.emplace_back(Path{std::string(key), text, isWanted});
    }

    void collect(json::value value, Path &path, Place place, Document &document)
    {
        if (place.depth++ > mostDepth) {
            return;
        }
        switch (value.type()) {
        case json::json_type::object:
            for (json::field member : value.get_object()) {
                if (Path *inner = memberOf(path, member.unescaped_key()); inner && inner->isWanted) {
                    collect(member.value(), *inner, place, document);
                }
            }
            break;
        case json::json_type::array:
            for (json::value item : value.get_array()) {
                const bool isObject = item.type() == json::json_type::object;
                collect(item, path, isObject ? Place{place.depth, &path, nextObjectOf(path)} : place, document);
            }
            break;
        case json::json_type::string: {
            std::string_view text;
            // Half a surrogate pair, as a sync leaves when it cuts a text, must not cost the whole page.
            const bool isSound = value.get_string().get(text) == simdjson::SUCCESS;
            add(Scalar::ofUtf8(ValueKind::Text, isSound ? text : "\xef\xbf\xbd"), path, place, document);
            break;
        }
        case json::json_type::number: {
            const std::string_view token = value.raw_json_token();
            const std::string_view digits(token.begin(),
                                          std::ranges::find_if(token, [](char each) { return each <= ' '; }));
            add(Scalar::ofUtf8(ValueKind::Number, digits), path, place, document);
            break;
        }
        case json::json_type::boolean:
            add(Scalar::ofBoolean(value.get_bool()), path, place, document);
            break;
        default:
            add({}, path, place, document);
        }
    }

    size_t nextObjectOf(Path &array) const
    {
        array.objects = std::exchange(array.lastWithObjects, m_document) == m_document ? array.objects : 0;
        return array.objects++;
    }

    void add(Scalar &&value, Path &path, const Place &place, Document &document) const
    {
        const bool isFirst = path.lastDocument != m_document;
        if (isFirst && document.fields.size() >= mostFields) {
            return;
        }
        if (isFirst) {
            path.lastDocument = m_document;
            path.field = document.fields.size();
            path.inObjects.reset();
        }
        if (place.array) {
            addInObject(value, path, place, document);
        }
        if (isFirst) {
            document.fields.push_back({path.text, std::move(value)});
        } else {
            document.fields[path.field].value.append(value);
        }
    }

    static void addInObject(const Scalar &value, Path &path, const Place &place, Document &document)
    {
        if (!path.inObjects) {
            path.inObjects = document.inObjects.size();
            document.inObjects.push_back({path.text, place.array->text});
        }
        Document::InObjects &field = document.inObjects[*path.inObjects];
        field.values.emplace_back(place.object, value);
        if (field.array != place.array->text) {
            field.array.clear();
        }
    }

    const std::optional<QStringList> &m_wanted;
    Path m_root;
    qint64 m_document = 0;
    size_t m_fieldsOfLast = 0;
};

template <typename Read>
void parse(QByteArray &text, const Read &read)
{
    text.reserve(text.size() + static_cast<qsizetype>(simdjson::SIMDJSON_PADDING));
    try {
        json::parser parser;
        json::document document = parser.iterate(text.constData(), text.size(), text.capacity());
        read(document);
    } catch (const simdjson::simdjson_error &) {
        throw Error(Text::tr("The reply to a search is not a search result."));
    }
}

void countShards(json::object shards, SearchOutcome &outcome)
{
    // A shard that is on no node is left out of the successful ones, and not always counted as failed.
    std::map<std::string_view, qint64> counts;
    for (json::field count : shards) {
        const std::string_view name = count.unescaped_key();
        if (name == "total" || name == "successful" || name == "failed") {
            counts[name] = count.value().get_int64();
        }
    }
    outcome.shards = counts["total"];
    const qint64 successful = counts.contains("successful") ? counts["successful"] : outcome.shards;
    outcome.unansweredShards = std::max(counts["failed"], outcome.shards - successful);
}

void countHits(json::object hits, SearchOutcome &outcome)
{
    for (json::field member : hits) {
        json::value value = member.value();
        if (member.key() == "hits") {
            outcome.hits = static_cast<qint64>(value.count_elements().value());
        } else if (member.key() == "total") {
            // A plain number in Elasticsearch 6.
            outcome.totalHits =
                value.type() == json::json_type::object ? value["value"].get_int64() : value.get_int64();
        }
    }
}

} // namespace

SearchOutcome outcomeOfSearch(QByteArray &reply)
{
    SearchOutcome outcome;
    parse(reply, [&outcome](json::document &document) {
        for (json::field member : document.get_object()) {
            const std::string_view name = member.unescaped_key();
            if (name == "_scroll_id") {
                outcome.scrollId = textOf(member.value().get_string());
            } else if (name == "timed_out") {
                outcome.hasTimedOut = member.value().get_bool();
            } else if (name == "_shards") {
                countShards(member.value().get_object(), outcome);
            } else if (name == "hits") {
                countHits(member.value().get_object(), outcome);
            }
        }
    });
    return outcome;
}

std::vector<Document> hitsOfSearch(QByteArray &reply, const std::optional<QStringList> &fields)
{
    std::vector<Document> documents;
    SourceReader reader(fields);
    parse(reply, [&](json::document &result) {
        for (json::object hit : result["hits"]["hits"].get_array()) {
            Document &document = documents.emplace_back();
            for (json::field member : hit) {
                if (member.key() == "_id") {
                    document.id = textOf(member.value().get_string());
                } else if (member.key() == "_source") {
                    reader.read(member.value(), document);
                }
            }
        }
    });
    return documents;
}

Document compare::Document::ofJson(const QString &id, const QJsonObject &source)
{
    Document document{.id = id};
    QByteArray text = QJsonDocument(source).toJson(QJsonDocument::Compact);
    parse(text, [&document](json::document &parsed) { SourceReader(std::nullopt).read(parsed, document); });
    return document;
}

} // namespace joinwatch
