#pragma once

#include "app/recording/recording.h"
#include "models/pipeline/pipeline_file.h"
#include "models/timeline/observation.h"

#include <random>

namespace joinwatch::test {

/// 2027-01-02T01:00:00Z
constexpr Time historyStart{Seconds(1'798'851'600)};

/// "items", joined to "side1", "side2" and so on.
inline Pipeline madeUpPipeline(int tables = 3)
{
    QByteArray toml = "name = 'made up'\n"
                      "[mysql]\nhost = '127.0.0.1'\nuser = 'watcher'\npassword_env = 'MADE_UP'\ndatabase = 'shop'\n"
                      "[primary]\ntable = 'items'\n";
    for (int side = 1; side < tables; ++side) {
        toml += QString("[[secondary]]\ntable = 'side%1'\nforeign_key = 'side%1_id'\n").arg(side).toUtf8();
    }
    return parsePipeline(toml, {.fileName = "made-up.toml"});
}

/// One busy second in which every count is random, so that it compresses no better than a real one.
inline Update madeUpSecond(Time time, int tables, std::mt19937 &random)
{
    const auto below = [&random](qint64 limit) {
        return static_cast<qint64>(random() % limit);
    };
    const TimeRange second{time, time + Seconds(1)};
    const QString position = QString("binlog.000007:%1").arg(random());

    Update update{.changes = {{time, {{below(50), below(900), below(50)}}, below(900'000)}},
                  .coverage = {{second}},
                  .deliveries = {{second, below(2000), below(20)}},
                  .checkpoint = Checkpoint{"server", "binlog.000007", random(), second.to}};
    for (int table = 1; table < tables; ++table) {
        const qint64 triggered = below(150);
        update.changes.front().tables.push_back({below(5), below(40), below(5), triggered, triggered / 3});
        update.keys.push_back({time, table, QString("customer-%1").arg(below(1'000'000)), 1, 1 + below(100)});
    }
    for (int role = 0; role < tables; ++role) {
        update.readings.push_back({.time = time,
                                   .role = role,
                                   .arrived = {static_cast<int>(1 + below(8)), Milliseconds(below(5000))},
                                   .delay = Milliseconds(below(3000)),
                                   .compared = static_cast<int>(below(32))});
    }
    update.transactions.push_back({.time = time,
                                   .position = position,
                                   .thread = static_cast<quint32>(below(500)),
                                   .statement = QString("UPDATE side1 SET note = 'private-%1'").arg(random()),
                                   .parts = {{1, below(40), below(150)}}});
    return update;
}

inline Observation replayed(const Recording &recording)
{
    Observation observation(recording.pipeline);
    for (qsizetype block = 0; block < recording.blocks.size(); ++block) {
        observation.apply(samplesOf(recording, block));
    }
    observation.apply(replayedStateOf(recording));
    return observation;
}

} // namespace joinwatch::test
