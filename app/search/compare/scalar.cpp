#include "app/search/compare/scalar.h"

#include <QDateTime>
#include <QJsonArray>
#include <QVariant>

#include <cmath>

namespace joinwatch::compare {
namespace {

using namespace std::chrono_literals;

/// Reads a date or a time as MySQL prints it, or in ISO 8601.
std::optional<Milliseconds> timeIn(QString text)
{
    constexpr qsizetype longestTime = 40;
    if (text.size() < 10 || text.size() > longestTime || !text[0].isDigit() || (text[4] != u'-' && text[4] != u'/')) {
        return std::nullopt;
    }
    text.replace(u'/', u'-');
    if (text.size() == 10) {
        text += u"T00:00:00";
    }
    const QStringView clock = QStringView(text).mid(10);
    if (!clock.endsWith(u'Z') && !clock.contains(u'+') && !clock.contains(u'-')) {
        text += u'Z';
    }
    const QDateTime time = QDateTime::fromString(text, Qt::ISODateWithMs);
    return time.isValid() ? std::optional(Milliseconds(time.toMSecsSinceEpoch())) : std::nullopt;
}

QString gistOf(QStringView text)
{
    QString gist;
    for (qsizetype at = 0; at < text.size(); ++at) {
        const qsizetype tagEnd = text[at] == u'<' ? text.indexOf(u'>', at) : -1;
        if (tagEnd >= 0) {
            at = tagEnd;
        } else if (text[at].isLetterOrNumber()) {
            gist += text[at].toCaseFolded();
        }
    }
    return gist;
}

QString withoutTrailingSpaces(QString text)
{
    while (text.endsWith(u' ')) {
        text.chop(1);
    }
    return text;
}

/// A SET column, or text with commas, is often indexed as an array.
QString textOfField(const QJsonValue &json)
{
    if (json.isBool()) {
        return QString::number(json.toBool() ? 1 : 0);
    }
    if (!json.isArray()) {
        return json.toVariant().toString();
    }
    QStringList items;
    for (const QJsonValue item : json.toArray()) {
        items.append(textOfField(item));
    }
    return items.join(u',');
}

std::optional<bool> truthOf(const QString &gist)
{
    static const QHash<QString, bool> words{{"1", true},    {"y", true},  {"t", true},      {"yes", true},
                                            {"true", true}, {"0", false}, {"n", false},     {"f", false},
                                            {"no", false},  {"on", true}, {"false", false}, {"off", false}};
    const auto word = words.constFind(gist);
    return word == words.cend() ? std::nullopt : std::optional(*word);
}

} // namespace

Scalar Scalar::ofColumn(ValueKind kind, const std::optional<QString> &text)
{
    if (!text || (kind == ValueKind::Temporal && text->startsWith(u"0000-00-00"))) {
        return {};
    }
    Scalar value;
    value.m_isNull = false;
    value.m_kind = kind;
    value.m_text = withoutTrailingSpaces(text->left(longestComparedText));
    value.m_gist = gistOf(value.m_text);
    value.m_time = timeIn(value.m_text);
    value.readNumber();
    return value;
}

Scalar Scalar::ofField(const QJsonValue &json)
{
    if (json.isNull() || json.isUndefined()) {
        return {};
    }
    Scalar value = ofColumn(json.isDouble() ? ValueKind::Number : ValueKind::Text, textOfField(json));
    value.m_isBoolean = json.isBool() || value.m_text == u"true" || value.m_text == u"false";
    return value;
}

void Scalar::readNumber()
{
    bool isNumber = false;
    if (const double number = m_text.toDouble(&isNumber); isNumber && std::isfinite(number)) {
        m_number = number;
        const qsizetype point = m_text.indexOf(u'.');
        m_decimals = point < 0 ? 0 : static_cast<int>(m_text.size() - point - 1);
    }
    if (const qint64 whole = m_text.toLongLong(&isNumber); isNumber) {
        m_whole = whole;
    }
}

bool Scalar::isDistinctive() const
{
    return m_kind == ValueKind::Text && !m_number && !truthOf(m_gist) && m_gist.size() >= 3;
}

Likeness Scalar::likenessTo(const Scalar &column) const
{
    if (column.m_isNull) {
        const bool isDefault = m_text.isEmpty() || m_number == 0 || m_text == u"false" || m_time == 0ms;
        return isDefault ? Likeness::Same : Likeness::Different;
    }
    if (m_text == column.m_text) {
        return Likeness::Same;
    }
    if (m_isNull) {
        return Likeness::Different;
    }
    if (m_isBoolean) {
        const std::optional<bool> truth = column.m_number ? *column.m_number != 0 : truthOf(column.m_gist);
        return truth == truthOf(m_gist) ? Likeness::Same : Likeness::Different;
    }
    if (m_number && column.m_number) {
        return numberLikenessTo(column);
    }
    return m_time || column.m_time ? timeLikenessTo(column) : textLikenessTo(column);
}

Likeness Scalar::numberLikenessTo(const Scalar &column) const
{
    // Of two texts, "007" is not quite "7".
    const Likeness equal =
        column.m_kind == ValueKind::Text && m_kind == ValueKind::Text ? Likeness::Alike : Likeness::Same;
    if (m_whole && column.m_whole) {
        return m_whole == column.m_whole ? equal : Likeness::Different;
    }
    constexpr double floatPrecision = 2e-7;
    const double distance = std::abs(*m_number - *column.m_number);
    if (distance == 0) {
        return equal;
    }
    if (distance <= floatPrecision * std::abs(*column.m_number)) {
        // A float has about seven digits. Where the column's own last digit differs, it may be another value.
        return distance < std::pow(10.0, -column.m_decimals) / 2 || column.m_decimals > 6 ? equal : Likeness::Alike;
    }
    const bool isRounded = m_decimals < column.m_decimals && distance < std::pow(10.0, -m_decimals) * (1 - 1e-6);
    return isRounded ? Likeness::Alike : Likeness::Different;
}

std::optional<Milliseconds> Scalar::timeNear(Milliseconds near) const
{
    if (m_time || !m_number) {
        return m_time;
    }
    constexpr double millisecondsPerUnit[] = {86'400'000, 1000, 1, 1e-3, 1e-6};
    const auto distanceIn = [&](double unit) {
        return std::abs(*m_number * unit - static_cast<double>(near.count()));
    };
    const double time = *m_number * std::ranges::min(millisecondsPerUnit, {}, distanceIn);
    return std::abs(time) < 1e15 ? std::optional(Milliseconds(std::llround(time))) : std::nullopt;
}

Likeness Scalar::timeLikenessTo(const Scalar &column) const
{
    const std::optional<Milliseconds> exact = column.timeNear(m_time.value_or(0ms));
    const std::optional<Milliseconds> held = exact ? timeNear(*exact) : std::nullopt;
    if (!held) {
        return Likeness::Different;
    }
    // Every zone is a whole number of quarter hours from UTC. A fraction may have been rounded or cut.
    using QuarterHours = std::chrono::duration<qint64, std::ratio<900>>;
    const QuarterHours zone = std::chrono::round<QuarterHours>(*held - *exact);
    const Milliseconds precision = *held % 1s == 0ms ? 999ms : 1ms;
    if (std::chrono::abs(*held - *exact - zone) <= precision && std::chrono::abs(zone) <= 14h) {
        return zone == 0h ? Likeness::Same : Likeness::Alike;
    }
    return m_time && column.m_text.startsWith(m_text) ? Likeness::Alike : Likeness::Different;
}

Likeness Scalar::textLikenessTo(const Scalar &column) const
{
    constexpr qsizetype shortestExcerpt = 40;
    const bool isExcerpt = std::min(m_gist.size(), column.m_gist.size()) >= shortestExcerpt
                           && (column.m_gist.startsWith(m_gist) || m_gist.startsWith(column.m_gist));
    return m_gist == column.m_gist || isExcerpt ? Likeness::Alike : Likeness::Different;
}

bool Scalar::isBefore(const Scalar &column) const
{
    const std::optional<Milliseconds> held = column.m_time ? timeNear(*column.m_time) : std::nullopt;
    return held && held < column.m_time;
}

} // namespace joinwatch::compare
