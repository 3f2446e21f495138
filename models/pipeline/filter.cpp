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

Error unreadableCondition(qsizetype number)
{
    return Error(Text::tr("Condition %1 is not of the form column=value. Use = != <> < <= > >=, quote values that hold "
                          "punctuation, and separate conditions with a plain comma. OR, AND, IN, LIKE, IS NULL and "
                          "functions are not supported.")
                     .arg(number));
}

} // namespace

std::vector<Condition> parseFilter(const QString &text)
{
    // A bare value excludes full-width commas and curly quotes, which would else become part of it unnoticed.
    static const QRegularExpression term(
        QStringLiteral(R"(\G\s*+(?<column>`(?:[^`]|``)++`|(?!\d+\b)[\w$]++)\s*+(?<sign><=|>=|!=|<>|=|<|>)\s*+)"
                       R"((?:(?<quoted>'(?:[^']|'')*+'|"(?:[^"]|"")*+"))"
                       R"(|(?<bare>[^,;'"()<>=!&|\x{FF0C}\x{2018}-\x{201D}]++))\s*+(?:,|\z))"),
        QRegularExpression::UseUnicodePropertiesOption);
    static const QRegularExpression keyword(QStringLiteral(R"(\s(?:and|or|in|like|is|between)\b)"),
                                            QRegularExpression::CaseInsensitiveOption);
    const QString terms = text.trimmed();
    std::vector<Condition> filter;
    for (qsizetype offset = 0; offset < terms.size();) {
        const QRegularExpressionMatch match = term.match(terms, offset);
        const QString bare = match.captured(u"bare").trimmed();
        if (!match.hasMatch() || bare.contains(keyword)) {
            throw unreadableCondition(std::ssize(filter) + 1);
        }
        const QString column = match.captured(u"column");
        const QString sign = match.captured(u"sign").replace("<>", "!=");
        Condition condition{column.startsWith(u'`') ? unquoted(column) : column,
                            static_cast<Comparison>(comparisonSigns().indexOf(sign)), std::nullopt};
        if (bare.isEmpty()) {
            condition.value = unquoted(match.captured(u"quoted"));
        } else if (bare.compare(u"null", Qt::CaseInsensitive) != 0) {
            condition.value = bare;
        } else if (condition.comparison != Comparison::Equal && condition.comparison != Comparison::NotEqual) {
            throw Error(Text::tr("Condition %1 compares with null, which needs = or !=.").arg(filter.size() + 1));
        }
        filter.push_back(condition);
        offset = match.capturedEnd();
    }
    return filter;
}

QString writeFilter(const std::vector<Condition> &filter)
{
    static const QRegularExpression plainColumn(QStringLiteral(R"(\A[A-Za-z_]\w*\z)"));
    static const QRegularExpression number(QStringLiteral(R"(\A-?\d+(\.\d+)?\z)"));
    QStringList terms;
    for (const Condition &condition : filter) {
        QString term = condition.column.contains(plainColumn) ? condition.column : enclosedIn(u'`', condition.column);
        term += comparisonSigns().at(static_cast<qsizetype>(condition.comparison));
        if (!condition.value) {
            term += u"null";
        } else {
            term += condition.value->contains(number) ? *condition.value : enclosedIn(u'\'', *condition.value);
        }
        terms.append(term);
    }
    return terms.join(u',');
}

} // namespace joinwatch
