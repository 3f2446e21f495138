#include "models/setup/schema_outline.h"

#include <QHash>
#include <QRegularExpression>

#include <algorithm>
#include <map>

namespace joinwatch {
namespace {

/// "items_" for items_07 and for items_2027_01. Empty for a table that has no number.
QString shardStem(const QString &name)
{
    static const QRegularExpression numbered(QStringLiteral(R"(\A(.*?\D)\d+(_\d+)*\z)"));
    return numbered.match(name).captured(1);
}

/// The shortest wildcard for all of a family's tables and for no other, or nothing.
QString wildcardFor(const QString &stem, const QStringList &family, const SchemaOutline &tables)
{
    for (qsizetype length = stem.size(); length < family.front().size(); ++length) {
        const QString prefix = family.front().left(length);
        const auto hasPrefix = [&](const QString &name) {
            return name.startsWith(prefix);
        };
        if (!std::ranges::all_of(family, hasPrefix)) {
            break;
        }
        if (std::ranges::count_if(tables, hasPrefix, &TableOutline::name) == family.size()) {
            return prefix + u'*';
        }
    }
    return {};
}

} // namespace

SchemaOutline mergeShards(const SchemaOutline &tables)
{
    std::map<std::pair<QString, QStringList>, QStringList> families;
    for (const TableOutline &table : tables) {
        families[{shardStem(table.name), table.columns}].append(table.name);
    }
    QHash<QString, QString> wildcards;
    for (const auto &[likeness, family] : families) {
        const bool isSharded = !likeness.first.isEmpty() && family.size() > 1;
        if (const QString wildcard = isSharded ? wildcardFor(likeness.first, family, tables) : QString();
            !wildcard.isEmpty()) {
            for (const QString &shard : family) {
                wildcards.insert(shard, wildcard);
            }
        }
    }

    SchemaOutline merged;
    QHash<QString, std::size_t> places;
    for (TableOutline table : tables) {
        table.name = wildcards.value(table.name, table.name);
        if (places.contains(table.name)) {
            TableOutline &whole = merged[places[table.name]];
            whole.estimatedRows += table.estimatedRows;
            ++whole.shards;
            continue;
        }
        for (TableOutline::Reference &reference : table.foreignKeys) {
            reference.table = wildcards.value(reference.table, reference.table);
        }
        places.insert(table.name, merged.size());
        merged.push_back(std::move(table));
    }
    return merged;
}

const TableOutline *findTable(const SchemaOutline &schema, const QString &name)
{
    const auto found = std::ranges::find(schema, name, &TableOutline::name);
    return found == schema.end() ? nullptr : &*found;
}

} // namespace joinwatch
