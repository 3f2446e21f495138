#include "models/sql/lexer.h"

#include "models/core/text.h"

#include <algorithm>

namespace joinwatch::sql {
namespace {

bool isDigit(QChar character)
{
    return character >= u'0' && character <= u'9';
}

/// Text pasted from a web page or saved by Notepad holds no-break spaces and byte order marks.
bool isBlank(QChar character)
{
    return character.isSpace() || character == QChar::ByteOrderMark;
}

bool isNameCharacter(QChar character)
{
    return character.isLetterOrNumber() || character == u'_' || character == u'$'
           || (character.unicode() >= 0x80 && !isBlank(character));
}

QString unescaped(QChar character)
{
    if (character == u'%' || character == u'_') {
        return QString(u'\\') + character; // These keep their backslash, for LIKE.
    }
    const qsizetype index = QStringView(u"0bnrtZ").indexOf(character);
    return index < 0 ? character : QChar(u"\0\b\n\r\t\x1a"[index]);
}

class Lexer
{
public:
    Lexer(const QString &text, int firstLine)
        : m_text(text)
        , m_line(firstLine)
    {}

    std::vector<Token> read()
    {
        while (m_offset < m_text.size()) {
            const qsizetype begin = m_offset;
            if (!skipBlankOrComment()) {
                Token token = readToken();
                token.span = {begin, m_offset, m_line};
                m_tokens.push_back(std::move(token));
            }
            m_line += static_cast<int>(m_text.sliced(begin, m_offset - begin).count(u'\n'));
        }
        if (m_inExecutableComment) {
            throw unclosedComment();
        }
        const int lastLine = m_tokens.empty() ? m_line : m_tokens.back().span.line;
        m_tokens.push_back({Token::Kind::End, {}, {m_offset, m_offset, lastLine}});
        return std::move(m_tokens);
    }

private:
    Error unclosedComment() const { return errorAt(m_line, Text::tr("A comment is not closed.")); }

    QChar peek(qsizetype ahead = 0) const
    {
        return m_offset + ahead < m_text.size() ? m_text[m_offset + ahead] : QChar();
    }

    bool take(QStringView start)
    {
        const bool found = m_text.sliced(m_offset).startsWith(start);
        m_offset += found ? start.size() : 0;
        return found;
    }

    void skipWhile(bool (*matches)(QChar))
    {
        while (matches(peek())) {
            ++m_offset;
        }
    }

    bool skipThrough(QStringView end)
    {
        const qsizetype found = m_text.indexOf(end, m_offset);
        m_offset = found < 0 ? m_text.size() : found + end.size();
        return found >= 0;
    }

    bool skipBlankOrComment()
    {
        if (isBlank(peek())) {
            skipWhile(isBlank);
        } else if (peek() == u'#' || (peek() == u'-' && peek(1) == u'-' && peek(2) <= u' ')) {
            skipThrough(u"\n");
        } else if (take(u"/*!") || take(u"/*M!")) {
            m_inExecutableComment = true;
            // Fewer than five digits are no version, but code.
            const qsizetype afterMark = m_offset;
            skipWhile(isDigit);
            m_offset = m_offset - afterMark < 5 ? afterMark : std::min(m_offset, afterMark + 6);
        } else if (take(u"/*")) {
            if (!skipThrough(u"*/")) {
                throw unclosedComment();
            }
        } else if (m_inExecutableComment && take(u"*/")) {
            m_inExecutableComment = false;
        } else {
            return false;
        }
        return true;
    }

    QString readQuoted()
    {
        const QChar quote = m_text[m_offset++];
        QString value;
        while (m_offset < m_text.size()) {
            const QChar character = m_text[m_offset++];
            if (character == u'\\' && quote != u'`' && m_offset < m_text.size()) {
                value += unescaped(m_text[m_offset++]);
            } else if (character != quote || take(QStringView(&quote, 1))) {
                value += character;
            } else {
                return value;
            }
        }
        throw errorAt(m_line, Text::tr("The quote %1 is not closed.").arg(quote));
    }

