#include "models/pipeline/filter.h"

#include "models/core/error.h"
#include "models/core/text.h"

#include <QRegularExpression>

namespace joinwatch {
namespace {

/// In the order of Comparison.
const QStringList &comparisonSigns()
{
    static const QStringList signs{"=", "!=", "<", "<=", ">", ">="};
    return signs;
}

QString unquoted(const QString &quoted)
{
    const QChar quote = quoted.front();
    return quoted.mid(1, quoted.size() - 2).replace(QString(2, quote), quote);
}

QString enclosedIn(QChar quote, QString text)
{
    return quote + text.replace(quote, QString(2, quote)) + quote;
}

/// Reads conditions that commas or AND divide, in Alibaba Cloud's syntax or as they stand in a WHERE clause.
class FilterReader
{
public:
    explicit FilterReader(const QString &text)
        : m_text(text.trimmed())
    {}

    std::vector<Condition> read()
    {
        static const QRegularExpression separator = pattern(R"(,|and\b(?!\s*+\z)|\z)");
        for (m_number = 1; m_offset < m_text.size(); ++m_number) {
            readCondition();
            expect(separator);
        }
        return m_filter;
    }

private:
    static QRegularExpression pattern(const char *alternatives)
    {
        return QRegularExpression(QStringLiteral(R"(\G\s*+(%1))").arg(QLatin1StringView(alternatives)),
                                  QRegularExpression::UseUnicodePropertiesOption
                                      | QRegularExpression::CaseInsensitiveOption);
    }

    std::optional<QString> take(const QRegularExpression &token)
    {
        const QRegularExpressionMatch match = token.match(m_text, m_offset);
        if (!match.hasMatch()) {
            return std::nullopt;
        }
        m_offset = match.capturedEnd();
        return match.captured(1);
    }

    QString expect(const QRegularExpression &token)
    {
        if (const std::optional<QString> text = take(token)) {
            return *text;
        }
        throw Error(Text::tr("Condition %1 is not of the form column=value. Use = != <> < <= > >=, IN, NOT IN or IS "
                             "[NOT] NULL, quote values that hold punctuation, and separate conditions with a plain "
                             "comma or AND. OR, LIKE, BETWEEN and functions are not supported.")
                        .arg(m_number));
    }

    /// Unset for null.
    std::optional<QString> readValue()
    {
        static const QRegularExpression quoted = pattern(R"('(?:[^']|'')*+'|"(?:[^"]|"")*+")");
        // A bare value excludes full-width commas and curly quotes, which would else become part of it unnoticed.
        static const QRegularExpression bare =
            pattern(R"((?:(?!\s(?:and|or|not|in|like|is|between)\b)[^,;'"()<>=!&|\x{FF0C}\x{2018}-\x{201D}])++)");
        if (const std::optional<QString> text = take(quoted)) {
            return unquoted(*text);
        }
        const QString text = expect(bare).trimmed();
        return text.compare(u"null", Qt::CaseInsensitive) == 0 ? std::nullopt : std::optional(text);
    }

    QStringList readList()
    {
        static const QRegularExpression next = pattern("[,)]");
        QStringList values;
        do {
            const std::optional<QString> value = readValue();
            if (!value) {
                throw Error(Text::tr("Condition %1 has null in its list. Use IS NULL or IS NOT NULL.").arg(m_number));
            }
            values.append(*value);
        } while (expect(next) == u",");
        return values;
    }

    void readCondition()
    {
        static const QRegularExpression name = pattern(R"(`(?:[^`]|``)++`|(?!\d+\b)[\w$]++)");
        static const QRegularExpression isNull = pattern(R"(is\s++null\b)");
        static const QRegularExpression isNotNull = pattern(R"(is\s++not\s++null\b)");
        static const QRegularExpression in = pattern(R"(in\s*+\()");
        static const QRegularExpression notIn = pattern(R"(not\s++in\s*+\()");
        static const QRegularExpression sign = pattern("<=|>=|!=|<>|=|<|>");

        const QString written = expect(name);
        const QString column = written.startsWith(u'`') ? unquoted(written) : written;
        if (take(isNull)) {
            m_filter.push_back({column, Comparison::Equal});
        } else if (take(isNotNull)) {
            m_filter.push_back({column, Comparison::NotEqual});
        } else if (take(in)) {
            const QStringList values = readList();
            m_filter.push_back({column, Comparison::Equal, values.first(), values.sliced(1)});
        } else if (take(notIn)) {
            for (const QString &value : readList()) {
                m_filter.push_back({column, Comparison::NotEqual, value});
            }
        } else {
            const auto comparison =
                static_cast<Comparison>(comparisonSigns().indexOf(expect(sign).replace("<>", "!=")));
            m_filter.push_back({column, comparison, readValue()});
            if (!m_filter.back().value && comparison != Comparison::Equal && comparison != Comparison::NotEqual) {
                throw Error(Text::tr("Condition %1 compares with null, which needs = or !=.").arg(m_number));
            }
        }
    }

    const QString m_text;
    qsizetype m_offset = 0;
    int m_number = 0;
    std::vector<Condition> m_filter;
};

QString writtenValue(const QString &value)
{
    static const QRegularExpression number(QStringLiteral(R"(\A-?\d+(\.\d+)?\z)"));
    return value.contains(number) ? value : enclosedIn(u'\'', value);
}

} // namespace

std::vector<Condition> parseFilter(const QString &text)
{
    return FilterReader(text).read();
}

QString writeFilter(const std::vector<Condition> &filter)
{
    static const QRegularExpression plainColumn(QStringLiteral(R"(\A[A-Za-z_]\w*\z)"));
    QStringList terms;
    for (const Condition &condition : filter) {
        QString term = condition.column.contains(plainColumn) ? condition.column : enclosedIn(u'`', condition.column);
        const QString value = condition.value ? writtenValue(*condition.value) : QStringLiteral("null");
        if (condition.otherValues.isEmpty()) {
            term += comparisonSigns().at(static_cast<qsizetype>(condition.comparison)) + value;
        } else {
            QStringList values{value};
            std::ranges::transform(condition.otherValues, std::back_inserter(values), writtenValue);
            term += " in (" + values.join(u',') + u')';
        }
        terms.append(term);
    }
    return terms.join(u',');
}

} // namespace joinwatch
