#include "app/authors/sightings.h"

#include <algorithm>

namespace joinwatch {
namespace {

/// A commit is reported within seconds, unless the stream has fallen behind.
constexpr std::chrono::minutes sightingsLast{10};
/// The log and InnoDB give whole seconds, so what they date at a time happened before this much later.
constexpr Seconds rounding{1};

bool isListed(const OpenTransaction &open, const std::vector<OpenTransaction> &list)
{
    return std::ranges::any_of(list, [&open](const OpenTransaction &other) {
        return other.thread == open.thread && other.started == open.started;
    });
}

} // namespace

void Sightings::add(const Look &look)
{
    const bool isSameServer = look.run.identity == m_latest.run.identity;
    if (!isSameServer && !m_latest.run.identity.isEmpty()) {
        // Two servers can have one id, and then only the time tells their transactions apart.
        *this = {};
        m_validAfter = secondOf(look.time);
    }
    m_validAfter = std::max(m_validAfter, look.run.started);
    if (!isSameServer || look.run.pings != m_latest.run.pings) {
        m_noPingSince = look.time;
    }
    m_latest = look;
    if (look.committed) {
        m_wholeLooks.push_back(look);
    }

    for (Sighting &sighting : m_sightings) {
        if (look.open && std::ranges::count(*look.open, sighting.client.thread, &OpenTransaction::thread) > 0) {
            sighting.lastNeeded = look.time;
        }
    }
    const auto isOutdated = [&](PreciseTime seen, PreciseTime needed) {
        return secondOf(seen) <= m_validAfter || needed < look.time - sightingsLast;
    };
    std::erase_if(m_wholeLooks, [&](const Look &old) { return isOutdated(old.time, old.time); });
    std::erase_if(m_sightings, [&](const Sighting &old) { return isOutdated(old.time, old.lastNeeded); });
}

void Sightings::add(const std::vector<Client> &clients)
{
    for (const Client &client : clients) {
        m_sightings.push_back({m_latest.time, m_latest.time, client, client.idleSince <= m_noPingSince});
    }
}

bool Sightings::mayKnow(const Transaction &transaction) const
{
    const Transaction::Origin &origin = transaction.origin;
    return origin.serverId == m_latest.run.serverId && !origin.isReplayed && !m_latest.run.isInCluster
           && std::min(origin.began, transaction.time) > m_validAfter;
}

bool Sightings::wantsClientOf(const OpenTransaction &open) const
{
    return firstSightingDuring(open) == nullptr || (open.rowsModified > 0 && !authorOf(open));
}

std::optional<Author> Sightings::authorOf(const Transaction &transaction) const
{
    if (!mayKnow(transaction)) {
        return std::nullopt;
    }
    if (transaction.thread) {
        return authorOn(*transaction.thread);
    }
    if (transaction.origin.firstQuery == 0) {
        return std::nullopt;
    }
    if (const Client *client = clientThatBegan(transaction)) {
        // A trigger's statements have ids of their own, so this client was not inside one.
        const std::optional<Author> author = authorOn(client->thread);
        return author || !client->mayBeDefiner ? author : client->author;
    }
    const std::optional<quint64> thread = onlyThreadOpenDuring(transaction);
    return thread ? authorOn(*thread) : std::nullopt;
}

/// A proxy can hand one connection from user to user, and then nothing says whose turn it was.
std::optional<Author> Sightings::authorOn(quint64 thread) const
{
    std::optional<Author> author;
    for (const Sighting &sighting : m_sightings) {
        const Client &client = sighting.client;
        if (client.thread != thread || !client.author || client.mayBeDefiner) {
            continue;
        }
        if (author && author->account() != client.author->account()) {
            return std::nullopt;
        }
        author = client.author;
    }
    return author;
}

/// MariaDB numbers a transaction by its first statement, and lists the number of each connection's latest. One that
/// sent a ping just before that statement shows the same number, but has been idle since before it.
const Client *Sightings::clientThatBegan(const Transaction &transaction) const
{
    const Transaction::Origin &origin = transaction.origin;
    const auto found = std::ranges::find_if(m_sightings, [&origin](const Sighting &sighting) {
        const Client &client = sighting.client;
        const Time earliestEnd = sighting.mayHavePinged ? origin.began + rounding : origin.began;
        return client.query == origin.firstQuery && (client.isRunningQuery || client.idleSince >= earliestEnd);
    });
    return found == m_sightings.end() ? nullptr : &found->client;
}

/// A look between a transaction's first statement and its commit has listed it. If only one of those listed can be
/// it, and that one has ended since, then it is.
///
///     first statement ........ look ........ commit ... last look
std::optional<quint64> Sightings::onlyThreadOpenDuring(const Transaction &transaction) const
{
    const GtidSet id = GtidSet::parse(transaction.gtid.toLatin1());
    const auto look = std::find_if(m_wholeLooks.rbegin(), m_wholeLooks.rend(),
                                   [&id](const Look &each) { return !each.committed->contains(id); });
    const Time startedBy = transaction.origin.began + rounding;
    if (look == m_wholeLooks.rend() || look->time < startedBy + rounding || !m_latest.open) {
        return std::nullopt;
    }
    std::vector<OpenTransaction> candidates = *look->open;
    std::erase_if(candidates, [&](const OpenTransaction &open) {
        const Client *client = firstSightingDuring(open);
        return open.started > startedBy || (client != nullptr && client->query < transaction.origin.firstQuery);
    });
    if (candidates.size() != 1 || candidates.front().rowsModified == 0
        || isListed(candidates.front(), *m_latest.open)) {
        return std::nullopt;
    }
    return candidates.front().thread;
}

const Client *Sightings::firstSightingDuring(const OpenTransaction &open) const
{
    const auto found = std::ranges::find_if(m_sightings, [&open](const Sighting &sighting) {
        return sighting.client.thread == open.thread && sighting.time >= open.started + rounding;
    });
    return found == m_sightings.end() ? nullptr : &found->client;
}

} // namespace joinwatch
