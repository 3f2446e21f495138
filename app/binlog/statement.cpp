#include "app/binlog/statement.h"

#include <span>

namespace joinwatch {
namespace {

constexpr size_t maxTokens = 20000; // Table names come early; the rest of a long statement is data.

struct Token
{
    enum class Kind { Word, QuotedName, Other };

    Kind kind;
    Bytes text;

    bool is(Bytes keyword) const
    {
        return kind != Kind::QuotedName && text.size() == keyword.size()
               && qstrnicmp(text.data(), keyword.data(), text.size()) == 0;
    }
    bool isOneOf(std::initializer_list<Bytes> keywords) const
    {
        return std::ranges::any_of(keywords, [this](Bytes keyword) { return is(keyword); });
    }
    QString name() const
    {
        if (kind == Kind::Word) {
            return fromUtf8(text);
        }
        const QString quote(QLatin1Char(text.front()));
        return fromUtf8(text.substr(1, text.size() - 2)).replace(quote + quote, quote);
    }
};

using Tokens = std::span<const Token>;

bool isWordCharacter(char character)
{
    const auto byte = static_cast<unsigned char>(character);
    return byte >= 0x80 || std::isalnum(byte) != 0 || byte == '_' || byte == '$';
}

size_t quotedLength(Bytes sql)
{
    const char quote = sql.front();
    for (size_t index = 1; index < sql.size(); ++index) {
        const bool escapes = (sql[index] == '\\' && quote == '\'')
                             || (sql[index] == quote && index + 1 < sql.size() && sql[index + 1] == quote);
        if (escapes) {
            ++index;
        } else if (sql[index] == quote) {
            return index + 1;
        }
    }
    return sql.size();
}

/// The length of the space or comment that the text starts with. What /*! and /*M! enclose is code.
size_t ignoredLength(Bytes sql)
{
    const auto through = [&](Bytes end, size_t from) {
        return std::min(sql.find(end, from), sql.size() - end.size()) + end.size();
    };
    if (sql.starts_with("/*!") || sql.starts_with("/*M!")) {
        return std::min(sql.find_first_not_of("0123456789", sql.find('!') + 1), sql.size());
    }
    if (sql.starts_with("/*")) {
        return through("*/", 2);
    }
    if (sql.starts_with('#') || sql.starts_with("-- ") || sql.starts_with("--\n") || sql.starts_with("--\t")) {
        return through("\n", 1);
    }
    if (sql.starts_with("*/")) {
        return 2;
    }
    return std::isspace(static_cast<unsigned char>(sql.front())) != 0 ? 1 : 0;
}

std::vector<Token> tokenise(Bytes sql)
{
    std::vector<Token> tokens;
    while (!sql.empty() && tokens.size() < maxTokens) {
        if (const size_t ignored = ignoredLength(sql)) {
            sql.remove_prefix(ignored);
            continue;
        }
        Token token{Token::Kind::Other, sql.substr(0, 1)};
        if (isWordCharacter(sql.front())) {
            token = {Token::Kind::Word, Bytes(sql.begin(), std::ranges::find_if_not(sql, isWordCharacter))};
        } else if (sql.front() == '`' || sql.front() == '"' || sql.front() == '\'') {
            token = {sql.front() == '\'' ? Token::Kind::Other : Token::Kind::QuotedName,
                     sql.substr(0, quotedLength(sql))};
        }
        tokens.push_back(token);
        sql.remove_prefix(token.text.size());
    }
    return tokens;
}

Tokens upTo(Tokens tokens, std::initializer_list<Bytes> keywords)
{
    return {tokens.begin(), std::ranges::find_if(tokens, [&](const Token &token) { return token.isOneOf(keywords); })};
}

Tokens after(Tokens tokens, std::initializer_list<Bytes> keywords)
{
    return tokens.subspan(std::min(upTo(tokens, keywords).size() + 1, tokens.size()));
}

bool mentions(Tokens tokens, std::initializer_list<Bytes> keywords)
{
    return upTo(tokens, keywords).size() < tokens.size();
}

/// The names among the tokens, each qualified by its database.
std::vector<TablePattern> namesIn(Tokens tokens, Bytes defaultDatabase, size_t most = maxTokens)
{
    std::vector<TablePattern> names;
    for (size_t index = 0; index < tokens.size() && names.size() < most; ++index) {
        const Token &token = tokens[index];
        if (token.kind == Token::Kind::Other
            || token.isOneOf({"TABLE", "TABLES", "IF", "NOT", "EXISTS", "INTO", "IGNORE", "LOW_PRIORITY",
                              "HIGH_PRIORITY", "DELAYED", "QUICK", "FROM", "TO"})) {
            continue;
        }
        if (index + 2 < tokens.size() && tokens[index + 1].is(".") && tokens[index + 2].kind != Token::Kind::Other) {
            names.push_back({token.name(), tokens[index + 2].name()});
            index += 2;
        } else {
            names.push_back({fromUtf8(defaultDatabase), token.name()});
        }
    }
    return names;
}

/// The clauses of an ALTER TABLE, which commas outside parentheses divide.
std::vector<Tokens> clausesOf(Tokens tokens)
{
    std::vector<Tokens> clauses;
    size_t first = 0;
    int depth = 0;
    for (size_t index = 0; index <= tokens.size(); ++index) {
        if (index == tokens.size() || (depth == 0 && tokens[index].is(","))) {
            clauses.push_back(tokens.subspan(first, index - first));
            first = index + 1;
        } else {
            depth += static_cast<int>(tokens[index].is("(")) - static_cast<int>(tokens[index].is(")"));
        }
    }
    return clauses;
}

QStringList columnNamesIn(Tokens tokens, qsizetype most)
{
    QStringList names;
    for (const Token &token : tokens) {
        if (names.size() < most && token.kind != Token::Kind::Other
            && !token.isOneOf({"COLUMN", "IF", "EXISTS", "TO"})) {
            names.append(token.name());
        }
    }
    return names;
}

void classifyClause(Tokens clause, Bytes database, Statement &statement)
{
    // The first clause may follow options, such as NOWAIT.
    clause = clause.subspan(upTo(clause, {"ADD", "ALTER", "DROP", "MODIFY", "CHANGE", "RENAME", "CONVERT", "TRUNCATE",
                                          "EXCHANGE", "DISCARD", "IMPORT"})
                                .size());
    if (clause.size() < 2) {
        return;
    }
    const Token &verb = clause[0];
    const Token &object = clause[1];
    const Tokens rest = clause.subspan(1);
    const bool concernsIndex = object.isOneOf({"INDEX", "KEY", "FOREIGN", "CHECK", "CONSTRAINT"});
    const bool placesColumn = mentions(rest, {"FIRST", "AFTER"});
    Statement::Reshaping &reshaping = statement.reshaping;

    if (!verb.is("ADD") && object.isOneOf({"PARTITION", "TABLESPACE", "TABLE"})) {
        statement.kind = Statement::Kind::EmptiesTables;
        std::ranges::copy(namesIn(after(rest, {"TABLE"}), database, 1), std::back_inserter(statement.tables));
    } else if (verb.is("ADD")) {
        reshaping.shiftsColumns |= placesColumn;
    } else if (verb.is("DROP") && !concernsIndex && !object.is("PRIMARY")) {
        reshaping.shiftsColumns = true;
        reshaping.renamed += columnNamesIn(rest, 1);
    } else if (verb.isOneOf({"MODIFY", "CHANGE"})) {
        const QStringList names = columnNamesIn(rest, verb.is("CHANGE") ? 2 : 1);
        reshaping.reordersColumns |= placesColumn;
        reshaping.retyped += names;
        if (names.size() == 2 && names[0].compare(names[1], Qt::CaseInsensitive) != 0) {
            reshaping.renamed += names;
        }
    } else if (verb.is("CONVERT")) {
        reshaping.convertsText = true;
    } else if (verb.is("RENAME") && object.is("COLUMN")) {
        reshaping.renamed += columnNamesIn(rest, 2);
    } else if (verb.is("RENAME") && !concernsIndex) {
        reshaping.replacesTable = true;
        std::ranges::copy(namesIn(rest.subspan(object.is("AS") ? 1 : 0), database, 1),
                          std::back_inserter(statement.tables));
    }
}

Statement classifyAlter(Tokens rest, Bytes database, bool dropsDuplicates)
{
    Statement statement{.kind = Statement::Kind::ExtendsTables,
                        .verb = "ALTER TABLE",
                        .tables = namesIn(rest, database, 1),
                        .reshaping = {.replacesTable = dropsDuplicates}};
    // The table may be called as a clause begins.
    rest = rest.size() > 2 && rest.front().is("IF") ? rest.subspan(2) : rest;
    const size_t nameLength = rest.size() > 2 && rest[1].is(".") ? 3 : 1;
    for (const Tokens clause : clausesOf(rest.subspan(std::min(nameLength, rest.size())))) {
        classifyClause(clause, database, statement);
    }
    if (statement.kind == Statement::Kind::ExtendsTables && statement.reshaping != Statement::Reshaping()) {
        statement.kind = Statement::Kind::ReshapesTables;
    }
    return statement;
}

Statement classifyDefinition(const Token &first, Tokens rest, Bytes database)
{
    using enum Statement::Kind;
    const Tokens modifiers = upTo(rest, {"TABLE", "TABLES", "INDEX", "DATABASE", "SCHEMA"});
    const bool concernsTables =
        modifiers.size() < rest.size()
        && std::ranges::all_of(
            modifiers,
            [](const Token &token) {
                return token.isOneOf({"OR", "REPLACE", "ONLINE", "IGNORE", "UNIQUE", "FULLTEXT", "SPATIAL"});
            });
    if (!concernsTables) {
        return {};
    }
    const Token &object = rest[modifiers.size()];
    const QString verb = (fromUtf8(first.text) + u' ' + fromUtf8(object.text)).toUpper();
    rest = rest.subspan(modifiers.size() + 1);

    if (object.isOneOf({"DATABASE", "SCHEMA"})) {
        return first.is("DROP") ? Statement{DropsDatabase, verb, namesIn(rest, database, 1)} : Statement();
    }
    if (object.is("INDEX")) {
        return {ExtendsTables, verb, namesIn(after(rest, {"ON"}), database, 1)};
    }
    if (first.is("ALTER")) {
        return classifyAlter(rest, database, mentions(modifiers, {"IGNORE"}));
    }
    if (first.is("CREATE")) {
        // In row format, the server logs CREATE ... SELECT without its SELECT.
        const Statement::Kind kind = mentions(modifiers, {"REPLACE"}) ? ReshapesTables : ExtendsTables;
        return {mentions(rest, {"SELECT"}) ? EmptiesTables : kind,
                verb,
                namesIn(rest, database, 1),
                {},
                {.replacesTable = true}};
    }
    return {ReshapesTables, verb, namesIn(rest, database), {}, {.replacesTable = true}};
}

Statement classifyXa(Tokens rest)
{
    using enum Statement::Kind;
    static const std::pair<Bytes, Statement::Kind> verbs[] = {
        {"START", XaStart}, {"END", XaEnd}, {"COMMIT", XaCommit}, {"ROLLBACK", XaRollback}};
    Statement statement;
    for (const auto &[verb, kind] : verbs) {
        statement.kind = rest.front().is(verb) ? kind : statement.kind;
    }
    for (const Token &token : upTo(rest.subspan(1), {"ONE"})) {
        statement.name.append(token.text);
    }
    return statement;
}

Statement classifyTokens(Tokens tokens, Bytes database)
{
    using enum Statement::Kind;
    if (tokens.empty()) {
        return {};
    }
    const Token &first = tokens.front();
    const Tokens rest = tokens.subspan(1);
    const QString verb = fromUtf8(first.text).toUpper();

    if (first.is("COMMIT") || (first.is("ROLLBACK") && rest.empty())) {
        return {first.is("COMMIT") ? Commit : Rollback};
    }
    if (rest.empty()) {
        return {};
    }
    if (first.isOneOf({"SAVEPOINT", "ROLLBACK"}) && rest.back().kind != Token::Kind::Other) {
        return {.kind = first.is("SAVEPOINT") ? Savepoint : RollbackToSavepoint,
                .name = rest.back().name().toLower().toStdString()};
    }
    if (first.is("XA")) {
        return classifyXa(rest);
    }
    if (first.isOneOf({"INSERT", "REPLACE"})) {
        return {ChangesRows, verb, namesIn(rest, database, 1)};
    }
    if (first.is("LOAD")) {
        return {ChangesRows, verb, namesIn(after(rest, {"TABLE"}), database, 1)};
    }
    if (first.isOneOf({"UPDATE", "DELETE"})) {
        return {ChangesRows, verb, namesIn(upTo(rest, {"SET", "WHERE"}), database)};
    }
    if (first.is("WITH")) {
        return {ChangesRows, verb, namesIn(rest, database)};
    }
    if (first.isOneOf({"SELECT", "DO"})) {
        return {ChangesRows, verb};
    }
    if (first.is("TRUNCATE")) {
        return {EmptiesTables, verb, namesIn(rest, database, 1)};
    }
    if (first.isOneOf({"CREATE", "ALTER", "DROP", "RENAME"})) {
        return classifyDefinition(first, rest, database);
    }
    return {};
}

} // namespace

Statement classifyStatement(Bytes sql, Bytes defaultDatabase)
{
    const std::vector<Token> tokens = tokenise(sql);
    // MariaDB logs SET STATEMENT ... FOR <statement> as it was typed.
    const bool isWrapped = tokens.size() > 2 && tokens[0].is("SET") && tokens[1].is("STATEMENT");
    return classifyTokens(isWrapped ? after(tokens, {"FOR"}) : Tokens(tokens), defaultDatabase);
}

} // namespace joinwatch
