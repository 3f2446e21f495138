#include "app/search/compare/identity.h"

#include "app/search/compare/field_names.h"

#include <QSet>

namespace joinwatch::compare {
namespace {

constexpr qsizetype longestIdPrefix = 32;
constexpr size_t mostKeyFields = 8;

/// What all ids start with, cut at each place where a key could begin.
QStringList idPrefixesOf(std::span<const Document> documents)
{
    QString common = documents.front().id.left(longestIdPrefix);
    for (const Document &document : documents) {
        while (!document.id.startsWith(common)) {
            common.chop(1);
        }
    }
    QStringList prefixes{QString()};
    for (qsizetype length = 1; length <= common.size(); ++length) {
        const QChar last = common[length - 1];
        const QString next = documents.front().id.mid(length, 1);
        if (!last.isLetterOrNumber() || (last.isLetter() && !next.isEmpty() && next[0].isDigit())) {
            prefixes.append(common.left(length));
        }
    }
    return prefixes;
}

/// The fields with a value in every document, those named like the column first.
QStringList fieldsThatCouldHold(const TableLayout &primary, int position, std::span<const Document> documents)
{
    QStringList fields;
    for (const QString &field : documents.front().fields.keys()) {
        QSet<QString> values;
        for (const Document &document : documents) {
            values.insert(document.fields.value(field).text());
        }
        const bool mustBeUnique = primary.key.size() == 1 && nameFitOf(primary, position, field) < NameFit::Bare;
        if (!values.contains(QString()) && (!mustBeUnique || values.size() == std::ssize(documents))) {
            fields.append(field);
        }
    }
    fields.sort();
    std::ranges::stable_sort(fields, std::greater(),
                             [&](const QString &field) { return nameFitOf(primary, position, field); });
    return fields.mid(0, mostKeyFields);
}

} // namespace

DocumentQuery Identity::queryFor(const QList<Key> &keys) const
{
    DocumentQuery query{.keyFields = keyFields};
    for (const Key &key : keys) {
        query.keys.append(keyFields.isEmpty() ? QStringList{prefix + key.join(separator)} : key);
    }
    return query;
}

std::optional<Key> Identity::keyOf(const Document &document, qsizetype keyColumns) const
{
    Key key;
    for (const QString &field : keyFields) {
        key.append(document.fields.value(field).text());
    }
    if (keyFields.isEmpty() && document.id.startsWith(prefix)) {
        const QString rest = document.id.mid(prefix.size());
        for (qsizetype part = 0; part < keyColumns; ++part) {
            key.append(rest.section(separator, part, part + 1 < keyColumns ? part : -1));
        }
    }
    return key.isEmpty() || key.contains(QString()) ? std::nullopt : std::optional(key);
}

std::vector<Identity> possibleIdentities(const TableLayout &primary, std::span<const Document> documents)
{
    if (documents.empty()) {
        return {};
    }
    std::vector<Identity> identities;
    const QStringList separators = primary.key.size() == 1
                                       ? QStringList{Identity().separator}
                                       : QStringList{"_", "-", ":", "|", "#", "/", ",", ".", "@", "::", "__", "||"};
    for (const QString &prefix : idPrefixesOf(documents)) {
        for (const QString &separator : separators) {
            const Identity identity{.prefix = prefix, .separator = separator};
            if (identity.keyOf(documents.front(), std::ssize(primary.key))) {
                identities.push_back(identity);
            }
        }
    }

    QStringList bestNamed;
    for (const int position : primary.key) {
        const QStringList fields = fieldsThatCouldHold(primary, position, documents);
        if (primary.key.size() == 1) {
            for (const QString &field : fields) {
                identities.push_back({.keyFields = {field}});
            }
        } else if (!fields.isEmpty()) {
            bestNamed.append(fields.first());
        }
    }
    if (!bestNamed.isEmpty() && bestNamed.size() == std::ssize(primary.key)) {
        identities.push_back({.keyFields = bestNamed});
    }
    return identities;
}

} // namespace joinwatch::compare
