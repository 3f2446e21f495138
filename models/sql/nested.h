#pragma once

#include "models/core/text.h"
#include "models/sql/parser.h"

namespace joinwatch::sql {

/// Counts one level of the parser's recursion for as long as it lives.
class Parser::Nested
{
public:
    explicit Nested(Parser &parser)
        : m_nesting(parser.m_nesting)
    {
        check(++m_nesting, parser.peek().span);
    }
    ~Nested() { --m_nesting; }
    Q_DISABLE_COPY_MOVE(Nested)

    static void check(int nesting, const Span &where)
    {
        if (nesting > maxNesting) {
            throw errorAt(where.line, Text::tr("The SQL is nested more than %1 deep.").arg(maxNesting));
        }
    }

private:
    int &m_nesting;
};

} // namespace joinwatch::sql
