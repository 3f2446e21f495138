#pragma once

#include "models/analysis/analysis.h"

#include <deque>

namespace joinwatch::test {

/// Builds an Observation of the shop (items, sellers, brands) second by second, with no server.
class Scenario
{
public:
    static constexpr int items = 0;
    static constexpr int sellers = 1;
    static constexpr int brands = 2;
    /// 2027-01-02 01:00:00 UTC
    static constexpr Time start{Seconds(1'798'851'600)};

    /// What happens in each second.
    struct Traffic
    {
        qint64 primary = 0;
        qint64 triggered = 0; ///< Through sellers, with N = 8.
        qint64 binlogBytes = 0;
        std::optional<qint64> delivered;
        std::optional<double> primaryDelay; ///< As the probe would read it.
        std::optional<double> secondaryDelay;
        Quality quality = Quality::Measured;
        QString cause;
    };

    static Pipeline shop();

    explicit Scenario(const Pipeline &pipeline = shop());

    void run(Seconds length, const Traffic &traffic);
    /// One transaction in the next second, which run() then covers.
    void commit(int table, qint64 rows, qint64 triggered, const QString &statement = {});

    /// A sync that writes everything in order, at most `speed` documents a second, watched by polls and the probe
    /// unless `isWatched` is false. Its queue carries over from one call to the next, and holds the commits.
    void sync(Seconds length, const Traffic &traffic, qint64 speed, bool isWatched = true);
    qint64 queued() const;

    static Pipeline selfHostedShop();

    /// 6,000 brands with N = 450 in one commit, twenty minutes ago.
    static Scenario brandsJob(const Pipeline &pipeline = shop());

    /// All of it, live.
    Analysis analysis() const { return analyse(observation, {start, now + Seconds(1)}, now); }

    Observation observation;
    Time now = start;

private:
    struct Work
    {
        Time asked;
        int table = 0;
        qint64 documents = 0;
    };

    std::deque<Work> m_queue;
};

} // namespace joinwatch::test
