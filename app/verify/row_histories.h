#pragma once

#include "app/verify/change_reader.h"

#include <QSet>

#include <span>
#include <unordered_map>

namespace joinwatch::verify {

/// The last logged changes of the rows behind some documents.
class RowHistories
{
public:
    struct Change
    {
        LogMoment moment;
        int role = 0;
        RowChange::Kind kind = RowChange::Kind::Update;   ///< To the sync,
        RowChange::Kind logged = RowChange::Kind::Update; ///< and in the log.
    };

    /// Of one key of one role.
    struct History
    {
        LogPosition until;
        std::map<compare::ColumnId, Change> changes; ///< The last of each column before `until`.
        PreciseTime latest;                          ///< Of any, even after that.
    };

    using Row = const History *;

    explicit RowHistories(const compare::Layout &layout)
        : m_layout(layout)
    {}

    /// Before the log is read. Changes from `until` on cannot be what a document lacked at that place.
    std::vector<Row> watch(const QSet<compare::RoleKey> &keys, LogPosition until);
    void add(const ChangeReader::Touch &touch);
    void clear() { m_histories.clear(); }

    /// Those that decide what the column's field holds. `wholeRow` of the primary table stands for the document itself.
    std::vector<Change> changesBehind(compare::ColumnId column, std::span<const Row> rows) const;

private:
    bool leadsTo(int role, compare::ColumnId column) const;
    bool decides(compare::ColumnId changed, compare::ColumnId column) const;

    const compare::Layout &m_layout;
    std::unordered_map<QString, History> m_histories;
};

} // namespace joinwatch::verify
