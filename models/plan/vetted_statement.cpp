#include "models/plan/vetted_statement.h"

#include "models/core/format.h"
#include "models/core/text.h"
#include "models/plan/sql_functions.h"

#include <QRegularExpression>

namespace joinwatch {
namespace {

using TokenKind = sql::Token::Kind;

Error refusalAt(const sql::Span &span, const QString &what, const QString &reason)
{
    return sql::errorAt(span.line, Text::tr("%1 is refused. %2").arg(onOneLine(what), reason));
}

bool isSqlSymbol(const sql::Token &token)
{
    return QStringView(u"(),.;+-*/%^&|~!=<>").contains(token.text.front()) || token.is(":=");
}

} // namespace

// The checks go by tokens, since the parser passes over some of what a server would run.
VettedStatement::VettedStatement(const QString &text)
    : m_text(text)
    , m_tokens(sql::tokenise(text))
    , m_parser(text)
{
    vetComments();
    if (const sql::Token &first = m_tokens.front(); !first.isOneOf({"UPDATE", "DELETE", "WITH"})) {
        const QString reason = Text::tr("Only an UPDATE or a DELETE can be planned.");
        throw first.kind == TokenKind::Word ? refusalAt(first.span, first.text.toUpper(), reason) : Error(reason);
    }
    for (size_t index = 1; index + 1 < m_tokens.size(); ++index) {
        vetToken(index);
        vetCall(index);
    }
    m_change = sql::readChange(m_parser);
    vetClauses();
}

void VettedStatement::vetComments() const
{
    static const QRegularExpression executable(R"(/\*M?!|\bSET_VAR\s*\()", QRegularExpression::CaseInsensitiveOption);
    qsizetype gapBegin = 0;
    for (const sql::Token &token : m_tokens) {
        if (token.span.begin > gapBegin + 1
            && m_text.sliced(gapBegin, token.span.begin - gapBegin).contains(executable)) {
            throw refusalAt(token.span, Text::tr("An executable comment"),
                            Text::tr("What it does depends on the server. Write it as plain SQL."));
        }
        gapBegin = token.span.end;
    }
    if (m_text.contains(QChar::Null)) {
        throw Error(Text::tr("The SQL holds a zero byte. In a string, write it as \\0."));
    }
}

void VettedStatement::vetToken(size_t index) const
{
    const sql::Token &token = m_tokens[index];
    const sql::Token &next = m_tokens[index + 1];
    const auto refuseIf = [&token](bool applies, const QString &what, const QString &reason) {
        if (applies) {
            throw refusalAt(token.span, what, reason);
        }
    };
    if (token.kind == TokenKind::Symbol) {
        if (token.is(";") && !next.is(";") && next.kind != TokenKind::End) {
            throw refusalAt(next.span, Text::tr("A second statement"), Text::tr("Plan one at a time."));
        }
        if (!isSqlSymbol(token)) {
            throw refusalAt(token.span, Text::tr("The character %1").arg(token.text), Text::tr("It is not SQL."));
        }
    } else if (token.kind == TokenKind::Variable || token.kind == TokenKind::Parameter || token.is("CURRENT_USER")
               || token.is("CURRENT_ROLE")) {
        throw refusalAt(token.span, token.text, Text::tr("Its value belongs to another session. Write the value."));
    } else if (token.kind == TokenKind::Word) {
        const bool locks =
            (token.is("FOR") && next.isOneOf({"UPDATE", "SHARE"})) || (token.is("LOCK") && next.is("IN"));
        refuseIf(locks, Text::tr("A locking clause"), Text::tr("JoinWatch takes no locks. Leave it out."));
        refuseIf(token.is("INTO"), "INTO", Text::tr("It writes, and JoinWatch only reads."));
        refuseIf(token.is("RECURSIVE"), "RECURSIVE", Text::tr("It may never end."));
    }
}

void VettedStatement::vetCall(size_t index)
{
    const sql::Token &name = m_tokens[index];
    if (name.kind != TokenKind::Word && name.kind != TokenKind::QuotedName) {
        return;
    }
    const bool isPlainWord = name.kind == TokenKind::Word && !m_tokens[index - 1].is(".");
    FunctionKind kind = isPlainWord ? kindOfFunction(name.text) : FunctionKind::Unknown;
    if (!m_tokens[index + 1].is("(")) {
        const bool needsNoParentheses =
            name.isOneOf({"CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "LOCALTIME", "LOCALTIMESTAMP",
                          "UTC_DATE", "UTC_TIME", "UTC_TIMESTAMP", "OVER"});
        kind = isPlainWord && needsNoParentheses ? FunctionKind::Varying : FunctionKind::Pure;
    } else if (name.is("UNIX_TIMESTAMP") && kind == FunctionKind::Pure && m_tokens[index + 2].is(")")) {
        kind = FunctionKind::Varying;
    }

    if (kind == FunctionKind::Varying && m_varyingFunction.isEmpty()) {
        m_varyingFunction = name.text.toUpper();
    } else if (kind == FunctionKind::Unknown) {
        // `name (a, b) AS (` is no call, but a table of a WITH clause.
        const auto close = std::find_if(m_tokens.begin() + static_cast<qsizetype>(index), m_tokens.end(),
                                        [](const sql::Token &token) { return token.is(")"); });
        if (m_tokens.end() - close < 3 || !close[1].is("AS") || !close[2].is("(")) {
            throw refusalAt(name.span, name.text + "()",
                            Text::tr("Pricing would run it, and it is not known to be free of side effects."));
        }
    }
}

void VettedStatement::vetClauses()
{
    if (m_change.ignoresErrors) {
        throw refusalAt(m_change.headSpan, "IGNORE", Text::tr("Only running it shows which rows it skips."));
    }
    if (m_change.deletes && m_change.deleted.empty() && m_change.joins()) {
        throw Error(Text::tr("A DELETE with a join must name the table that loses rows: DELETE t FROM ..."));
    }
    if (m_change.joins() && (m_change.limit || !m_change.orderBy.empty())) {
        throw Error(Text::tr("ORDER BY and LIMIT are refused in a statement with a join, as MySQL refuses them."));
    }
    if (const std::optional<sql::Limit> &limit = m_change.limit) {
        bool isWhole = false;
        m_limit = sqlOf(limit->count.span).toLongLong(&isWhole);
        if (!isWhole || m_limit < 0 || limit->offset) {
            throw sql::errorAt(limit->span.line, Text::tr("LIMIT takes one whole number."));
        }
    }
}

void VettedStatement::requireSameReadingIn(const QStringList &sqlModes) const
{
    if (sqlModes.contains("ORACLE")) {
        throw Error(Text::tr("The server's sql_mode is ORACLE, whose grammar JoinWatch does not read."));
    }
    for (const sql::Token &token : m_tokens) {
        if (token.kind != TokenKind::String) {
            continue;
        }
        const QStringView written = QStringView(m_text).sliced(token.span.begin, token.span.end - token.span.begin);
        if (written.startsWith(u'"') && sqlModes.contains("ANSI_QUOTES")) {
            throw refusalAt(token.span, Text::tr("A double quote"),
                            Text::tr("The server's sql_mode has ANSI_QUOTES. Put names in backticks, and strings in "
                                     "single quotes."));
        }
        if (written.contains(u'\\') && sqlModes.contains("NO_BACKSLASH_ESCAPES")) {
            throw refusalAt(token.span, Text::tr("A backslash in a string"),
                            Text::tr("The server's sql_mode has NO_BACKSLASH_ESCAPES. Write it as CHAR(92)."));
        }
    }
}

} // namespace joinwatch
