#include "models/core/masking.h"

#include <QRegularExpression>

#include <algorithm>
#include <vector>

namespace joinwatch {
namespace {

/// Marks the literals and comments, given how a quoted string is read.
void markLiterals(const QString &statement, const QRegularExpression &tokens, std::vector<bool> &hidden)
{
    qsizetype scanned = 0;
    for (const QRegularExpressionMatch &token : tokens.globalMatch(statement)) {
        if (token.capturedLength(u"name") == 0) {
            std::fill(hidden.begin() + token.capturedStart(), hidden.begin() + token.capturedEnd(), true);
        }
        scanned = token.capturedEnd();
    }
    // Every character belongs to a token, so a rest means that matching gave up, as it does on broken UTF-16.
    std::fill(hidden.begin() + scanned, hidden.end(), true);
}

QRegularExpression sqlTokens(const char *strings)
{
    const QString comments = QStringLiteral(R"(/\*.*?(?:\*/|\z)|(?:#|--(?=\s))[^\n]*+)");
    const QString numbers = QStringLiteral(R"(\.?\d(?:[eE][-+]\d|[\w.])*+)");
    const QString rest = QStringLiteral(R"((?<name>`[^`]*+`|[\w$]++|.))");
    return QRegularExpression(QStringList{QString::fromLatin1(strings), comments, numbers, rest}.join(u'|'),
                              QRegularExpression::DotMatchesEverythingOption
                                  | QRegularExpression::UseUnicodePropertiesOption);
}

} // namespace

QString KeyMask::operator()(int table, const QString &key)
{
    qsizetype &number = m_numbers[{table, key}];
    if (number == 0) {
        number = m_numbers.size();
    }
    return QStringLiteral("#%1").arg(number);
}

QString maskSql(const QString &statement)
{
    // The session's NO_BACKSLASH_ESCAPES is unknown, so whatever is a literal under either reading is hidden.
    static const QRegularExpression withEscapes = sqlTokens(R"('(?:[^'\\]++|\\.?)*+'?|"(?:[^"\\]++|\\.?)*+"?)");
    static const QRegularExpression withoutEscapes = sqlTokens(R"('[^']*+'?|"[^"]*+"?)");
    std::vector<bool> hidden(statement.size());
    markLiterals(statement, withEscapes, hidden);
    markLiterals(statement, withoutEscapes, hidden);

    QString masked;
    for (qsizetype index = 0; index < statement.size(); ++index) {
        if (!hidden[index]) {
            masked += statement[index];
        } else if (index == 0 || !hidden[index - 1]) {
            masked += u'?';
        }
    }
    return masked;
}

} // namespace joinwatch
