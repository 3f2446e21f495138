#pragma once

#include "app/counting/row_set.h"

#include <functional>
#include <variant>

namespace joinwatch {

/// A changed row of a traced join. The trace fills in how things stood when it gets there.
struct TracedChange
{
    static constexpr RowSet::Key noKey = std::numeric_limits<RowSet::Key>::max();

    enum class State : quint8 { Waiting, InDocuments, InNoDocument, MaybeInDocuments };

    RowSet::Key key = noKey;
    RowSet::Key oldKey = noKey; ///< If the row had that one before, and has been counted for it.
    /// Of a row with inner joins of its own: its images before and after the change.
    std::array<RowSet::Row, 2> images{RowSet::noRow, RowSet::noRow};
    qint32 moved = 0; ///< The key's moves until then, less the documents that it shares with the old key.
    State state = State::Waiting;
    qint64 drift = 0;
};

/// What a traced join has read at one end of the log and not yet worked through, in order away from the origin.
class Journal
{
public:
    /// Rows came, or with a negative count went.
    struct Rows
    {
        PreciseTime visible;
        RowSet::Row row;
        qint32 count;
        int role;
    };

    /// Rows that the log does not show have changed so many documents at most.
    struct Unseen
    {
        PreciseTime visible;
        qint64 documents;
    };

    using Change = std::shared_ptr<TracedChange>;
    using Action = std::unique_ptr<std::function<void()>>;
    using Entry = std::variant<Rows, Change, Unseen, Action>;

    size_t size() const { return m_entries.size(); }
    std::deque<Entry> &entries() { return m_entries; }

    /// Primary rows do not affect each other, so those between two other entries are summed.
    void add(Entry entry)
    {
        const Rows *rows = std::get_if<Rows>(&entry);
        if (!rows || rows->role > 0) {
            seal();
            m_entries.push_back(std::move(entry));
        } else if (Rows *&sum = m_summable[rows->row]; sum) {
            sum->count += rows->count;
            sum->visible = std::max(sum->visible, rows->visible);
        } else {
            sum = &std::get<Rows>(m_entries.emplace_back(*rows));
        }
    }

    /// What is added next is summed with nothing that is there.
    void seal() { m_summable.clear(); }

private:
    std::deque<Entry> m_entries;
    absl::flat_hash_map<RowSet::Row, Rows *> m_summable;
};

} // namespace joinwatch
