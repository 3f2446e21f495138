#pragma once

#include "app/counting/running_sum.h"
#include "models/core/time.h"

#include <QtGlobal>

#include <deque>
#include <vector>

namespace joinwatch {

/// For each numbered key, how many documents the log has shown to join it, less those that left.
class KeyMoves
{
public:
    struct Moved
    {
        PreciseTime lastVisible; ///< The latest time at which a move can have become visible to queries.
        RunningSum<qint32> sum;
    };

    size_t size() const { return m_keys.size(); }
    void addKey() { m_keys.emplace_back(); }
    const Moved &operator[](quint32 key) const { return m_keys[key]; }

    void move(quint32 key, LogEnd end, qint32 documents, PreciseTime visible)
    {
        Moved &moved = m_keys[key];
        if (end == LogEnd::Earlier && moved.sum.inStretch == 0) {
            m_movedInStretch.push_back(key);
        }
        moved.sum.add(end, documents);
        moved.lastVisible = std::max(moved.lastVisible, visible);
    }

    void add(quint32 key, const Moved &other)
    {
        move(key, LogEnd::Later, other.sum.later, other.lastVisible);
        if (other.sum.inStretch != 0) {
            move(key, LogEnd::Earlier, other.sum.inStretch, other.lastVisible);
        }
        m_keys[key].sum.earlier += other.sum.earlier;
    }

    void endStretch()
    {
        for (const quint32 key : std::exchange(m_movedInStretch, {})) {
            m_keys[key].sum.endStretch();
        }
    }

private:
    std::deque<Moved> m_keys;
    std::vector<quint32> m_movedInStretch;
};

} // namespace joinwatch
