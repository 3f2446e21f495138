#pragma once

#include "tests/scoreboard/world/lane.h"
#include "tests/scoreboard/world/search_index.h"

#include <memory>

namespace joinwatch::scoreboard {

/// What a sync has yet to do, repeats aside.
struct Queue
{
    /// These differ for a sync that merges: the writes that it will make, and those asked for since its oldest change.
    qint64 fewestDocuments = 0;
    qint64 mostDocuments = 0;
    qsizetype oldest = 0; ///< The place in the log of the first unfinished change, or the log's end.
};

/// Carries the database's changes to the index.
class Sync
{
public:
    Sync(const Scenario &scenario, const Database &database, SearchIndex &index);
    virtual ~Sync() = default;
    Q_DISABLE_COPY_MOVE(Sync)

    /// Works for the `seconds` before `now`, at no more than `speed` documents a second.
    void run(double now, double seconds, double speed);
    /// Does the finished changes since then over again, before it goes on.
    void repeatFrom(double time);
    bool isRepeating() const { return m_repeats.oldest().has_value(); }
    virtual Queue queue() const = 0;

protected:
    virtual void work(double now, double seconds, double speed) = 0;
    /// Reads the product's rows as they are now, and writes its document.
    virtual void rewrite(int product) { index().write(product, database().documentOf(product)); }

    const Scenario &scenario() const { return m_scenario; }
    const Database &database() const { return m_database; }
    SearchIndex &index() { return m_index; }
    /// The place of the next change that has reached the sync.
    std::optional<qsizetype> read(double now);
    /// What has not been read, and what waits in the lanes.
    Queue queueOf(std::span<const Lane> lanes) const;

private:
    const Scenario &m_scenario;
    const Database &m_database;
    SearchIndex &m_index;
    qsizetype m_unread = 0;
    Lane m_repeats;
    Pace m_repeatPace;
};

std::unique_ptr<Sync> makeSync(const Scenario &scenario, const Database &database, SearchIndex &index);

} // namespace joinwatch::scoreboard
