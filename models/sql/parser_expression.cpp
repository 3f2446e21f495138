#include "models/sql/nested.h"

#include <algorithm>

namespace joinwatch::sql {

/// From the loosest binding to the tightest.
enum class Parser::Precedence {
    None,
    Assignment,
    Or,
    Xor,
    And,
    Not,
    Comparison,
    Predicate,
    BitOr,
    BitAnd,
    Shift,
    Sum,
    Product,
    BitXor,
    Prefix,
    Suffix
};

namespace {

QString canonicalOperator(const Token &token)
{
    static const std::pair<const char *, const char *> synonyms[] = {{"&&", "AND"}, {"||", "OR"},        {"<>", "!="},
                                                                     {"!", "NOT"},  {"RLIKE", "REGEXP"}, {"MOD", "%"}};
    const auto *synonym = std::ranges::find_if(synonyms, [&](const auto &pair) { return token.is(pair.first); });
    return synonym == std::end(synonyms) ? token.text.toUpper() : QString::fromLatin1(synonym->second);
}

} // namespace

Expression Parser::finished(Expression node, const Span &first)
{
    for (const auto *below : {&node.operands, &node.ordering}) {
        for (const Expression &operand : *below) {
            node.height = std::max(node.height, operand.height + 1);
        }
    }
    Nested::check(node.height, first);
    m_greatestHeight = std::max(m_greatestHeight, node.height);
    node.span = spanFrom(first);
    return node;
}

Expression Parser::applied(const QString &name, Expression operand, const Span &first)
{
    Expression node{Expression::Kind::Operator, name};
    node.operands.push_back(std::move(operand));
    return finished(std::move(node), first);
}

Expression Parser::expression()
{
    return expressionAbove(Precedence::None);
}

std::optional<Parser::Precedence> Parser::precedenceAhead() const
{
    using enum Precedence;
    static const std::pair<const char *, Precedence> operators[] = {{":=", Assignment},   {"OR", Or},
                                                                    {"||", Or},           {"XOR", Xor},
                                                                    {"AND", And},         {"&&", And},
                                                                    {"=", Comparison},    {"<=>", Comparison},
                                                                    {"!=", Comparison},   {"<>", Comparison},
                                                                    {"<", Comparison},    {"<=", Comparison},
                                                                    {">", Comparison},    {">=", Comparison},
                                                                    {"IS", Comparison},   {"NOT", Predicate},
                                                                    {"IN", Predicate},    {"BETWEEN", Predicate},
                                                                    {"LIKE", Predicate},  {"REGEXP", Predicate},
                                                                    {"RLIKE", Predicate}, {"|", BitOr},
                                                                    {"&", BitAnd},        {"<<", Shift},
                                                                    {">>", Shift},        {"+", Sum},
                                                                    {"-", Sum},           {"*", Product},
                                                                    {"/", Product},       {"%", Product},
                                                                    {"DIV", Product},     {"MOD", Product},
                                                                    {"^", BitXor},        {"COLLATE", Suffix},
                                                                    {"->", Suffix},       {"->>", Suffix}};
    const Token &token = peek();
    if ((token.is("MEMBER") && peek(1).is("OF")) || (token.is("SOUNDS") && peek(1).is("LIKE"))) {
        return Predicate;
    }
    const auto *found = std::ranges::find_if(operators, [&](const auto &pair) { return token.is(pair.first); });
    return found == std::end(operators) ? std::nullopt : std::optional(found->second);
}

Expression Parser::expressionAbove(Precedence floor)
{
    const Nested nested(*this);
    const Span first = peek().span;
    Expression left = prefixed();
    for (auto precedence = precedenceAhead(); precedence > floor; precedence = precedenceAhead()) {
        Expression node{Expression::Kind::Operator, canonicalOperator(next())};
        node.operands.push_back(std::move(left));
        readRightSide(node, *precedence);
        left = finished(std::move(node), first);
    }
    return left;
}

/// The node has its left side, and the first word of its operator.
void Parser::readRightSide(Expression &node, Precedence precedence)
{
    if (node.text == u"IS") {
        node.text += accept("NOT") ? u" NOT " : u" ";
        if (!peek().isOneOf({"NULL", "TRUE", "FALSE", "UNKNOWN"})) {
            throw unexpected(QStringLiteral("NULL"));
        }
        node.text += next().text.toUpper();
        return;
    }
    if (node.text == u"NOT" || node.text == u"MEMBER" || node.text == u"SOUNDS") {
        if (!peek().isOneOf({"IN", "BETWEEN", "LIKE", "REGEXP", "RLIKE", "OF"})) {
            throw unexpected(QStringLiteral("IN, BETWEEN, LIKE"));
        }
        node.text += u' ' + canonicalOperator(next());
    }
    if (node.text == u"COLLATE") {
        alias();
    } else if (node.text.endsWith(u"IN") && atSubquery()) {
        node.operands.push_back(subquery());
    } else if (node.text.endsWith(u"IN")) {
        expect("(");
        do {
            node.operands.push_back(expression());
        } while (accept(","));
        expect(")");
    } else {
        node.operands.push_back(expressionAbove(precedence));
    }

    if (node.text.endsWith(u"BETWEEN")) {
        expect("AND");
        node.operands.push_back(expressionAbove(precedence));
    } else if (node.text.endsWith(u"LIKE") && accept("ESCAPE")) {
        node.operands.push_back(expressionAbove(precedence));
    } else if (node.text == u"AND" || node.text == u"OR" || node.text == u"+") {
        while (precedenceAhead() == precedence && canonicalOperator(peek()) == node.text) {
            next();
            node.operands.push_back(expressionAbove(precedence));
        }
    }
}

Expression Parser::prefixed()
{
    const Span first = peek().span;
    if (accept("NOT")) {
        return applied(QStringLiteral("NOT"), expressionAbove(Precedence::Not), first);
    }
    if (peek().isOneOf({"-", "+", "~", "!", "BINARY"})) {
        const QString name = canonicalOperator(next());
        Expression operand = expressionAbove(Precedence::Prefix);
        if (name == u"-" && operand.kind == Expression::Kind::Number && !operand.text.startsWith(u'-')) {
            return finished({Expression::Kind::Number, name + operand.text}, first);
        }
        return applied(name, std::move(operand), first);
    }
    if (peek().isOneOf({"EXISTS", "ANY", "SOME", "ALL"}) && peek(1).is("(")) {
        const QString name = canonicalOperator(next());
        return applied(name, subquery(), first);
    }
    if (accept("INTERVAL")) {
        Expression amount = expression();
        // With several arguments it is the function of that name, which has no unit.
        const QString unit = amount.kind == Expression::Kind::List ? QString() : u' ' + name().toUpper();
        return applied("INTERVAL" + unit, std::move(amount), first);
    }
    return finished(primary(), first);
}

std::optional<Expression> Parser::literal()
{
    using enum Expression::Kind;
    const bool introduces =
        peek().kind == Token::Kind::Word && peek(1).kind == Token::Kind::String
        && (peek().isOneOf({"N", "DATE", "TIME", "TIMESTAMP", "_binary", "_latin1", "_ascii", "_gbk"})
            || peek().text.startsWith(u"_utf8", Qt::CaseInsensitive));
    if (introduces) {
        next();
    }
    switch (peek().kind) {
    case Token::Kind::String: {
        Expression node{String};
        while (peek().kind == Token::Kind::String) {
            node.text += next().text;
        }
        return node;
    }
    case Token::Kind::Number:
        return Expression{Number, next().text};
    case Token::Kind::Bits:
        return Expression{Bits, next().text};
    case Token::Kind::Variable:
        return Expression{Variable, next().text};
    case Token::Kind::Parameter:
        return Expression{Parameter, next().text};
    default:
        break;
    }
    if (peek().isOneOf({"TRUE", "FALSE"})) {
        return Expression{Number, next().is("TRUE") ? "1" : "0"};
    }
    return accept("NULL") ? std::optional(Expression{Null}) : std::nullopt;
}

Expression Parser::primary()
{
    if (std::optional<Expression> value = literal()) {
        return std::move(*value);
    }
    if (peek().is("(")) {
        return atSubquery() ? subquery() : parenthesised();
    }
    if (accept("CASE")) {
        return caseExpression();
    }
    const bool namesFunction = atName() || peek().isOneOf({"LEFT", "RIGHT", "MOD"});
    if (namesFunction && (peek(1).is("(") || (peek(1).is(".") && peek(3).is("(")))) {
        return call();
    }
    if (peek().isOneOf({"CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "CURRENT_USER", "LOCALTIME",
                        "LOCALTIMESTAMP", "UTC_DATE", "UTC_TIME", "UTC_TIMESTAMP", "DEFAULT"})) {
        return {Expression::Kind::Call, next().text.toUpper()};
    }
    if (!atName() && !peek().is("*")) {
        throw unexpected(Text::tr("a column or a value"));
    }
    return column();
}

Expression Parser::column()
{
    const Span first = peek().span;
    Expression node{Expression::Kind::Column};
    do {
        node.database = std::exchange(node.table, std::exchange(node.text, {}));
        if (accept("*")) {
            node.kind = Expression::Kind::Star;
            break;
        }
        node.text = name();
    } while (node.database.isEmpty() && accept("."));
    return finished(std::move(node), first);
}

Expression Parser::parenthesised()
{
    Expression list{Expression::Kind::List};
    expect("(");
    do {
        list.operands.push_back(expression());
    } while (accept(","));
    expect(")");
    return list.operands.size() == 1 ? std::move(list.operands.front()) : std::move(list);
}

Expression Parser::subquery()
{
    const Span first = peek().span;
    const int outerHeight = std::exchange(m_greatestHeight, 0);
    Expression node{.kind = Expression::Kind::Subquery, .select = selectInParentheses()};
    node.height = std::exchange(m_greatestHeight, outerHeight) + 1;
    return finished(std::move(node), first);
}

Expression Parser::caseExpression()
{
    Expression node{Expression::Kind::Operator, "CASE"};
    accept("WHEN");
    do {
        node.operands.push_back(expression());
    } while (acceptOneOf({"WHEN", "THEN", "ELSE"}));
    expect("END");
    return node;
}

Expression Parser::call()
{
    Expression node{Expression::Kind::Call, next().text};
    if (accept(".")) {
        node.database = std::exchange(node.text, name());
    }
    node.text = node.text.toUpper();
    expect("(");
    if (!peek().is(")")) {
        readArguments(node);
    }
    expect(")");
    if (node.text == u"MATCH" && accept({"AGAINST", "("})) {
        node.operands.push_back(expressionAbove(Precedence::Predicate));
        while (acceptOneOf({"IN", "NATURAL", "LANGUAGE", "BOOLEAN", "MODE", "WITH", "QUERY", "EXPANSION"})) {
        }
        expect(")");
    }
    if (accept("OVER")) {
        readWindow(node);
    }
    return node;
}

/// Some functions take keywords, units and types among their arguments. Those leave no operand.
void Parser::readArguments(Expression &node)
{
    node.distinct = accept("DISTINCT");
    acceptOneOf({"ALL", "LEADING", "TRAILING", "BOTH"});
    if (node.isCall("EXTRACT") || node.isCall("TIMESTAMPADD") || node.isCall("TIMESTAMPDIFF")
        || node.isCall("GET_FORMAT")) {
        name();
        accept(",");
    }
    accept("FROM");
    do {
        node.operands.push_back(node.isCall("POSITION") ? expressionAbove(Precedence::Predicate) : expression());
    } while (!node.isCall("CONVERT") && acceptOneOf({",", "FROM", "FOR", "IN"}));

    for (Ordering &ordering : orderByClause()) {
        node.ordering.push_back(std::move(ordering.value));
    }
    if (accept("SEPARATOR")) {
        expression();
    }
    limitClause();
    if (acceptOneOf({"AS", "USING", "RETURNING", ","})) {
        skipToClosingParenthesis();
    }
}

void Parser::readWindow(Expression &node)
{
    node.windowed = true;
    if (!accept("(")) {
        name();
        return;
    }
    while (accept({"PARTITION", "BY"}) || accept({"ORDER", "BY"})) {
        for (Ordering &ordering : orderings()) {
            node.ordering.push_back(std::move(ordering.value));
        }
    }
    skipToClosingParenthesis();
    expect(")");
}

} // namespace joinwatch::sql
