#pragma once

#include "models/sql/syntax.h"

namespace joinwatch::sql {

/// Of parentheses, subqueries and operators. The server prints a view of 61 tables, its most, about 65 deep.
constexpr int maxNesting = 100;

/// Reads the parts of MySQL's grammar that statements are made of, from a position that moves on. It runs nothing.
/// Whatever does not fit throws Error with the line, after which the parser is of no more use.
class Parser
{
public:
    explicit Parser(const QString &text, int firstLine = 1);

    const Token &peek(size_t ahead = 0) const;
    const Token &next();
    bool atEnd() const { return peek().kind == Token::Kind::End; }
    /// Moves past a keyword or symbol if it comes next; past several if all do.
    bool accept(const char *keywordOrSymbol);
    bool accept(std::initializer_list<const char *> sequence);
    bool acceptOneOf(std::initializer_list<const char *> choices);
    void expect(const char *keywordOrSymbol);
    /// Allows semicolons, and the mysql client's \G.
    void expectEnd();
    Error unexpected(const QString &wanted) const;

    QString name();
    QStringList namesInParentheses();
    Expression expression();
    /// `name`, `table.name` or `database.table.name`, where the name may be a star.
    Expression column();
    /// What follows FROM, or UPDATE.
    std::vector<TableReference> tableReferences();
    /// Each of these three is empty unless its keyword comes next.
    std::vector<CommonTable> withClause();
    std::vector<Ordering> orderByClause();
    std::optional<Limit> limitClause();
    /// Whether SELECT or WITH comes next, after any opening parentheses.
    bool atSelect() const;
    Select select();

    /// From the start of `first` to the end of the last token read.
    Span spanFrom(const Span &first) const;
    /// The span's tokens as written, with one space for each gap. So it holds no comment, nor the marks of an
    /// executable one, and a server reads from it the tokens that were read here.
    QString textOf(const Span &span) const;

private:
    class Nested;
    enum class Precedence;

    bool atName() const;
    bool atSubquery() const;
    void skipToClosingParenthesis();
    QString alias();
    std::vector<Ordering> orderings();
    std::shared_ptr<const Select> selectInParentheses();
    Select selectBlock();
    void readSelectClauses(Select &block);
    TableReference tableFactor();
    void readTableName(TableReference &table);
    bool readJoin(TableReference &joined);
    void readJoinCondition(TableReference &joined);
    void readLateCondition(std::vector<TableReference> &tables);

    Expression finished(Expression node, const Span &first);
    Expression applied(const QString &name, Expression operand, const Span &first);
    Expression expressionAbove(Precedence floor);
    std::optional<Precedence> precedenceAhead() const;
    void readRightSide(Expression &node, Precedence precedence);
    Expression prefixed();
    Expression primary();
    std::optional<Expression> literal();
    Expression parenthesised();
    Expression subquery();
    Expression caseExpression();
    Expression call();
    void readArguments(Expression &node);
    void readWindow(Expression &node);

    QString m_text;
    std::vector<Token> m_tokens;
    size_t m_position = 0;
    int m_nesting = 0;
    int m_greatestHeight = 0; ///< Among the expressions of the subquery being read.
};

} // namespace joinwatch::sql
