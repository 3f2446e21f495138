#pragma once

#include "app/counting/fanout_cache.h"
#include "models/timeline/update.h"

namespace joinwatch {

/// Tallies documents by key, and reports each minute's hottest.
class HotKeys
{
public:
    explicit HotKeys(const FanoutCache &cache);

    /// Sets the time of the changes to come. Reports the tally first if that begins another minute.
    void moveTo(Time time, Update &update);
    void add(int role, KeyTable::Key key, qint64 documents);
    void report(Update &update);

private:
    struct Tally
    {
        qint64 documents;
        KeyTable::Key key;
        quint32 changes;
        quint8 role;
        quint8 second; ///< Within the minute, of the latest change.
    };

    const FanoutCache &m_cache;
    Time m_time;
    std::vector<Tally> m_tallies;
    std::vector<std::vector<quint32>> m_places; ///< By role and key: one more than the tally's index, or zero.
};

} // namespace joinwatch
