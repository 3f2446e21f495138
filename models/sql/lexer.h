#pragma once

#include "models/core/error.h"

#include <QString>

#include <vector>

namespace joinwatch::sql {

/// In characters. Longer text is refused before it is read.
constexpr qsizetype maxLength = 1'000'000;

/// A stretch of the source text.
struct Span
{
    qsizetype begin = 0;
    qsizetype end = 0;
    int line = 1; ///< Of its first character.
};

struct Token
{
    enum class Kind {
        Word,
        QuotedName,
        String,
        Number,
        Bits,      ///< 0x1F, x'1F', b'01'
        Variable,  ///< @name, @@name
        Parameter, ///< What a sync fills in: ?, :name, ${name}, {}
        Symbol,
        End,
    };

    Kind kind = Kind::End;
    QString text; ///< Strings and quoted names come without their quotes and escapes.
    Span span;

    /// Whether this is that keyword, in any case, or that symbol.
    bool is(const char *keywordOrSymbol) const;
    bool isOneOf(std::initializer_list<const char *> choices) const;
};

/// "Line 3: ...". The problem must not quote a string of the text, which could be a password.
Error errorAt(int line, const QString &problem);

/// Splits text as MySQL does in its default sql_mode; the last token is End. Comments are dropped, but what /*! and
/// /*M! enclose is code, whichever version they name. Throws Error.
std::vector<Token> tokenise(const QString &text, int firstLine = 1);

} // namespace joinwatch::sql
