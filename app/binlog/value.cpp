#include "app/binlog/value.h"

#include <QDateTime>
#include <QStringDecoder>

#include <charconv>

namespace joinwatch {
namespace {

QByteArray hexOf(Bytes bytes)
{
    return QByteArray::fromRawData(bytes.data(), std::ssize(bytes)).toHex();
}

std::optional<QString> decodedText(Bytes text, Bytes charset)
{
    static const std::pair<Bytes, const char *> otherNames[] = {
        {"utf8mb4", "UTF-8"}, {"utf8mb3", "UTF-8"},  {"ascii", "UTF-8"},   {"latin1", "windows-1252"},
        {"ucs2", "UTF-16BE"}, {"utf16", "UTF-16BE"}, {"utf32", "UTF-32BE"}};
    const auto *other = std::ranges::find(otherNames, charset, &std::pair<Bytes, const char *>::first);
    QStringDecoder decoder(other == std::end(otherNames) ? std::string(charset).c_str() : other->second);
    if (!decoder.isValid()) {
        return std::nullopt;
    }
    const QString decoded = decoder(QByteArrayView(text));
    return decoder.hasError() ? std::nullopt : std::optional(decoded);
}

} // namespace

Value Value::ofUnsigned(quint64 number)
{
    const auto bits = static_cast<qint64>(number);
    return {.form = bits < 0 ? Form::LargeUnsigned : Form::Integer, .integer = bits};
}

Value Value::ofDigits(Bytes digits)
{
    const char *end = digits.data() + digits.size();
    if (digits.starts_with('-')) {
        Value negative;
        std::from_chars(digits.data(), end, negative.integer);
        return negative;
    }
    quint64 number = 0;
    std::from_chars(digits.data(), end, number);
    return ofUnsigned(number);
}

QByteArray Value::sqlLiteral() const
{
    switch (form) {
    case Form::Integer:
        return QByteArray::number(integer);
    case Form::LargeUnsigned:
        return QByteArray::number(static_cast<quint64>(integer));
    case Form::Number:
        return "CAST(_ascii x'" + hexOf(text) + "' AS DECIMAL(65, 20))";
    case Form::Temporal:
        return "_ascii x'" + hexOf(text) + '\'';
    case Form::UnixTime:
        return "FROM_UNIXTIME(CAST(_ascii x'" + hexOf(text) + "' AS DECIMAL(20, 6)))";
    case Form::Binary:
        return "_binary x'" + hexOf(text) + '\'';
    case Form::Text:
        return '_' + QByteArrayView(charset).toByteArray() + " x'" + hexOf(text) + '\'';
    }
    Q_UNREACHABLE();
}

std::optional<QString> Value::printed() const
{
    switch (form) {
    case Form::Integer:
    case Form::LargeUnsigned:
        return QString::fromLatin1(sqlLiteral());
    case Form::Number:
    case Form::Temporal:
        return fromUtf8(text);
    case Form::UnixTime: {
        const Bytes whole = text.substr(0, text.find('.'));
        const QDateTime time = QDateTime::fromSecsSinceEpoch(ofDigits(whole).integer).toUTC();
        return time.toString("yyyy-MM-dd HH:mm:ss") + fromUtf8(text.substr(whole.size()));
    }
    case Form::Binary:
        return std::nullopt;
    case Form::Text:
        return decodedText(text, charset);
    }
    Q_UNREACHABLE();
}

void appendKeyPart(std::string &key, const Value &value)
{
    char head[1 + sizeof(qint64)] = {static_cast<char>(value.form)};
    if (value.isInteger()) {
        qToLittleEndian(value.integer, head + 1);
        key.append(head, sizeof(head));
        return;
    }
    qToLittleEndian(static_cast<quint32>(value.text.size()), head + 1);
    head[1 + sizeof(quint32)] = static_cast<char>(value.charset.size());
    key.append(head, 2 + sizeof(quint32)).append(value.text).append(value.charset);
}

std::vector<Value> keyParts(Bytes key)
{
    std::vector<Value> parts;
    for (ByteReader reader(key); !reader.atEnd();) {
        Value &value = parts.emplace_back(Value{.form = static_cast<Value::Form>(reader.number(1))});
        if (value.isInteger()) {
            value.integer = static_cast<qint64>(reader.number(sizeof(qint64)));
            continue;
        }
        const quint64 textSize = reader.number(sizeof(quint32));
        const quint64 charsetSize = reader.number(1);
        value.text = reader.take(textSize);
        value.charset = reader.take(charsetSize);
    }
    return parts;
}

QString describeKey(Bytes key)
{
    QStringList parts;
    for (const Value &value : keyParts(key)) {
        parts.append(value.printed().value_or(QString::fromLatin1("0x" + hexOf(value.text))));
    }
    return parts.size() == 1 ? parts.front() : u'(' + parts.join(", ") + u')';
}

} // namespace joinwatch
