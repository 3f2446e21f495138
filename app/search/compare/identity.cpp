#include "app/search/compare/identity.h"

#include "app/search/compare/field_names.h"

#include <QSet>

namespace joinwatch::compare {
namespace {

constexpr qsizetype longestIdPrefix = 32;
constexpr size_t mostKeyFields = 8;
constexpr qsizetype mostSplits = 256;

using Spelling = Identity::Spelling;

/// `hex` is how a key holds bytes.
QString spelt(const QString &hex, Spelling spelling)
{
    const QByteArray bytes = QByteArray::fromHex(hex.toLatin1());
    switch (spelling) {
    case Spelling::Hex:
        break;
    case Spelling::UpperHex:
        return hex.toUpper();
    case Spelling::Uuid:
        return QStringList{hex.left(8), hex.mid(8, 4), hex.mid(12, 4), hex.mid(16, 4), hex.mid(20)}.join(u'-');
    case Spelling::SwappedUuid: // As UUID_TO_BIN(uuid, 1) stores it.
        return spelt(hex.mid(8, 8) + hex.mid(4, 4) + hex.left(4) + hex.mid(16), Spelling::Uuid);
    case Spelling::Base64:
        return QString::fromLatin1(bytes.toBase64());
    case Spelling::Text:
        return QString::fromUtf8(bytes);
    }
    return hex;
}

QString hexOfSpelt(const QString &text, Spelling spelling)
{
    const QByteArray bytes = spelling == Spelling::Text     ? text.toUtf8()
                             : spelling == Spelling::Base64 ? QByteArray::fromBase64(text.toLatin1())
                                                            : QByteArray::fromHex(text.toLatin1());
    const QString hex = QString::fromLatin1(bytes.toHex());
    return spelling == Spelling::SwappedUuid ? hex.mid(12, 4) + hex.mid(8, 4) + hex.left(8) + hex.mid(16) : hex;
}

void addSplits(const QString &text, const QString &separator, qsizetype parts, const Key &before, QList<Key> &keys)
{
    if (parts == 1) {
        keys.append(before + Key{text});
        return;
    }
    for (qsizetype end = text.indexOf(separator); end >= 0 && keys.size() < mostSplits;
         end = text.indexOf(separator, end + 1)) {
        addSplits(text.mid(end + separator.size()), separator, parts - 1, before + Key{text.left(end)}, keys);
    }
}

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
    for (const Document::Field &ofFirst : documents.front().fields) {
        const QString &field = ofFirst.path;
        QSet<QString> values;
        for (const Document &document : documents) {
            values.insert(document.valueOf(field).text());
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

std::vector<Identity> identitiesById(const TableLayout &primary, std::span<const Document> documents)
{
    QStringList separators{"_", "-", ":", "|", "#", "/", ",", ".", "@", "::", "__", "||"};
    if (primary.key.size() == 1 || primary.idSeparator) {
        separators = {Identity::expectedOf(primary).separator};
    }
    std::vector<Identity> identities;
    const QStringList prefixes =
        primary.statesId() ? QStringList{Identity::expectedOf(primary).prefix} : idPrefixesOf(documents);
    for (const QString &prefix : prefixes) {
        for (const QString &separator : std::as_const(separators)) {
            identities.push_back({.prefix = prefix, .separator = separator});
        }
    }
    return identities;
}

std::vector<Identity> identitiesByFields(const TableLayout &primary, std::span<const Document> documents)
{
    std::vector<Identity> identities;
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

} // namespace

Identity Identity::expectedOf(const TableLayout &primary)
{
    return {.prefix = primary.idPrefix.value_or(QString()),
            .separator = primary.idSeparator.value_or(Identity().separator)};
}

Name Identity::nameOf(const TableLayout &primary, const Key &key) const
{
    Name parts = key;
    for (qsizetype part = 0; part < std::min<qsizetype>(key.size(), std::ssize(primary.key)); ++part) {
        if (primary.columns[primary.key[part]].isBinary) {
            parts[part] = spelt(key[part], spelling);
        }
    }
    const bool isBare = parts.size() == 1 && prefix.isEmpty();
    return isBare || !keyFields.isEmpty() ? parts : Name{prefix + parts.join(separator)};
}

std::optional<Name> Identity::nameOf(const Document &document) const
{
    if (keyFields.isEmpty()) {
        return document.id.startsWith(prefix) ? std::optional(Name{document.id}) : std::nullopt;
    }
    Name name;
    for (const QString &field : keyFields) {
        name.append(document.valueOf(field).text());
    }
    return name.contains(QString()) ? std::nullopt : std::optional(name);
}

QList<Key> Identity::keysOf(const TableLayout &primary, const Name &name) const
{
    QList<Key> keys;
    if (!keyFields.isEmpty() || (primary.key.size() == 1 && prefix.isEmpty())) {
        keys.append(name);
    } else {
        addSplits(name.first().mid(prefix.size()), separator, std::ssize(primary.key), {}, keys);
    }
    if (primary.hasBinaryKey()) {
        for (Key &key : keys) {
            for (qsizetype part = 0; part < key.size(); ++part) {
                key[part] = primary.columns[primary.key[part]].isBinary ? hexOfSpelt(key[part], spelling) : key[part];
            }
        }
        keys.removeIf([&](const Key &key) { return nameOf(primary, key) != name; });
    }
    return keys;
}

std::vector<Identity> possibleIdentities(const TableLayout &primary, std::span<const Document> documents)
{
    if (documents.empty()) {
        return {};
    }
    std::vector<Identity> forms = identitiesById(primary, documents);
    if (!primary.statesId()) {
        std::ranges::move(identitiesByFields(primary, documents), std::back_inserter(forms));
    }
    using enum Identity::Spelling;
    const std::vector<Spelling> spellings =
        primary.hasBinaryKey() ? std::vector{Hex, UpperHex, Uuid, SwappedUuid, Base64, Text} : std::vector{Hex};
    std::vector<Identity> identities;
    for (Identity &identity : forms) {
        for (const Spelling spelling : spellings) {
            identity.spelling = spelling;
            const bool namesSomeKey = std::ranges::any_of(documents, [&](const Document &document) {
                const std::optional<Name> name = identity.nameOf(document);
                return name && !identity.keysOf(primary, *name).isEmpty();
            });
            if (namesSomeKey) {
                identities.push_back(identity);
            }
        }
    }
    return identities;
}

} // namespace joinwatch::compare
