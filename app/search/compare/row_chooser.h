#pragma once

#include "app/search/compare/source_tables.h"

#include <QDeadlineTimer>

#include <map>
#include <random>
#include <set>

namespace joinwatch::compare {

/// Chooses primary rows, each with one short read of an index. Calls block, and throw Error.
class RowChooser
{
public:
    explicit RowChooser(SourceTables &tables)
        : m_tables(tables)
    {}

    /// At most `count`, from random places in the key's range.
    std::vector<RowPlace> atRandom(int count);
    /// For each row, a few of the primary rows that join to it, its first and last among them.
    std::vector<std::vector<RowPlace>> joinedTo(const std::vector<RowPlace> &rows);

private:
    /// Of the first column of the key's index.
    struct KeyRange
    {
        std::optional<QString> least;
        std::optional<QString> most;
    };

    using Referrers = std::map<RowPlace, std::vector<RowPlace>>;

    std::vector<int> someShards();
    void readRanges(const std::vector<int> &shards);
    QString randomValueIn(const KeyRange &range, ColumnKind kind);
    void addRead(Selects &selects, int shard, const QByteArray &condition, int offset, int rows,
                 std::set<RowPlace> &chosen) const;

    Referrers referrersOf(const std::set<RowPlace> &rows);
    void addEndReads(Selects &selects, const RowPlace &row, Referrers &referrers) const;
    void addShardReads(Selects &selects, int role, const QList<Key> &keys, Referrers &referrers);

    SourceTables &m_tables;
    std::mt19937_64 m_random{std::random_device()()};
    std::map<int, KeyRange> m_ranges;
    QDeadlineTimer m_rangesExpire{0};
    /// The probe asks about the same changes round after round.
    Referrers m_joined;
    QDeadlineTimer m_joinedExpire{0};
};

} // namespace joinwatch::compare
