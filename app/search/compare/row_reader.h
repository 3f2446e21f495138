#pragma once

#include "app/search/compare/packed_row.h"
#include "app/search/compare/source_tables.h"

#include <QSet>
#include <QVarLengthArray>

#include <absl/container/inlined_vector.h>
#include <absl/container/node_hash_map.h>

#include <set>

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
        bool keepsRowsApart = false;  ///< Whether TableRow::byRow is filled.
    };

    /// Whether the row of a to-one join may be one that an earlier read() of the same columns has seen.
    enum class Memory { Forget, Keep };

    RowReader(SourceTables &tables, Limits limits, Memory memory);

    /// One for each place. Beside the keys, only `columns` are read, or all if it is unset. A child table is left
    /// unknown unless it has one of those, or is an inner join.
    std::vector<JoinedRow> read(const std::vector<RowPlace> &places, const std::optional<std::set<ColumnId>> &columns);
    /// The same in two steps, for a scan. The rows stay as MySQL sent them until those of one place are asked for,
    /// which then take the memory of the last. `atHand` are primary rows that need not be read again.
    void fetch(const std::vector<RowPlace> &places, const std::optional<std::set<ColumnId>> &columns,
               std::span<const std::optional<PackedRow>> atHand = {});
    void rowsAt(size_t place, JoinedRow &rows) const;
    /// The select list of a row.
    QByteArrayList fieldsOf(int role, const TableSchema &shard, const std::optional<std::set<ColumnId>> &columns) const;
    /// Every key that the last read() looked up for that place, whether or not it found a row.
    QSet<RoleKey> keysBehind(const RowPlace &place) const;

    /// Whether one key was seen to have different rows, though it should have one. Such a role is no longer read.
    bool hasManyRowsPerKey(int role) const { return m_manyRows.contains(role); }

private:
    struct Group;

    /// From a row to those that it joins.
    struct Link
    {
        bool isNull = true;     ///< Its foreign key joins nothing.
        Group *group = nullptr; ///< Null if there is nothing to look up, or the role is not read.
    };

    struct Node
    {
        PackedRow texts;                ///< As fieldsOf() lists them.
        QVarLengthArray<Link, 2> links; ///< By TableLayout::children.
    };

    /// The rows of one key.
    struct Group
    {
        bool isKnown = false;
        int lastRead = 0;
        absl::InlinedVector<Node, 1> nodes;
    };

    struct Wanted
    {
        Key key;
        int shard;
        Group *group;
    };

    /// A match is a key in a form that is the same for all equal spellings. These texts of a row make it.
    struct MatchPositions
    {
        std::vector<int> own;
        std::vector<int> inParent;
    };

    /// Some keys in one shard.
    struct Lookup
    {
        int role = 0;
        int shard = 0;
        std::vector<const Wanted *> wanted;
        std::vector<PackedRow> found;
    };

    using Groups = absl::node_hash_map<std::string, Group>;
    using Level = std::vector<std::vector<Wanted>>; ///< By role.

    void prepare(const std::optional<std::set<ColumnId>> &columns);
    Group *want(int role, Groups &groups, const std::string &match, const std::function<Key()> &key, int shard,
                Level &level);
    void follow(int role, Group &group, Level &level);
    std::vector<Lookup> lookupsFor(const Level &level) const;
    void readLevel(const Level &level);
    void addSelect(Lookup &lookup, qsizetype mostRows, Selects &selects) const;
    void keep(int role, PackedRow texts);
    void keepAtHand(std::span<const std::optional<PackedRow>> rows, Level &level);
    void addNode(int role, PackedRow texts, Group &group);

    TableRow::State stateOf(int role, const Node &node) const;
    void assemble(int role, std::span<const Group *const> groups, JoinedRow &rows) const;
    void readValue(ColumnId column, const PackedRow &texts, Scalar &value) const;
    void readRow(int role, const Node &node, TableRow &row) const;
    void readSet(int role, std::span<const Node *const> nodes, TableRow &row) const;
    void addByRow(int role, const Node *node, TableRow &child) const;
    void addKeys(int role, const Group &group, QSet<RoleKey> &keys) const;

    SourceTables &m_tables;
    const Layout &m_layout;
    Limits m_limits;
    Memory m_memory;
    std::vector<MatchPositions> m_matches; ///< By role.
    std::set<int> m_manyRows;

    std::optional<std::set<ColumnId>> m_columns;
    std::vector<bool> m_isRead; ///< By role.
    int m_reads = 0;
    qsizetype m_childRowsLeft = 0;
    std::vector<Groups> m_asked;                          ///< By role, then by the key as it was asked for.
    std::vector<Groups> m_joined;                         ///< By role, then by match.
    std::vector<std::pair<int, const Group *>> m_fetched; ///< By place, with its role.
};

} // namespace joinwatch::compare
