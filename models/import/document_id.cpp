#include "models/import/document_id.h"

#include "models/core/text.h"
#include "models/import/join_tree.h"

#include <QRegularExpression>

#include <algorithm>

namespace joinwatch::importing {
namespace {

const Value *outputCalled(const Query &query, QStringView name)
{
    const auto found = std::ranges::find_if(
        query.outputs, [&](const Output &output) { return name.compare(output.name, Qt::CaseInsensitive) == 0; });
    return found == query.outputs.end() ? nullptr : &found->value;
}

/// Of a pattern such as "item-%{id}". It has no text if it names what the SELECT lacks.
Value valueOfPattern(const Query &query, const QString &pattern)
{
    constexpr qsizetype longestId = 512; // The engines' own limit.
    static const QRegularExpression part(QStringLiteral(R"(%\{([^}]*+)\}|[^%]++|%)"));
    if (pattern.size() > longestId) {
        return {};
    }
    Value id;
    Concatenation text;
    bool isText = true;
    for (const QRegularExpressionMatch &match : part.globalMatch(pattern)) {
        if (!match.hasCaptured(1)) {
            text.emplace_back(match.captured());
            continue;
        }
        const Value *value = outputCalled(query, match.capturedView(1));
        isText &= value != nullptr && value->text.has_value();
        if (value != nullptr) {
            id.inputs.insert(value->inputs.begin(), value->inputs.end());
            std::ranges::copy(value->text.value_or(Concatenation()), std::back_inserter(text));
        }
    }
    id.text = isText ? std::optional(text) : std::nullopt;
    return id;
}

/// The column of `table` that inner joins make equal to this one. Empty if there is none.
QString equalColumnIn(const Query &query, int table, ColumnRef column)
{
    std::vector<ColumnRef> equals{column};
    for (size_t index = 0; index < equals.size(); ++index) {
        const ColumnRef known = equals[index];
        if (known.table == table) {
            return query.nameOf(known);
        }
        for (const Term &term : query.terms) {
            if (term.block == 0 && term.equality && term.inputs.contains(known)) {
                const ColumnRef other = term.equality->first == known ? term.equality->second : term.equality->first;
                if (std::ranges::count(equals, other) == 0) {
                    equals.push_back(other);
                }
            }
        }
    }
    return {};
}

/// The tables that every row of the result has a row of.
std::vector<int> requiredTables(const Query &query)
{
    std::vector<int> tables;
    for (int table = 0; table < std::ssize(query.tables); ++table) {
        if (query.tables[table].block == 0) {
            tables.push_back(table);
        }
    }
    return tables;
}

/// Those of them whose row these columns single out.
std::vector<int> tablesKeyedBy(const Query &query, std::set<ColumnRef> columns)
{
    for (size_t before = 0; std::exchange(before, columns.size()) < columns.size();) {
        for (const Term &term : query.terms) {
            if (term.block == 0 && term.equality
                && (columns.contains(term.equality->first) || columns.contains(term.equality->second))) {
                columns.insert(term.inputs.begin(), term.inputs.end());
            }
        }
    }
    std::vector<QStringList> names(query.tables.size());
    for (const ColumnRef column : columns) {
        names[column.table].append(query.nameOf(column));
    }
    std::vector<int> tables = requiredTables(query);
    std::erase_if(tables, [&](int table) { return !query.tables[table].known.isUniqueOn(names[table]); });
    return tables;
}

/// Of orders and their lines, the lines: each has one order.
int finestOf(const Query &query, const std::vector<int> &tables)
{
    int finest = tables.front();
    JoinTree tree = joinTreeOf(query, finest);
    for (const int table : tables) {
        if (tree.nodes[table].isOneOfMany) {
            finest = table;
            tree = joinTreeOf(query, finest);
        }
    }
    return finest;
}

bool multipliesRowsOf(const Query &query, int root)
{
    const JoinTree tree = joinTreeOf(query, root);
    return std::ranges::any_of(
        tree.order, [&](int table) { return tree.nodes[table].isOneOfMany && !query.tables[table].isFolded; });
}

/// False unless the text is a prefix, and then columns of the table with one separator between them.
bool takeForm(const Query &query, const Concatenation &text, DocumentId &id)
{
    QStringList key;
    QStringList gaps{QString()};
    for (const auto &part : text) {
        if (const auto *column = std::get_if<ColumnRef>(&part)) {
            key.append(equalColumnIn(query, id.table, *column));
            gaps.append(QString());
        } else {
            gaps.last() += std::get<QString>(part);
        }
    }
    if (key.isEmpty() || key.contains(QString()) || key.removeDuplicates() > 0 || !gaps.takeLast().isEmpty()) {
        return false;
    }
    const QString prefix = gaps.takeFirst();
    if (gaps.count(gaps.value(0)) < gaps.size()) {
        return false;
    }
    id.key = key;
    id.prefix = prefix.isEmpty() ? std::nullopt : std::optional(prefix);
    id.separator = gaps.isEmpty() ? std::nullopt : std::optional(gaps.first());
    return true;
}

std::vector<int> primaryCandidates(const Query &query, const std::optional<Value> &statedId)
{
    if (std::vector<int> tables = statedId ? tablesKeyedBy(query, statedId->inputs) : std::vector<int>();
        !tables.empty()) {
        return tables;
    }
    if (!query.grouping.empty()) {
        return tablesKeyedBy(query, query.grouping);
    }
    if (statedId && !statedId->inputs.empty() && query.tables[statedId->inputs.begin()->table].block == 0) {
        return {statedId->inputs.begin()->table}; // No index says that it is unique, but the sync does.
    }
    const Value *called = outputCalled(query, u"id");
    if (std::vector<int> tables = called != nullptr ? tablesKeyedBy(query, called->inputs) : std::vector<int>();
        !tables.empty()) {
        return tables;
    }
    std::vector<int> tables = requiredTables(query);
    std::erase_if(tables, [&](int table) { return query.tables[table].isFolded; });
    return tables;
}

} // namespace

DocumentId documentIdOf(const Query &query, const SyncConfig &config)
{
    std::optional<Value> stated;
    if (!config.id.isEmpty()) {
        stated = valueOfPattern(query, config.id);
    } else if (const Value *value = outputCalled(query, u"_id")) {
        stated = *value;
    }

    DocumentId id;
    const std::vector<int> candidates = primaryCandidates(query, stated);
    const std::vector<int> required = requiredTables(query);
    id.table = !candidates.empty() ? finestOf(query, candidates) : (required.empty() ? 0 : required.front());
    const Query::Table &primary = query.tables[id.table];
    if (candidates.empty()) {
        id.notes.append(
            primary.source.note(Text::tr("A document is not one row of any table. This one stands in as the "
                                         "primary table, so rows that share a document count apart")));
    } else if (!stated && query.grouping.empty() && multipliesRowsOf(query, required.front())) {
        id.notes.append(primary.source.note(Text::tr("No id is stated, so this is taken for the primary table. If that "
                                                     "is wrong, call the id's column _id")));
    }

    if (stated && !(stated->text && takeForm(query, *stated->text, id))) {
        id.notes.append(noteAt(config.id.isEmpty() ? primary.source.line : config.idLine,
                               Text::tr("The id is not a prefix followed by columns of %1 with one separator between "
                                        "them, so its form will be learned from the index, if it can be.")
                                   .arg(primary.known.name)));
    }
    if (id.key == primary.known.primaryKey) {
        id.key.clear();
    } else if (id.key.isEmpty() && primary.known.primaryKey.isEmpty()) {
        id.key = primary.known.uniqueKeys.value(0);
    }
    return id;
}

} // namespace joinwatch::importing
