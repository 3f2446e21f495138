#pragma once

#include "app/authors/look.h"

#include <deque>

namespace joinwatch {

/// Remembers the last minutes' looks at a server, and ties transactions to the connections seen in them. It does no
/// I/O. An author that the looks leave in doubt stays unknown.
class Sightings
{
public:
    void add(const Look &look);
    /// As they were read right after the last look.
    void add(const std::vector<Client> &clients);

    /// Whether its ids belong to this run of this server.
    bool mayKnow(const Transaction &transaction) const;
    /// The last look must be later than its commit.
    std::optional<Author> authorOf(const Transaction &transaction) const;
    std::optional<Author> authorOf(const OpenTransaction &open) const { return authorOn(open.thread); }
    /// Whether reading its connection now could tell more.
    bool wantsClientOf(const OpenTransaction &open) const;

private:
    struct Sighting
    {
        PreciseTime time;
        PreciseTime lastNeeded; ///< When its connection was last seen with a transaction open.
        Client client;
        bool mayHavePinged = false;
    };

    std::optional<Author> authorOn(quint64 thread) const;
    const Client *clientThatBegan(const Transaction &transaction) const;
    std::optional<quint64> onlyThreadOpenDuring(const Transaction &transaction) const;
    const Client *firstSightingDuring(const OpenTransaction &open) const;

    Look m_latest;
    Time m_validAfter; ///< What came before belongs to another run, or to another server.
    PreciseTime m_noPingSince;
    std::deque<Look> m_wholeLooks;    ///< Those with Look::committed, oldest first.
    std::deque<Sighting> m_sightings; ///< Oldest first.
};

} // namespace joinwatch
