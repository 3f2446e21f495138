#pragma once

#include "models/sql/change.h"

namespace joinwatch {

/// One UPDATE or DELETE whose parts are safe to put into a SELECT: none of them locks, writes, waits or calls anything
/// but the server's own functions of values.
class VettedStatement
{
public:
    /// Throws Error that names what it will not take.
    explicit VettedStatement(const QString &text);

    const sql::Change &change() const { return m_change; }
    /// Without comments.
    QByteArray sqlOf(const sql::Span &span) const { return m_parser.textOf(span).toUtf8(); }
    std::optional<qint64> limit() const { return m_limit; }
    /// The first function whose value can differ between two runs on the same rows. Empty if there is none.
    const QString &varyingFunction() const { return m_varyingFunction; }

    /// Throws Error if a server in this sql_mode would split the text otherwise than it was split here.
    void requireSameReadingIn(const QStringList &sqlModes) const;

private:
    void vetComments() const;
    void vetToken(size_t index) const;
    void vetCall(size_t index);
    void vetClauses();

    QString m_text;
    std::vector<sql::Token> m_tokens;
    sql::Parser m_parser;
    sql::Change m_change;
    std::optional<qint64> m_limit;
    QString m_varyingFunction;
};

} // namespace joinwatch
