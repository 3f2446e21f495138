#include "app/search/compare/scalar.h"

#include "app/search/compare/text_forms.h"

#include <QStringTokenizer>

#include <cmath>

namespace joinwatch::compare {
namespace {

using namespace std::literals;

/// Lies between the items of a list.
constexpr QLatin1Char unitSeparator('\x1f');

} // namespace

Scalar Scalar::ofUtf8(ValueKind kind, std::string_view text, bool isCut)
{
    Scalar value;
    value.assign(kind, text, isCut);
    return value;
}

Scalar Scalar::ofColumn(ValueKind kind, const std::optional<QString> &text)
{
    return text ? ofUtf8(kind, text->toStdString()) : ofUtf8(kind, {});
}

Scalar Scalar::ofBoolean(bool truth)
{
    Scalar value = ofUtf8(ValueKind::Text, truth ? "1" : "0");
    value.m_isTruth = true;
    return value;
}

const Scalar &Scalar::null()
{
    static const Scalar value = ofColumn(ValueKind::Text, std::nullopt);
    return value;
}

void Scalar::assign(ValueKind kind, std::string_view text, bool isCut)
{
    m_isNull = text.data() == nullptr || (kind == ValueKind::Temporal && text.starts_with("0000-00-00"));
    while (text.ends_with(' ')) {
        text.remove_suffix(1);
    }
    m_text.clear();
    m_text += m_isNull ? "" : text;
    m_kind = kind;
    m_isCut = isCut;
    m_isTruth = m_isList = m_hasNullItem = false;
    m_form = m_isNull ? Form::Words : Form::Unread; // NULL has nothing left to parse, so threads can share it.
    m_whole = 0;
    m_number = 0;
}

void Scalar::append(const Scalar &item)
{
    m_isList = true;
    m_form = Form::Unread;
    if (item.m_isNull) {
        m_hasNullItem = true;
        return;
    }
    if (!m_isNull) {
        m_text += unitSeparator.toLatin1();
    }
    m_text += item.m_text;
    m_isNull = false;
    m_kind = item.m_kind;
    m_isTruth = item.m_isTruth;
    m_isCut = m_isCut || item.m_isCut;
}

Scalar::Form Scalar::form() const
{
    if (m_form != Form::Unread) {
        return m_form;
    }
    m_form = Form::Words;
    if (const std::optional<Milliseconds> moment = timeIn(m_text)) {
        m_whole = moment->count();
        m_number = static_cast<double>(m_whole);
        m_form = Form::Time;
    } else if (const std::optional<qint64> whole = wholeNumberIn(m_text)) {
        m_whole = *whole;
        m_number = static_cast<double>(m_whole);
        m_form = Form::Whole;
    } else if (const std::optional<double> number = numberIn(m_text)) {
        m_whole = 0;
        m_number = *number;
        m_form = Form::Fraction;
    }
    return m_form;
}

bool Scalar::isBoolean() const
{
    return m_isTruth || m_text == "true"sv || m_text == "false"sv;
}

bool Scalar::isDefault() const
{
    return m_text.empty() || m_text == "false"sv || (form() != Form::Words && m_number == 0);
}

int Scalar::decimals() const
{
    const size_t point = m_text.find('.');
    return point == std::string::npos ? 0 : static_cast<int>(m_text.size() - point - 1);
}

std::optional<Milliseconds> Scalar::time() const
{
    return form() == Form::Time ? std::optional(Milliseconds(m_whole)) : std::nullopt;
}

bool Scalar::isDistinctive() const
{
    return m_kind == ValueKind::Text && !m_isTruth && !isNumber() && !truthOf(m_text) && lettersIn(m_text) >= 3;
}

Likeness Scalar::likenessTo(const Scalar &column) const
{
    if (column.m_isNull) {
        const bool mayBeList = m_isList || m_text.starts_with('[');
        return isDefault() || (mayBeList && itemsBetween(unitSeparator, false).empty()) ? Likeness::Same
                                                                                        : Likeness::Different;
    }
    if (m_text == column.m_text || (column.m_isCut && !column.m_isList && m_text.starts_with(column.m_text))) {
        return Likeness::Same;
    }
    if (m_isList || column.m_isList) {
        return setLikenessTo(column);
    }
    if (m_isNull) {
        return Likeness::Different;
    }
    if (isBoolean()) {
        const std::optional<bool> truth = column.isNumber() ? column.m_number != 0 : truthOf(column.m_text);
        return truth == truthOf(m_text) ? Likeness::Same : Likeness::Different;
    }
    if (isNumber() && column.isNumber()) {
        return numberLikenessTo(column);
    }
    if (time() || column.time()) {
        return timeLikenessTo(column);
    }
    return haveSameGist(m_text, column.m_text) ? Likeness::Alike : Likeness::Different;
}

Likeness Scalar::numberLikenessTo(const Scalar &column) const
{
    // Of two texts, "007" is not quite "7".
    const Likeness equal =
        column.m_kind == ValueKind::Text && m_kind == ValueKind::Text ? Likeness::Alike : Likeness::Same;
    if (form() == Form::Whole && column.form() == Form::Whole) {
        return m_whole == column.m_whole ? equal : Likeness::Different;
    }
    constexpr double floatPrecision = 2e-7;
    const double distance = std::abs(m_number - column.m_number);
    if (distance == 0) {
        return equal;
    }
    if (distance <= floatPrecision * std::abs(column.m_number)) {
        // A float has about seven digits. Where the column's own last digit differs, it may be another value.
        return distance < std::pow(10.0, -column.decimals()) / 2 || column.decimals() > 6 ? equal : Likeness::Alike;
    }
    const bool isRounded = decimals() < column.decimals() && distance < std::pow(10.0, -decimals()) * (1 - 1e-6);
    return isRounded ? Likeness::Alike : Likeness::Different;
}

std::optional<Milliseconds> Scalar::timeNear(Milliseconds near) const
{
    if (!isNumber()) {
        return time();
    }
    constexpr double millisecondsPerUnit[] = {86'400'000, 1000, 1, 1e-3, 1e-6};
    const auto distanceIn = [&](double unit) {
        return std::abs(m_number * unit - static_cast<double>(near.count()));
    };
    const double moment = m_number * std::ranges::min(millisecondsPerUnit, {}, distanceIn);
    return std::abs(moment) < 1e15 ? std::optional(Milliseconds(std::llround(moment))) : std::nullopt;
}

Likeness Scalar::timeLikenessTo(const Scalar &column) const
{
    const std::optional<Milliseconds> exact = column.timeNear(time().value_or(0ms));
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
    return time() && column.m_text.starts_with(m_text) ? Likeness::Alike : Likeness::Different;
}

bool Scalar::sortsBefore(const Scalar &other) const
{
    const bool hasSize = form() != Form::Words;
    if (hasSize != (other.form() != Form::Words)) {
        return hasSize;
    }
    if (hasSize && std::pair(m_number, m_whole) != std::pair(other.m_number, other.m_whole)) {
        return std::pair(m_number, m_whole) < std::pair(other.m_number, other.m_whole);
    }
    return comesBefore(m_text, other.m_text);
}

std::vector<Scalar> Scalar::itemsBetween(QChar separator, bool withDefaults) const
{
    const QString plain = text();
    const QString list = m_isList ? plain : itemsOfJsonArray(plain, unitSeparator).value_or(plain);
    std::vector<Scalar> items;
    for (const QStringView whole : qTokenize(list, QChar(unitSeparator))) {
        for (const QStringView part : qTokenize(whole, separator)) {
            Scalar item = ofUtf8(m_kind, part.trimmed().toUtf8().toStdString(), m_isCut);
            item.m_isTruth = m_isTruth;
            if (!item.m_text.empty() && (withDefaults || !item.isDefault())) {
                items.push_back(std::move(item));
            }
        }
    }
    std::ranges::sort(items, &Scalar::sortsBefore);
    items.erase(std::ranges::unique(items, {}, &Scalar::m_text).begin(), items.end());
    return items;
}

QString Scalar::separators() const
{
    QString possible = QChar(unitSeparator);
    if (!m_isList && m_kind == ValueKind::Text) {
        std::ranges::copy_if(QStringView(u",;|\t\n /#:，、"), std::back_inserter(possible),
                             [whole = text()](QChar separator) { return whole.contains(separator); });
    }
    return possible;
}

/// An item may hold the separator itself, so both sides are split at it.
Likeness Scalar::setLikenessTo(const Scalar &column) const
{
    const bool withDefaults = !column.m_hasNullItem;
    Likeness best = Likeness::Different;
    for (const QChar separator : m_isList ? column.separators() : separators()) {
        const std::vector<Scalar> held = itemsBetween(separator, withDefaults);
        const std::vector<Scalar> wanted = column.itemsBetween(separator, withDefaults);
        Likeness worst = held.size() == wanted.size() ? Likeness::Same : Likeness::Different;
        for (size_t item = 0; item < held.size() && worst != Likeness::Different; ++item) {
            worst = std::min(worst, held[item].likenessTo(wanted[item]));
        }
        best = std::max(best, worst);
        if (best == Likeness::Same) {
            break;
        }
    }
    return best;
}

bool Scalar::holds(const Scalar &item) const
{
    return std::ranges::any_of(separators(), [&](QChar separator) {
        const std::vector<Scalar> held = itemsBetween(separator, true);
        return std::ranges::all_of(item.itemsBetween(separator, true), [&held](const Scalar &part) {
            return std::ranges::any_of(held,
                                       [&part](const Scalar &each) { return each.likenessTo(part) == Likeness::Same; });
        });
    });
}

bool Scalar::isBefore(const Scalar &column) const
{
    const std::optional<Milliseconds> exact = column.time();
    const std::optional<Milliseconds> held = exact ? timeNear(*exact) : std::nullopt;
    return held && held < exact;
}

} // namespace joinwatch::compare
