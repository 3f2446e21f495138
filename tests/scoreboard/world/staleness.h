#pragma once

#include "tests/scoreboard/world/search_index.h"

#include <list>

namespace joinwatch::scoreboard {

/// Finds what searches lack, from the log and the documents alone. It asks the sync nothing.
class Staleness
{
public:
    static constexpr int mostLossesCounted = 10;

    Staleness(const Database &database, const SearchIndex &index)
        : m_database(database)
        , m_index(index)
    {}

    /// When the oldest change was made that some document lacks, and that is still on its way. Else `never`.
    double oldestLate();
    /// The lost changes made before that time that most of their documents still lack: other writes heal documents.
    int lostBefore(double time);

private:
    bool lacks(int product, const Change &change) const;

    const Database &m_database;
    const SearchIndex &m_index;
    qsizetype m_front = 0;   ///< All before it has arrived, or is lost.
    qsizetype m_scanned = 0; ///< For losses.
    std::list<qsizetype> m_lost;
};

} // namespace joinwatch::scoreboard
