#include "models/setup/join_proposals.h"

#include "models/pipeline/pipeline_file.h"

#include <QMultiHash>
#include <QRegularExpression>

#include <algorithm>

namespace joinwatch {
namespace {

constexpr int deepestProposedChain = 3;

/// Not English, but the same for a word and its plural: "categori" for category and categories.
QString stemOf(QString word)
{
    static const QRegularExpression ending(QStringLiteral("(?<=..)[es]+$"));
    word = word.toLower().remove(ending);
    return word.endsWith(u'y') ? word.chopped(1) + u'i' : word;
}

/// The stems of the words in seller_id, sellerId, sellerid or sellers_*.
QStringList stemsOf(const QString &name)
{
    static const QRegularExpression border(QStringLiteral(R"([_\s]+|\d*\*|(?<=[a-z])(?=[A-Z])|(?<=\w\w\w)(?=id$))"));
    QStringList stems = name.split(border, Qt::SkipEmptyParts);
    std::ranges::transform(stems, stems.begin(), stemOf);
    return stems;
}

/// Finds the tables that a column's name points to.
class ColumnNameIndex
{
public:
    explicit ColumnNameIndex(const SchemaOutline &schema)
    {
        for (const TableOutline &table : schema) {
            if (table.primaryKey.size() != 1) {
                continue;
            }
            // tb_sellers.code answers to tb_seller_code and to seller_code, and also to seller_id.
            const QStringList words = stemsOf(table.name);
            const QString keyWord =
                stemsOf(table.primaryKey.front()).value(stemsOf(table.primaryKey.front()).size() - 1);
            for (qsizetype first = 0; first < words.size(); ++first) {
                const QString name = words.mid(first).join(QString());
                m_targets.insert(name + keyWord, {&table, first});
                if (keyWord != u"id") {
                    m_targets.insert(name + "id", {&table, first});
                }
            }
        }
    }

    /// The tables that fit best. The longest ending of the column wins, so buyer_user_id finds users.
    std::vector<const TableOutline *> tablesFor(const QString &column) const
    {
        if (!m_answers.contains(column)) {
            m_answers.insert(column, lookUp(column));
        }
        return m_answers.value(column);
    }

private:
    std::vector<const TableOutline *> lookUp(const QString &column) const
    {
        const QStringList words = stemsOf(column);
        for (qsizetype first = 0; first + 1 < words.size(); ++first) {
            const QList<Target> targets = m_targets.values(words.mid(first).join(QString()));
            if (targets.isEmpty()) {
                continue;
            }
            const qsizetype fewest = std::ranges::min(targets, {}, &Target::droppedWords).droppedWords;
            std::vector<const TableOutline *> tables;
            for (const Target &target : targets) {
                if (target.droppedWords == fewest) {
                    tables.insert(tables.begin(), target.table);
                }
            }
            return tables;
        }
        return {};
    }

    struct Target
    {
        const TableOutline *table;
        qsizetype droppedWords;
    };

    QMultiHash<QString, Target> m_targets;
    mutable QHash<QString, std::vector<const TableOutline *>> m_answers; ///< Each join asks about every table's key.
};

JoinChoices joinsOfForeignKeys(const TableOutline &parent, const SchemaOutline &schema)
{
    JoinChoices joins;
    for (const TableOutline::Reference &reference : parent.foreignKeys) {
        const TableOutline *target = findTable(schema, reference.table);
        const bool isPrimaryKey = target != nullptr && target->primaryKey == reference.key;
        joins.push_back({{.table = reference.table,
                          .key = isPrimaryKey ? QStringList() : reference.key,
                          .foreignKey = reference.columns},
                         JoinChoice::Origin::ForeignKey});
    }
    return joins;
}

/// Whether the parent has every column of the table's primary key. Any table may have an "id", so that says nothing.
bool holdsKeyOf(const TableOutline &parent, const TableOutline &table)
{
    const auto isHeld = [&](const QString &column) {
        return column.compare(u"id", Qt::CaseInsensitive) != 0 && parent.columns.contains(column, Qt::CaseInsensitive);
    };
    return !table.primaryKey.isEmpty() && std::ranges::all_of(table.primaryKey, isHeld);
}

JoinChoices joinsOfColumnNames(const TableOutline &parent, const SchemaOutline &schema, const ColumnNameIndex &index)
{
    JoinChoices joins;
    const auto guess = [&](const TableOutline &table, const QStringList &columns, bool isClear) {
        const bool isDeclared = std::ranges::count(parent.foreignKeys, columns, &TableOutline::Reference::columns) > 0;
        if (&table != &parent && (!isDeclared || columns == parent.primaryKey)) {
            // Who declares foreign keys has probably declared all that there are.
            joins.push_back({{.table = table.name, .foreignKey = columns},
                             JoinChoice::Origin::ColumnName,
                             isClear && parent.foreignKeys.empty()});
        }
    };
    for (const QString &column : parent.columns) {
        const std::vector<const TableOutline *> tables = index.tablesFor(column);
        for (const TableOutline *table : tables) {
            guess(*table, {column}, tables.size() == 1);
        }
    }
    for (const TableOutline &table : schema) {
        if (holdsKeyOf(parent, table)) {
            guess(table, table.primaryKey, false);
        } else if (table.primaryKey.size() == 1 && index.tablesFor(table.primaryKey.front()) == std::vector{&parent}) {
            guess(table, parent.primaryKey, false); // One to one, as item_details.item_id is with items.id.
        }
    }
    return joins;
}

/// The tables from a role up to the primary table.
QStringList tablesUpFrom(const JoinChoices &choices, int index)
{
    QStringList tables;
    for (; index >= 0; index = choices[index].role.parent) {
        tables.append(choices[index].role.table);
    }
    return tables;
}

bool isListed(const JoinChoices &choices, const Role &role)
{
    return std::ranges::any_of(choices, [&](const JoinChoice &listed) {
        return listed.role.parent == role.parent && listed.role.table == role.table
               && listed.role.foreignKey.join(u',').compare(role.foreignKey.join(u','), Qt::CaseInsensitive) == 0;
    });
}

} // namespace

void proposeJoins(JoinChoices &choices, const SchemaOutline &schema, bool tick)
{
    const ColumnNameIndex index(schema);
    for (int parent = 0; parent < std::ssize(choices); ++parent) {
        const QStringList path = tablesUpFrom(choices, parent);
        const TableOutline *table = findTable(schema, path.front());
        if (table == nullptr || path.size() > deepestProposedChain || path.count(path.front()) > 1) {
            continue;
        }
        JoinChoices joins = joinsOfForeignKeys(*table, schema);
        std::ranges::copy(joinsOfColumnNames(*table, schema, index), std::back_inserter(joins));
        for (JoinChoice &join : joins) {
            join.role.parent = parent;
            join.chosen &= tick && parent == 0 && join.role.table != table->name;
            const bool leadsBack = path.mid(1).contains(join.role.table);
            if (!leadsBack && !isListed(choices, join.role) && std::ssize(choices) <= maxSecondaryTables) {
                choices.push_back(join);
            }
        }
    }
}

} // namespace joinwatch
