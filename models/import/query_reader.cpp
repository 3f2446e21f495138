#include "models/import/query_reader.h"

#include "models/core/masking.h"
#include "models/core/text.h"
#include "models/pipeline/pipeline_file.h"

#include <QRegularExpression>

#include <algorithm>

// SELECT and FROM. Expressions are in query_reader_values.cpp, and conditions in query_reader_terms.cpp.
namespace joinwatch::importing {
namespace {

/// Views and WITH can make a short text stand for a huge one, so the work is limited as well as the text.
constexpr size_t maxSteps = 500'000;
constexpr qsizetype longestExcerpt = 2000;

} // namespace

bool mayHoldPassword(const QString &sql)
{
    static const QRegularExpression words(QStringLiteral("passw|pwd|crypt"), QRegularExpression::CaseInsensitiveOption);
    return sql.contains(words);
}

void QueryReader::Relation::rename(const QStringList &names)
{
    positions.clear();
    for (size_t position = outputs.size(); position-- > 0;) {
        outputs[position].name = names.value(static_cast<qsizetype>(position), outputs[position].name);
        positions.insert(outputs[position].name.toLower(), position);
    }
}

const Value *QueryReader::Relation::find(const QString &name) const
{
    const auto found = positions.constFind(name.toLower());
    return found == positions.cend() ? nullptr : &outputs[*found].value;
}

QueryReader::QueryReader(Query &query, const SyncConfig &config, const Catalog &catalog)
    : m_query(query)
    , m_config(config)
    , m_catalog(catalog)
{}

void QueryReader::read(const sql::Select &select, const sql::Parser &parser, const QStringList &names)
{
    Relation result = readSelect(select, {&parser});
    result.rename(names);
    m_query.outputs = std::move(result.outputs);
    m_query.grouping = std::move(result.grouping);
}

QueryReader::Relation QueryReader::readSelect(const sql::Select &select, Scope scope, Purpose purpose)
{
    descend(select.span, scope);
    const auto ascend = qScopeGuard([this] { --m_depth; });
    const size_t firstTable = m_query.tables.size();
    scope.commonTables = select.with;
    readFrom(select.from, scope, scope.block);
    if (select.where) {
        readCondition(*select.where, scope, scope.block);
    }
    Relation result = readItems(select, scope);
    scope.selected = &result;
    if (select.having) {
        readCondition(*select.having, scope, scope.block);
    }
    result.grouping = groupingOf(select, result, scope);
    if (!select.groupBy.empty() || select.distinct) {
        fold(firstTable);
    }
    if (purpose == Purpose::Rows) {
        readLimit(select, result, scope);
    }
    for (const sql::Select &other : select.others) {
        m_query.notes.append(excerptOf(other.span, scope)
                                 .note(Text::tr("Left out, as only the first part of a UNION is "
                                                "imported")));
        spend(longestExcerpt, other.span, scope);
    }
    return result;
}

QueryReader::Relation QueryReader::readSubquery(const sql::Select &select, const Scope &scope, int block,
                                                Purpose purpose)
{
    const size_t firstTable = m_query.tables.size();
    Relation result = readSelect(select, scope.inner(block), purpose);
    fold(firstTable);
    return result;
}

void QueryReader::readFrom(const std::vector<sql::TableReference> &from, Scope &scope, int block)
{
    using enum sql::TableReference::Join;
    // A RIGHT JOIN makes all that precedes it optional, so the blocks are given out from the end.
    std::vector<int> tableBlocks(from.size());
    std::vector<int> conditionBlocks(from.size());
    for (size_t index = from.size(); index-- > 0;) {
        const sql::TableReference &table = from[index];
        tableBlocks[index] = table.join == Left ? newBlock(block, table.span, scope) : block;
        block = table.join == Right ? newBlock(block, table.span, scope) : block;
        conditionBlocks[index] = table.join == Left ? tableBlocks[index] : block;
    }

    const size_t first = scope.relations.size();
    for (size_t index = 0; index < from.size(); ++index) {
        const sql::TableReference &table = from[index];
        const size_t joined = scope.relations.size();
        spend(joined, table.span, scope);
        if (table.kind == sql::TableReference::Kind::Group) {
            descend(table.span, scope);
            readFrom(table.group, scope, tableBlocks[index]);
            --m_depth;
        } else {
            scope.relations.push_back(readRelation(table, scope, tableBlocks[index]));
            scope.relations.back().label = table.label();
        }
        const std::span relations(scope.relations);
        readUsing(table, relations.subspan(first, joined - first), relations.subspan(joined), scope,
                  conditionBlocks[index]);
        if (table.on) {
            readCondition(*table.on, scope, conditionBlocks[index]);
        }
    }
}

QueryReader::Relation QueryReader::readRelation(const sql::TableReference &table, const Scope &scope, int block)
{
    if (table.select) {
        return readSelect(*table.select, scope.inner(block));
    }
    if (table.argument) {
        return {.anyOutput = Value{valueOf(*table.argument, scope).inputs}};
    }
    for (const Scope *level = &scope; level != nullptr && table.database.isEmpty(); level = level->outer) {
        spend(level->commonTables.size(), table.span, scope);
        const auto common = std::ranges::find_if(level->commonTables, [&](const sql::CommonTable &each) {
            return each.name.compare(table.name, Qt::CaseInsensitive) == 0;
        });
        if (common != level->commonTables.end()) {
            const Scope earlier{scope.parser, scope.view, level->outer, {level->commonTables.begin(), common}};
            Relation relation = readSelect(*common->select, earlier.inner(block));
            relation.rename(common->columns);
            return relation;
        }
    }
    return readNamed(table, scope, block);
}

QueryReader::Relation QueryReader::readNamed(const sql::TableReference &table, const Scope &scope, int block)
{
    const QString database = table.database.isEmpty() ? m_query.database : table.database;
    if (database.isEmpty()) {
        throw errorAt(table.span, scope,
                      Text::tr("No database is named for %1. Set database in [mysql].").arg(table.name));
    }
    if (std::ssize(m_query.tables) > maxSecondaryTables) {
        throw errorAt(table.span, scope,
                      Text::tr("A pipeline can have at most %1 secondary tables.").arg(maxSecondaryTables));
    }
    const std::optional<KnownTable> known = m_catalog(database, table.name);
    if (!known) {
        throw errorAt(
            table.span, scope,
            Text::tr("There is no table %1.%2, or this account lacks SELECT on it.").arg(database, table.name));
    }
    spend(known->columns.size() + known->viewDefinition.size(), table.span, scope);

    Relation relation;
    if (!known->viewDefinition.isEmpty()) {
        sql::Parser parser(known->viewDefinition);
        relation = readSelect(parser.select(), {.parser = &parser, .view = known->name, .block = block});
    } else {
        const int index = static_cast<int>(m_query.tables.size());
        m_query.tables.push_back({*known, table.alias, excerptOf(table.span, scope), block});
        for (int position = 0; position < known->columns.size(); ++position) {
            const ColumnRef column{index, position};
            relation.outputs.push_back({{}, {{column}, column, column, {}, Concatenation{column}}});
        }
    }
    if (!table.partitions.isEmpty()) {
        m_query.notes.append(excerptOf(table.span, scope).note(Text::tr("Every partition is counted, not only these")));
    }
    relation.database = known->database;
    relation.rename(known->columns);
    return relation;
}

void QueryReader::readUsing(const sql::TableReference &table, std::span<Relation> left, std::span<Relation> right,
                            const Scope &scope, int block)
{
    const auto holderOf = [&](std::span<Relation> side, const QString &name) -> Relation * {
        spend(side.size(), table.span, scope);
        const auto found = std::ranges::find_if(side, [&](const Relation &relation) {
            return relation.find(name) != nullptr && !relation.repeatedByUsing.contains(name.toLower());
        });
        return found == side.end() ? nullptr : &*found;
    };
    QStringList names = table.usingColumns;
    for (const Relation &relation : table.natural ? right : std::span<Relation>()) {
        for (const Output &output : relation.outputs) {
            if (holderOf(left, output.name) != nullptr) {
                names.append(output.name);
            }
        }
    }
    for (const QString &name : std::as_const(names)) {
        Relation *earlier = holderOf(left, name);
        Relation *later = holderOf(right, name);
        if (earlier == nullptr || later == nullptr) {
            throw errorAt(table.span, scope, Text::tr("USING needs a column %1 on both sides.").arg(name));
        }
        addEquality(*earlier->find(name), *later->find(name), block, table.span, scope);
        (table.join == sql::TableReference::Join::Right ? earlier : later)->repeatedByUsing.insert(name.toLower());
    }
}

QueryReader::Relation QueryReader::readItems(const sql::Select &select, const Scope &scope)
{
    Relation result;
    for (const auto &[expression, alias] : select.items) {
        if (expression.kind != sql::Expression::Kind::Star) {
            const bool isNamed = alias.isEmpty() && expression.kind == sql::Expression::Kind::Column;
            result.outputs.push_back({isNamed ? expression.text : alias, valueOf(expression, scope)});
            continue;
        }
        bool isFound = expression.table.isEmpty();
        spend(scope.relations.size(), expression.span, scope);
        for (const Relation &relation : scope.relations) {
            if (!expression.table.isEmpty() && expression.table.compare(relation.label, Qt::CaseInsensitive) != 0) {
                continue;
            }
            isFound = true;
            for (const Output &output : relation.outputs) {
                spend(output.value.inputs.size() + 1, expression.span, scope);
                if (!expression.table.isEmpty() || !relation.repeatedByUsing.contains(output.name.toLower())) {
                    result.outputs.push_back(output);
                }
            }
            if (relation.anyOutput) {
                spend(relation.anyOutput->inputs.size(), expression.span, scope);
                result.outputs.push_back({{}, *relation.anyOutput});
            }
        }
        if (!isFound) {
            throw errorAt(expression.span, scope, Text::tr("No table is called %1 here.").arg(expression.table));
        }
    }
    result.rename({});
    return result;
}

std::set<ColumnRef> QueryReader::groupingOf(const sql::Select &select, const Relation &result, const Scope &scope)
{
    std::set<ColumnRef> columns;
    const auto add = [&columns](const Value &value) {
        if (value.column) {
            columns.insert(*value.column);
        }
    };
    for (const sql::Ordering &key : select.groupBy) {
        const size_t position = key.value.kind == sql::Expression::Kind::Number ? key.value.text.toUInt() : 0;
        const bool isPosition = position >= 1 && position <= result.outputs.size();
        add(isPosition ? result.outputs[position - 1].value : valueOf(key.value, scope));
    }
    if (!select.groupBy.empty()) {
        return columns;
    }
    if (select.distinct) {
        for (const Output &output : result.outputs) {
            add(output.value);
        }
        return columns;
    }
    return scope.relations.size() == 1 ? scope.relations.front().grouping : columns;
}

void QueryReader::readLimit(const sql::Select &select, Relation &result, const Scope &scope)
{
    // A sync's own paging and batches leave out no row for good.
    const bool isOutermost = scope.outer == nullptr && scope.view.isEmpty();
    if (!select.limit || isParameter(select.limit->count)
        || (select.limit->offset && isParameter(*select.limit->offset))
        || (isOutermost && !m_query.cursor.sources.empty())) {
        return;
    }
    m_query.notes.append(excerptOf(select.limit->span, scope).note(Text::tr("Left out, so every row is counted")));
    if (isOutermost) {
        return;
    }
    // Which rows it keeps is unknown, so no field can be compared with them.
    std::set<ColumnRef> order;
    for (const sql::Ordering &key : select.orderBy) {
        order.merge(valueOf(key.value, scope).inputs);
    }
    for (Output &output : result.outputs) {
        spend(order.size(), select.span, scope);
        output.value.held.reset();
        output.value.inputs.insert(order.begin(), order.end());
    }
}

void QueryReader::fold(size_t firstTable)
{
    for (Query::Table &table : std::span(m_query.tables).subspan(firstTable)) {
        table.isFolded = true;
    }
}

int QueryReader::newBlock(int parent, const sql::Span &where, const Scope &scope)
{
    if (std::ssize(m_blockParents) > maxConditions) {
        throw errorAt(where, scope, Text::tr("The SQL has more than %L1 subqueries and joins.").arg(maxConditions));
    }
    m_blockParents.push_back(parent);
    return static_cast<int>(m_blockParents.size()) - 1;
}

Excerpt QueryReader::excerptOf(const sql::Span &span, const Scope &scope) const
{
    const sql::Span start{span.begin, std::min(span.end, span.begin + longestExcerpt)};
    QString text = scope.parser->textOf(start).left(longestExcerpt);
    text = mayHoldPassword(text) ? maskSql(text) : text;
    return {span.line, scope.view, start.end < span.end ? text + u'…' : text};
}

Error QueryReader::errorAt(const sql::Span &span, const Scope &scope, const QString &problem) const
{
    return Error(Excerpt{span.line, scope.view}.note(problem));
}

void QueryReader::spend(size_t steps, const sql::Span &where, const Scope &scope)
{
    m_steps += steps;
    if (m_steps > maxSteps) {
        throw errorAt(where, scope,
                      Text::tr("With its views and stars written out, the SQL has more than %L1 parts.").arg(maxSteps));
    }
}

void QueryReader::descend(const sql::Span &where, const Scope &scope)
{
    spend(1, where, scope);
    // The parser allows as much again for each view or WITH, and a subquery is both an expression and a SELECT.
    if (++m_depth > 2 * sql::maxNesting) {
        throw errorAt(where, scope, Text::tr("The SQL is nested more than %1 deep.").arg(sql::maxNesting));
    }
}

} // namespace joinwatch::importing
