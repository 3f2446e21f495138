#include "models/import/join_tree.h"

#include <algorithm>
#include <map>

namespace joinwatch::importing {
namespace {

class TreeBuilder
{
public:
    TreeBuilder(const Query &query, int root)
        : m_query(query)
        , m_tree{std::vector<JoinTree::Node>(query.tables.size()), {root}}
        , m_equalities(query.tables.size())
        , m_isPlaced(query.tables.size())
    {
        m_isPlaced[root] = true;
        for (const Term &term : query.terms) {
            if (term.equality) {
                noteEquality(term, term.equality->first, term.equality->second);
                noteEquality(term, term.equality->second, term.equality->first);
            } else if (!term.filter.empty() && blockOf(term.inputs.begin()->table) == term.block) {
                std::ranges::copy(term.filter, std::back_inserter(m_tree.nodes[term.inputs.begin()->table].filter));
                m_tree.expressed.insert(&term);
            }
        }
    }

    JoinTree build()
    {
        while (const std::optional<Join> join = bestJoin()) {
            JoinTree::Node &node = m_tree.nodes[join->table];
            node.parent = join->parent;
            node.key = join->key;
            node.foreignKey = join->foreignKey;
            node.isInner = blockOf(join->table) == blockOf(join->parent);
            node.isOneOfMany = m_tree.nodes[join->parent].isOneOfMany || !isUnique(join->table, join->key);
            m_tree.order.push_back(join->table);
            m_tree.expressed.insert(join->terms.begin(), join->terms.end());
            m_isPlaced[join->table] = true;
        }
        return std::move(m_tree);
    }

private:
    struct Equality
    {
        const Term *term;
        ColumnRef own;
        ColumnRef other;
    };

    struct Join
    {
        int table;
        int parent;
        QStringList key;
        QStringList foreignKey;
        std::vector<const Term *> terms;
    };

    int blockOf(int table) const { return m_query.tables[table].block; }

    /// A condition says which rows of its own block's tables count, and nothing of the others.
    void noteEquality(const Term &term, ColumnRef own, ColumnRef other)
    {
        if (blockOf(own.table) == term.block) {
            m_equalities[own.table].push_back({&term, own, other});
        }
    }

    /// A filter such as `language = 'en'` can complete a unique key.
    bool isUnique(int table, QStringList columns) const
    {
        for (const Condition &condition : m_tree.nodes[table].filter) {
            if (condition.comparison == Comparison::Equal && condition.value && condition.otherValues.isEmpty()) {
                columns.append(condition.column);
            }
        }
        return m_query.tables[table].known.isUniqueOn(columns);
    }

    /// The column of `table` that the joins above it make equal to `column`, as a tenant's id often is. Or empty.
    QString counterpartIn(int table, ColumnRef column) const
    {
        const JoinTree::Node &node = m_tree.nodes[table];
        if (table == column.table || node.parent < 0) {
            return table == column.table ? m_query.nameOf(column) : QString();
        }
        return node.key.value(node.foreignKey.indexOf(counterpartIn(node.parent, column)));
    }

    Join joinOf(int table, int parent) const
    {
        Join join{table, parent};
        std::map<int, QString> byPosition;
        for (const Equality &equality : m_equalities[table]) {
            const QString other = m_isPlaced[equality.other.table] ? counterpartIn(parent, equality.other) : QString();
            if (!other.isEmpty() && byPosition.try_emplace(equality.own.position, other).first->second == other) {
                join.terms.push_back(equality.term);
            }
        }
        for (const auto &[position, other] : byPosition) {
            join.key.append(m_query.nameOf({table, position}));
            join.foreignKey.append(other);
        }
        return join;
    }

    /// Joins by a unique key come first, and then the SQL's order. Only one table of a block joins outside it.
    std::optional<Join> bestJoin() const
    {
        std::optional<Join> best;
        std::tuple<bool, int, size_t> bestRank;
        for (int table = 0; table < std::ssize(m_equalities) && !std::get<bool>(bestRank); ++table) {
            const bool isBlockEntered =
                std::ranges::count(m_tree.order, blockOf(table), [this](int placed) { return blockOf(placed); }) > 0;
            std::set<int> parents;
            for (const Equality &equality : m_equalities[table]) {
                const int other = equality.other.table;
                if (!m_isPlaced[table] && m_isPlaced[other] && (!isBlockEntered || blockOf(other) == blockOf(table))) {
                    parents.insert(other);
                }
            }
            for (const int parent : parents) {
                Join join = joinOf(table, parent);
                const std::tuple rank(isUnique(table, join.key) || isUnique(parent, join.foreignKey), -table,
                                      join.terms.size());
                if (!best || rank > bestRank) {
                    best = std::move(join);
                    bestRank = rank;
                }
            }
        }
        return best;
    }

    const Query &m_query;
    JoinTree m_tree;
    std::vector<std::vector<Equality>> m_equalities; ///< By table.
    std::vector<bool> m_isPlaced;
};

} // namespace

JoinTree joinTreeOf(const Query &query, int root)
{
    return TreeBuilder(query, root).build();
}

} // namespace joinwatch::importing
