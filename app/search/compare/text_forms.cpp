#include "app/search/compare/text_forms.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QVariant>

namespace joinwatch::compare {
namespace {

bool isAsciiDigit(QChar character)
{
    return character >= u'0' && character <= u'9';
}

/// Takes the parts of a time off the front of a text. QDateTime would take twenty times as long.
class TimeText
{
public:
    explicit TimeText(QStringView text)
        : m_rest(text)
    {}

    bool isRead() const { return m_isSound && m_rest.isEmpty(); }

    bool takeOneOf(QStringView characters)
    {
        const bool isThere = !m_rest.isEmpty() && std::ranges::count(characters, m_rest.front()) > 0;
        m_rest = m_rest.mid(isThere ? 1 : 0);
        return isThere;
    }

    int takeNumber(qsizetype digits, int most)
    {
        int number = 0;
        for (qsizetype digit = 0; digit < digits; ++digit) {
            m_isSound = m_isSound && digit < m_rest.size() && isAsciiDigit(m_rest[digit]);
            number = m_isSound ? number * 10 + m_rest[digit].unicode() - u'0' : 0;
        }
        m_rest = m_rest.mid(digits);
        m_isSound = m_isSound && number <= most;
        return number;
    }

    /// The seconds and the minutes may be left out.
    Milliseconds takeClock()
    {
        Milliseconds clock = std::chrono::hours(takeNumber(2, 24));
        if (takeOneOf(u":") || hasDigit()) {
            clock += std::chrono::minutes(takeNumber(2, 59));
        }
        if (takeOneOf(u":")) {
            clock += Seconds(takeNumber(2, 60));
        }
        if (takeOneOf(u".,")) {
            for (int unit = 100; hasDigit(); unit /= 10) {
                clock += Milliseconds(unit * takeNumber(1, 9));
            }
        }
        return clock;
    }

private:
    bool hasDigit() const { return !m_rest.isEmpty() && isAsciiDigit(m_rest.front()); }

    QStringView m_rest;
    bool m_isSound = true;
};

/// The next letter or digit outside markup, in one case. Null at the end.
QChar takeLetter(QStringView &text)
{
    while (!text.isEmpty()) {
        const QChar first = text.front();
        const qsizetype tagEnd = first == u'<' ? text.indexOf(u'>') : 0;
        text = text.sliced(std::max<qsizetype>(tagEnd, 0) + 1);
        if (first.isLetterOrNumber()) {
            return first.toCaseFolded();
        }
    }
    return {};
}

} // namespace

std::optional<Milliseconds> timeIn(QStringView text)
{
    const auto isDash = [text](qsizetype at) {
        return text[at] == u'-' || text[at] == u'/';
    };
    if (text.size() < 10 || !isDash(4) || !isDash(7)) {
        return std::nullopt;
    }
    TimeText parts(text);
    const std::chrono::year year(parts.takeNumber(4, 9999));
    parts.takeOneOf(u"-/");
    const int month = parts.takeNumber(2, 12);
    parts.takeOneOf(u"-/");
    const std::chrono::year_month_day date = year / month / parts.takeNumber(2, 31);
    Milliseconds time = std::chrono::sys_days(date).time_since_epoch();
    if (parts.takeOneOf(u"T ")) {
        time += parts.takeClock();
        parts.takeOneOf(u" ");
        parts.takeOneOf(u"Z");
        if (parts.takeOneOf(u"+")) {
            time -= parts.takeClock();
        } else if (parts.takeOneOf(u"-")) {
            time += parts.takeClock();
        }
    }
    return parts.isRead() && date.ok() ? std::optional(time) : std::nullopt;
}

bool mayBeNumber(QStringView text)
{
    return !text.isEmpty() && (isAsciiDigit(text.back()) || text.back() == u'.') && !text.front().isLetter();
}

std::optional<bool> truthOf(QStringView text)
{
    constexpr std::pair<QStringView, QStringView> words[] = {{u"1", u"0"},    {u"y", u"n"},    {u"t", u"f"},
                                                             {u"yes", u"no"}, {u"on", u"off"}, {u"true", u"false"}};
    for (const auto &[yes, no] : words) {
        if (text.compare(yes, Qt::CaseInsensitive) == 0) {
            return true;
        }
        if (text.compare(no, Qt::CaseInsensitive) == 0) {
            return false;
        }
    }
    return std::nullopt;
}

qsizetype lettersIn(QStringView text)
{
    qsizetype letters = 0;
    while (!takeLetter(text).isNull()) {
        ++letters;
    }
    return letters;
}

bool haveSameGist(QStringView first, QStringView second)
{
    constexpr qsizetype shortestExcerpt = 40;
    for (qsizetype shared = 0;; ++shared) {
        const QChar ofFirst = takeLetter(first);
        const QChar ofSecond = takeLetter(second);
        if (ofFirst.isNull() || ofSecond.isNull()) {
            return ofFirst == ofSecond || shared >= shortestExcerpt;
        }
        if (ofFirst != ofSecond) {
            return false;
        }
    }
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
