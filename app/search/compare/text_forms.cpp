#include "app/search/compare/text_forms.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QVariant>

#include <bit>
#include <charconv>
#include <cmath>

namespace joinwatch::compare {
namespace {

bool isAsciiDigit(char character)
{
    return character >= '0' && character <= '9';
}

template <typename Number>
std::optional<Number> wholeTextAs(std::string_view text)
{
    text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
    Number number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// Takes the parts of a time off the front of a text. QDateTime would take twenty times as long.
class TimeText
{
public:
    explicit TimeText(std::string_view text)
        : m_rest(text)
    {}

    bool isRead() const { return m_isSound && m_rest.empty(); }

    bool takeOneOf(std::string_view characters)
    {
        const bool isThere = !m_rest.empty() && std::ranges::count(characters, m_rest.front()) > 0;
        m_rest.remove_prefix(isThere ? 1 : 0);
        return isThere;
    }

    int takeNumber(size_t digits, int most)
    {
        int number = 0;
        for (size_t digit = 0; digit < digits; ++digit) {
            m_isSound = m_isSound && digit < m_rest.size() && isAsciiDigit(m_rest[digit]);
            number = m_isSound ? number * 10 + m_rest[digit] - '0' : 0;
        }
        m_rest.remove_prefix(std::min(digits, m_rest.size()));
        m_isSound = m_isSound && number <= most;
        return number;
    }

    /// The seconds and the minutes may be left out.
    Milliseconds takeClock()
    {
        Milliseconds clock = std::chrono::hours(takeNumber(2, 24));
        if (takeOneOf(":") || hasDigit()) {
            clock += std::chrono::minutes(takeNumber(2, 59));
        }
        if (takeOneOf(":")) {
            clock += Seconds(takeNumber(2, 60));
        }
        if (takeOneOf(".,")) {
            for (int unit = 100; hasDigit(); unit /= 10) {
                clock += Milliseconds(unit * takeNumber(1, 9));
            }
        }
        return clock;
    }

private:
    bool hasDigit() const { return !m_rest.empty() && isAsciiDigit(m_rest.front()); }

    std::string_view m_rest;
    bool m_isSound = true;
};

/// The text must not be empty. A first byte begins with a 1 for each byte of its character, unless there is just one.
char32_t takeCharacter(std::string_view &text)
{
    const auto first = static_cast<uchar>(text.front());
    const int ones = std::countl_one(first);
    const size_t length = std::clamp<size_t>(ones, 1, text.size());
    char32_t character = first & (0x7fU >> ones);
    for (const char byte : text.substr(1, length - 1)) {
        character = character << 6U | (static_cast<uchar>(byte) & 0x3fU);
    }
    text.remove_prefix(length);
    return character <= QChar::LastValidCodePoint ? character : U'?';
}

/// The next letter or digit outside markup, in one case. Zero at the end.
char32_t takeLetter(std::string_view &text)
{
    while (!text.empty()) {
        if (const size_t tagEnd = text.front() == '<' ? text.find('>') : std::string_view::npos; tagEnd < text.size()) {
            text.remove_prefix(tagEnd + 1);
        } else if (const char32_t character = takeCharacter(text); QChar::isLetterOrNumber(character)) {
            return QChar::toCaseFolded(character);
        }
    }
    return 0;
}

} // namespace

std::optional<Milliseconds> timeIn(std::string_view text)
{
    const auto isDash = [text](size_t at) {
        return text[at] == '-' || text[at] == '/';
    };
    if (text.size() < 10 || !isDash(4) || !isDash(7)) {
        return std::nullopt;
    }
    TimeText parts(text);
    const std::chrono::year year(parts.takeNumber(4, 9999));
    parts.takeOneOf("-/");
    const int month = parts.takeNumber(2, 12);
    parts.takeOneOf("-/");
    const std::chrono::year_month_day date = year / month / parts.takeNumber(2, 31);
    Milliseconds time = std::chrono::sys_days(date).time_since_epoch();
    if (parts.takeOneOf("T ")) {
        time += parts.takeClock();
        parts.takeOneOf(" ");
        parts.takeOneOf("Z");
        if (parts.takeOneOf("+")) {
            time -= parts.takeClock();
        } else if (parts.takeOneOf("-")) {
            time += parts.takeClock();
        }
    }
    return parts.isRead() && date.ok() ? std::optional(time) : std::nullopt;
}

std::optional<qint64> wholeNumberIn(std::string_view text)
{
    return wholeTextAs<qint64>(text);
}

std::optional<double> numberIn(std::string_view text)
{
    const std::optional<double> number = wholeTextAs<double>(text);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<bool> truthOf(std::string_view text)
{
    constexpr std::pair<const char *, const char *> words[] = {{"1", "0"},    {"y", "n"},    {"t", "f"},
                                                               {"yes", "no"}, {"on", "off"}, {"true", "false"}};
    for (const auto &[yes, no] : words) {
        if (qstrnicmp(text.data(), std::ssize(text), yes) == 0) {
            return true;
        }
        if (qstrnicmp(text.data(), std::ssize(text), no) == 0) {
            return false;
        }
    }
    return std::nullopt;
}

qsizetype lettersIn(std::string_view text)
{
    qsizetype letters = 0;
    while (takeLetter(text) != 0) {
        ++letters;
    }
    return letters;
}

bool haveSameGist(std::string_view first, std::string_view second)
{
    constexpr qsizetype shortestExcerpt = 40;
    for (qsizetype shared = 0;; ++shared) {
        const char32_t ofFirst = takeLetter(first);
        const char32_t ofSecond = takeLetter(second);
        if (ofFirst == 0 || ofSecond == 0) {
            return ofFirst == ofSecond || shared >= shortestExcerpt;
        }
        if (ofFirst != ofSecond) {
            return false;
        }
    }
}

bool comesBefore(std::string_view first, std::string_view second)
{
    const bool byBytes = first < second;
    while (!first.empty() && !second.empty()) {
        const char32_t ofFirst = QChar::toCaseFolded(takeCharacter(first));
        const char32_t ofSecond = QChar::toCaseFolded(takeCharacter(second));
        if (ofFirst != ofSecond) {
            return ofFirst < ofSecond;
        }
    }
    return first.empty() && second.empty() ? byBytes : first.empty();
}

std::optional<QString> itemsOfJsonArray(const QString &text, QChar separator)
{
    const QJsonDocument json = text.startsWith(u'[') ? QJsonDocument::fromJson(text.toUtf8()) : QJsonDocument();
    if (!json.isArray()) {
        return std::nullopt;
    }
    QStringList items;
    for (const QJsonValue item : json.array()) {
        items.append(item.toVariant().toString());
    }
    return items.join(separator);
}

} // namespace joinwatch::compare
