#include "models/import/query.h"

#include "models/core/text.h"
#include "models/import/query_reader.h"

#include <algorithm>

namespace joinwatch::importing {
namespace {

void skipStatement(sql::Parser &parser)
{
    while (!parser.atEnd() && !parser.next().is(";")) {
    }
}

/// Reads up to the view's SELECT, and gives the names of its columns if it lists them.
QStringList readViewHeading(sql::Parser &parser)
{
    while (!parser.atEnd() && !parser.peek().isOneOf({"VIEW", "TABLE", "(", ";"})) {
        parser.next();
        parser.accept({"(", ")"}); // Of CURRENT_USER().
    }
    parser.expect("VIEW");
    parser.accept({"IF", "NOT", "EXISTS"});
    parser.column();
    const QStringList columns = parser.peek().is("(") ? parser.namesInParentheses() : QStringList();
    parser.expect("AS");
    return columns;
}

/// Text in another encoding does no harm in a comment, but would make a filter or a name silently wrong.
void requireDecoded(const sql::Parser &parser)
{
    for (size_t ahead = 0; parser.peek(ahead).kind != sql::Token::Kind::End; ++ahead) {
        if (parser.peek(ahead).text.contains(QChar::ReplacementCharacter)) {
            throw sql::errorAt(parser.peek(ahead).span.line, Text::tr("This is not UTF-8. Save the file as UTF-8."));
        }
    }
}

/// `a LEFT JOIN b ON ... WHERE b.x = 1` is an inner join, since the condition fails where b has no row.
void mergeNeededBlocks(Query &query, std::vector<int> parents)
{
    const auto isWithin = [&](int block, int outer) {
        while (block > outer) {
            block = parents[block];
        }
        return block == outer;
    };
    const auto mergeIntoParent = [&](int block) {
        const int parent = parents[block];
        for (Query::Table &table : query.tables) {
            table.block = table.block == block ? parent : table.block;
        }
        for (Term &term : query.terms) {
            term.block = term.block == block ? parent : term.block;
        }
        std::ranges::replace(parents, block, parent);
    };
    for (bool hasMerged = true; std::exchange(hasMerged, false);) {
        for (const Term &term : query.terms) {
            for (const int table : term.neededTables) {
                if (const int block = query.tables[table].block; block != term.block && isWithin(block, term.block)) {
                    mergeIntoParent(block);
                    hasMerged = true;
                }
            }
        }
    }
}

} // namespace

bool KnownTable::isUniqueOn(const QStringList &columnNames) const
{
    return std::ranges::any_of(uniqueKeys, [&](const QStringList &key) {
        return std::ranges::all_of(key, [&](const QString &part) { return columnNames.contains(part); });
    });
}

QString Excerpt::note(const QString &remark) const
{
    const QString sentence = text.isEmpty() ? remark : Text::tr("%1: %2").arg(remark, text);
    return view.isEmpty() ? noteAt(line, sentence) : Text::tr("View %1: %2").arg(view, sentence);
}

Query readQuery(const SyncConfig &config, const QString &database, const Catalog &catalog)
{
    sql::Parser parser(config.sql, config.firstLine);
    requireDecoded(parser);
    Query query{.database = database};
    while (parser.peek().isOneOf({"USE", "SET", "DROP", ";"})) {
        if (parser.accept("USE")) {
            query.database = parser.name();
        }
        skipStatement(parser);
    }
    const bool isView = parser.acceptOneOf({"CREATE", "ALTER"});
    const QStringList names = isView ? readViewHeading(parser) : QStringList();
    if (!parser.atSelect()) {
        throw sql::errorAt(parser.peek().span.line,
                           Text::tr("A SELECT was expected. JoinWatch imports a SELECT, a CREATE VIEW, a Canal adapter "
                                    "mapping with esMapping, or a Logstash pipeline with a jdbc input."));
    }
    const sql::Select select = parser.select();
    while (isView && parser.acceptOneOf({"WITH", "CASCADED", "LOCAL", "CHECK", "OPTION"})) {
    }
    parser.expectEnd();

    QueryReader reader(query, config, catalog);
    reader.read(select, parser, names);
    if (query.tables.empty()) {
        throw sql::errorAt(select.span.line, Text::tr("This SELECT reads no table."));
    }
    mergeNeededBlocks(query, reader.blockParents());
    return query;
}

} // namespace joinwatch::importing
