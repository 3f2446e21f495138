#pragma once

#include "app/search/compare/source_tables.h"

#include <QSet>

#include <set>
#include <unordered_map>

namespace joinwatch::compare {

/// Reads rows by key, and follows their joins a level at a time: one statement for each, however many tables and
/// shards it has. No table is joined to another on the server, so two child tables never multiply each other's rows.
/// Calls block, and throw Error.
class RowReader
{
public:
    struct Limits
    {
        qsizetype longestText = longestSampledText;
        qsizetype childRows = 50'000; ///< In one read. Those beyond stay unknown.
    };

    /// Whether the row of a to-one join may be one that an earlier read() of the same columns has seen.
    enum class Memory { Forget, Keep };

    RowReader(SourceTables &tables, Limits limits, Memory memory);

    /// One for each place. Beside the keys, only `columns` are read, or all if it is unset. A child table is left
    /// unknown unless it has one of those, or is an inner join.
    std::vector<JoinedRow> read(const std::vector<RowPlace> &places, const std::optional<std::set<ColumnId>> &columns);
    /// Every key that the last read() looked up for that place, whether or not it found a row.
    QSet<RoleKey> keysBehind(const RowPlace &place) const;

    /// Whether one key was seen to have different rows, though it should have one. Such a role is no longer read.
    bool hasManyRowsPerKey(int role) const { return m_manyRows.contains(role); }

private:
    struct Group;

    /// From a row to those that it joins. `match` is the key in a form that is the same for all equal spellings.
    struct Link
    {
        Key key; ///< Empty if it holds a NULL.
        QString match;
        Group *group = nullptr; ///< Null if there is nothing to look up, or the role is not read.
    };

    struct Node
    {
        TableRow row;
        std::vector<Link> links; ///< By TableLayout::children.
    };

    /// The rows of one key.
    struct Group
    {
        bool isKnown = false;
        int lastRead = 0;
        std::vector<Node> nodes;
    };

    struct Wanted
    {
        const Key *key;
        int shard;
        Group *group;
    };

    /// Some keys in one shard.
    struct Lookup
    {
        int role = 0;
        int shard = 0;
        std::vector<Wanted> wanted;
        std::vector<std::pair<QString, Node>> found; ///< Each with its match.
    };

    using Groups = std::unordered_map<QString, Group>;
    using Level = std::vector<std::vector<Wanted>>; ///< By role.

    void prepare(const std::optional<std::set<ColumnId>> &columns);
    Group *want(int role, Groups &groups, const QString &match, const Key &key, int shard, Level &level);
    void follow(int role, Group &group, Level &level);
    std::vector<Lookup> lookupsFor(const Level &level) const;
    void readLevel(const Level &level);
    void addSelect(Lookup &lookup, qsizetype mostRows, Selects &selects) const;
    QByteArrayList fieldsOf(int role, const TableSchema &shard) const;
    std::pair<QString, Node> nodeOf(int role, Selects::Texts texts) const;
    void keep(Lookup &lookup);
    void addNode(int role, Node node, Group &group);

    TableRow::State stateOf(int role, const Node &node) const;
    void assemble(int role, std::span<const Group *const> groups, JoinedRow &rows) const;
    void addKeys(int role, const Group &group, QSet<RoleKey> &keys) const;

    SourceTables &m_tables;
    const Layout &m_layout;
    Limits m_limits;
    Memory m_memory;
    std::set<int> m_manyRows;

    std::optional<std::set<ColumnId>> m_columns;
    std::vector<bool> m_isRead; ///< By role.
    int m_reads = 0;
    qsizetype m_childRowsLeft = 0;
    std::vector<Groups> m_asked;  ///< By role, then by the key as it was asked for.
    std::vector<Groups> m_joined; ///< By role, then by match.
};

} // namespace joinwatch::compare
