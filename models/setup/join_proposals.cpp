#include "models/setup/join_proposals.h"

#include "models/pipeline/pipeline_file.h"
#include "models/setup/reference_guesses.h"

#include <algorithm>

namespace joinwatch {
namespace {

constexpr int deepestProposedChain = 3;

/// A declared or guessed reference between two tables.
struct SchemaLink
{
    const TableOutline *from;
    QStringList columns;
    QString to;
    QStringList key;
    std::optional<GuessedReference::Basis> basis; ///< Unset for a foreign key.
};

std::vector<SchemaLink> linksOf(const SchemaOutline &schema)
{
    std::vector<SchemaLink> links;
    for (const TableOutline &table : schema) {
        for (const TableOutline::Reference &reference : table.foreignKeys) {
            links.push_back({&table, reference.columns, reference.table, reference.key});
        }
    }
    for (const GuessedReference &guess : guessReferences(schema)) {
        links.push_back({guess.from, guess.columns, guess.to->name, guess.key, guess.basis});
    }
    return links;
}

bool areSameColumns(const QStringList &first, const QStringList &second)
{
    return first.join(u',').compare(second.join(u','), Qt::CaseInsensitive) == 0;
}

class Proposer
{
public:
    Proposer(JoinChoices &choices, const SchemaOutline &schema, bool tick)
        : m_choices(choices)
        , m_schema(schema)
        , m_links(linksOf(schema))
        , m_tick(tick)
    {}

    void proposeBelow(int parent)
    {
        const QStringList path = tablesUpFrom(parent);
        const TableOutline *table = findTable(m_schema, path.front());
        if (table == nullptr || path.size() > deepestProposedChain || path.count(path.front()) > 1) {
            return;
        }
        // A link table can lead back to where it came from, as for related items, but not by the same columns.
        const QStringList cameBy = keyOf(m_choices[parent].role);
        const bool isChild = parent > 0 && cameBy != table->primaryKey;
        for (const SchemaLink &link : m_links) {
            if (link.from == table
                && (!path.mid(1).contains(link.to) || (isChild && !areSameColumns(link.columns, cameBy)))) {
                add(lookUpAlong(link, parent), link.key);
            }
        }
        // Further out, only a table's own details are likely to be in the document: not all of a seller's orders.
        for (const SchemaLink &link : m_links) {
            if (link.to == table->name && !path.contains(link.from->name)
                && (parent == 0
                    || (path.size() < deepestProposedChain && isNamedAfter(link.from->name, table->name)))) {
                add({{.table = link.from->name, .parent = parent, .foreignKey = link.key}, originOf(link), false},
                    link.columns);
            }
        }
    }

private:
    static JoinChoice::Origin originOf(const SchemaLink &link)
    {
        return link.basis ? JoinChoice::Origin::ColumnName : JoinChoice::Origin::ForeignKey;
    }

    JoinChoice lookUpAlong(const SchemaLink &link, int parent) const
    {
        using enum GuessedReference::Basis;
        // Who declares foreign keys has probably declared all that there are.
        const bool isLikely = m_tick && parent == 0 && link.to != link.from->name
                              && (!link.basis || (link.basis != Hint && link.from->foreignKeys.empty()));
        return {.role = {.table = link.to, .parent = parent, .foreignKey = link.columns},
                .origin = originOf(link),
                .chosen = isLikely && link.basis != Abbreviation,
                .followsSample = isLikely && link.basis.has_value()};
    }

    QStringList primaryKeyOf(const QString &name) const
    {
        const TableOutline *table = findTable(m_schema, name);
        return table == nullptr ? QStringList() : table->primaryKey;
    }

    QStringList keyOf(const Role &role) const { return role.key.isEmpty() ? primaryKeyOf(role.table) : role.key; }

    QStringList tablesUpFrom(int index) const
    {
        QStringList tables;
        for (; index >= 0; index = m_choices[index].role.parent) {
            tables.append(m_choices[index].role.table);
        }
        return tables;
    }

    void add(JoinChoice join, const QStringList &key)
    {
        Role &role = join.role;
        const auto isSame = [&](const JoinChoice &listed) {
            return listed.role.parent == role.parent && listed.role.table == role.table
                   && areSameColumns(listed.role.foreignKey, role.foreignKey)
                   && (keyOf(listed.role).isEmpty() || areSameColumns(keyOf(listed.role), key));
        };
        if (std::ssize(m_choices) <= maxSecondaryTables && std::ranges::none_of(m_choices, isSame)) {
            role.key = key == primaryKeyOf(role.table) ? QStringList() : key;
            m_choices.push_back(join);
        }
    }

    JoinChoices &m_choices;
    const SchemaOutline &m_schema;
    const std::vector<SchemaLink> m_links;
    const bool m_tick;
};

} // namespace

void proposeJoins(JoinChoices &choices, const SchemaOutline &schema, bool tick)
{
    Proposer proposer(choices, schema, tick);
    for (int parent = 0; parent < std::ssize(choices); ++parent) {
        proposer.proposeBelow(parent);
    }
}

void weighSamples(JoinChoices &choices, const std::vector<JoinFacts> &facts)
{
    const auto hasRival = [&](const Role &role) {
        for (size_t other = 0; other < facts.size(); ++other) {
            const Role &rival = choices[other].role;
            if (&rival != &role && rival.parent == role.parent && rival.foreignKey == role.foreignKey
                && !facts[other].sample.refutes()) {
                return true;
            }
        }
        return false;
    };
    for (int index = 0; index < std::ssize(facts); ++index) {
        const JoinSample &sample = facts[index].sample;
        if (choices[index].followsSample && sample.values > 0) {
            const bool isConfirmed = sample.confirms() && !hasRival(choices[index].role);
            choose(choices, index, isConfirmed || (choices[index].chosen && !sample.refutes()));
        }
    }
}

} // namespace joinwatch