    /// Leaves the offset alone if the digits begin a name, as in `2nd_price`.
    bool takeNumber()
    {
        const qsizetype begin = m_offset;
        skipWhile(isDigit);
        bool isWhole = !take(u".");
        skipWhile(isDigit);
        const qsizetype signLength = peek(1) == u'-' || peek(1) == u'+' ? 1 : 0;
        if (peek().toLower() == u'e' && isDigit(peek(1 + signLength))) {
            m_offset += 1 + signLength;
            skipWhile(isDigit);
            isWhole = false;
        }
        m_offset = isWhole && isNameCharacter(peek()) ? begin : m_offset;
        return m_offset > begin;
    }

    bool adjoins(bool (*matches)(const Token &)) const
    {
        return !m_tokens.empty() && m_tokens.back().span.end == m_offset && matches(m_tokens.back());
    }

    using TokenKind = Token::Kind; // With a qualified return type, lupdate loses the context of tr().

    TokenKind readUnquoted()
    {
        using enum Token::Kind;
        const QChar first = peek();
        const bool followsDot = adjoins([](const Token &token) { return token.is("."); });
        const bool followsName =
            adjoins([](const Token &token) { return token.kind == Word || token.kind == QuotedName; });

        if (!followsDot && (take(u"0x") || take(u"0b"))) {
            skipWhile(isNameCharacter);
            return Bits;
        }
        if (QStringView(u"xXbB").contains(first) && peek(1) == u'\'') {
            ++m_offset;
            readQuoted();
            return Bits;
        }
        if (((isDigit(first) && !followsDot) || (first == u'.' && isDigit(peek(1)) && !followsName)) && takeNumber()) {
            return Number;
        }
        if (take(u"${") || take(u"{")) {
            if (!skipThrough(u"}")) {
                throw errorAt(m_line, Text::tr("A brace is not closed."));
            }
            return Parameter;
        }
        if (take(u"?") || (isNameCharacter(peek(1)) && take(u":"))) {
            skipWhile(isNameCharacter);
            return Parameter;
        }
        if (take(u"@@") || take(u"@")) {
            skipWhile([](QChar character) { return isNameCharacter(character) || character == u'.'; });
            return Variable;
        }
        if (isNameCharacter(first)) {
            skipWhile(isNameCharacter);
            return Word;
        }
        for (const char16_t *symbol :
             {u"<=>", u"->>", u"->", u"<=", u">=", u"<>", u"!=", u"<<", u">>", u"&&", u"||", u":="}) {
            if (take(symbol)) {
                return Symbol;
            }
        }
        ++m_offset;
        return Symbol;
    }

    Token readToken()
    {
        if (peek() == u'`') {
            return {Token::Kind::QuotedName, readQuoted()};
        }
        if (peek() == u'\'' || peek() == u'"') {
            return {Token::Kind::String, readQuoted()};
        }
        const qsizetype begin = m_offset;
        const Token::Kind kind = readUnquoted();
        return {kind, m_text.sliced(begin, m_offset - begin).toString()};
    }

    const QStringView m_text;
    qsizetype m_offset = 0;
    int m_line;
    bool m_inExecutableComment = false;
    std::vector<Token> m_tokens;
};

} // namespace

bool Token::is(const char *keywordOrSymbol) const
{
    const QLatin1StringView wanted(keywordOrSymbol);
    return (kind == Kind::Word || kind == Kind::Symbol) && text.size() == wanted.size()
           && text.compare(wanted, Qt::CaseInsensitive) == 0;
}

bool Token::isOneOf(std::initializer_list<const char *> choices) const
{
    return std::ranges::any_of(choices, [this](const char *choice) { return is(choice); });
}

Error errorAt(int line, const QString &problem)
{
    return Error(Text::tr("Line %1: %2").arg(QString::number(line), problem));
}

std::vector<Token> tokenise(const QString &text, int firstLine)
{
    if (text.size() > maxLength) {
        throw Error(Text::tr("The SQL is longer than %L1 characters.").arg(maxLength));
    }
    return Lexer(text, firstLine).read();
}

} // namespace joinwatch::sql
