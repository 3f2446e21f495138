#include "models/sql/parser.h"

#include "models/core/text.h"

#include <QSet>

#include <algorithm>

namespace joinwatch::sql {
namespace {

/// Those of MySQL's reserved words that could else be taken for a column or an alias.
bool isReserved(const QString &word)
{
    static const QStringList list =
        QStringLiteral(
            "ALL AND AS ASC BETWEEN BY CASE COLLATE CROSS DESC DISTINCT DIV ELSE EXCEPT EXISTS FOR FORCE FROM "
            "GROUP HAVING IGNORE IN INNER INTERSECT INTERVAL INTO IS JOIN LEFT LIKE LIMIT LOCK MOD NATURAL NOT "
            "NULL ON OR ORDER OUTER PARTITION REGEXP RETURNING RIGHT RLIKE SELECT SEPARATOR SET STRAIGHT_JOIN "
            "THEN UNION USE USING WHEN WHERE WITH XOR")
            .split(u' ');
    static const QSet<QString> words(list.begin(), list.end());
    return words.contains(word.toUpper());
}

} // namespace

Parser::Parser(const QString &text, int firstLine)
    : m_text(text)
    , m_tokens(tokenise(text, firstLine))
{}

const Token &Parser::peek(size_t ahead) const
{
    return m_tokens[std::min(m_position + ahead, m_tokens.size() - 1)];
}

const Token &Parser::next()
{
    const Token &token = peek();
    m_position += atEnd() ? 0 : 1;
    return token;
}

bool Parser::accept(const char *keywordOrSymbol)
{
    return acceptOneOf({keywordOrSymbol});
}

bool Parser::accept(std::initializer_list<const char *> sequence)
{
    size_t ahead = 0;
    const bool found = std::ranges::all_of(sequence, [&](const char *wanted) { return peek(ahead++).is(wanted); });
    m_position += found ? sequence.size() : 0;
    return found;
}

bool Parser::acceptOneOf(std::initializer_list<const char *> choices)
{
    const bool found = peek().isOneOf(choices);
    m_position += found ? 1 : 0;
    return found;
}

void Parser::expect(const char *keywordOrSymbol)
{
    if (!accept(keywordOrSymbol)) {
        throw unexpected(QLatin1StringView(keywordOrSymbol));
    }
}

void Parser::expectEnd()
{
    while (accept(";") || accept({"\\", "G"})) {
    }
    if (!atEnd()) {
        throw unexpected(Text::tr("the end of the statement"));
    }
}

Error Parser::unexpected(const QString &wanted) const
{
    const Token &token = peek();
    if (atEnd()) {
        return errorAt(token.span.line, Text::tr("The SQL ends where %1 was expected.").arg(wanted));
    }
    const bool mayBeSecret =
        token.kind != Token::Kind::Symbol && (token.kind != Token::Kind::Word || !isReserved(token.text));
    const qsizetype lineStart = QStringView(m_text).first(token.span.begin).lastIndexOf(u'\n');
    return errorAt(token.span.line,
                   mayBeSecret ? Text::tr("Expected %1 at character %2.").arg(wanted).arg(token.span.begin - lineStart)
                               : Text::tr("Expected %1, but found %2.").arg(wanted, token.text));
}

bool Parser::atName() const
{
    return peek().kind == Token::Kind::QuotedName || (peek().kind == Token::Kind::Word && !isReserved(peek().text));
}

QString Parser::name()
{
    // After a dot, a reserved word is a name too.
    const bool isQualified = m_position > 0 && m_tokens[m_position - 1].is(".") && peek().kind == Token::Kind::Word;
    if (!isQualified && !atName()) {
        throw unexpected(Text::tr("a name"));
    }
    return next().text;
}

QStringList Parser::namesInParentheses()
{
    QStringList names;
    expect("(");
    do {
        names.append(name());
    } while (accept(","));
    expect(")");
    return names;
}

void Parser::skipToClosingParenthesis()
{
    for (int depth = 0; !atEnd() && (depth > 0 || !peek().is(")")); next()) {
        depth += static_cast<int>(peek().is("(")) - static_cast<int>(peek().is(")"));
    }
}

Span Parser::spanFrom(const Span &first) const
{
    return {first.begin, m_position == 0 ? first.begin : m_tokens[m_position - 1].span.end, first.line};
}

QString Parser::textOf(const Span &span) const
{
    QString text;
    auto token =
        std::ranges::partition_point(m_tokens, [&](const Token &each) { return each.span.begin < span.begin; });
    for (; token != m_tokens.end() && token->span.begin < span.end; ++token) {
        // Two minus signs that a comment or a line's end followed must not become the start of a comment.
        const bool couldOpenComment = !text.isEmpty() && token->is("-") && text.endsWith(u'-');
        if (!text.isEmpty() && (std::prev(token)->span.end < token->span.begin || couldOpenComment)) {
            text += u' ';
        }
        text += QStringView(m_text).sliced(token->span.begin, token->span.end - token->span.begin);
    }
    return text;
}

} // namespace joinwatch::sql
