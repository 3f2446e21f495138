#pragma once

#include "app/recording/merging.h"
#include "app/recording/recording_writer.h"
#include "tests/support/made_up_history.h"

namespace joinwatch::test {

/// A recording of 11 busy tables, packed every five minutes as the recorder does. Five minutes before its end, one
/// transaction triggers 2.7 million writes.
inline void writeBusyRecording(const QString &path, Seconds length)
{
    constexpr int tables = 11;
    constexpr Seconds packed{300};
    const Time end = historyStart + length;
    RecordingWriter writer(path, RecordingKind::Manual, madeUpPipeline(tables));
    std::mt19937 random(11);
    for (Time start = historyStart; start < end; start += packed) {
        Update batch;
        for (Time time = start; time < start + packed; time += Seconds(1)) {
            append(batch, madeUpSecond(time, tables, random));
        }
        writer.store(batch);
        writer.pack();
    }
    const Time burst = end - packed;
    writer.store({.changes = {{burst, {{}, {.updates = 6000, .triggered = 2'700'000}}}},
                  .readings = {{.time = end - Seconds(1), .role = 1, .waiting = {8, packed - Seconds(1)}}},
                  .transactions = {{.time = burst, .position = "binlog.000007:4", .parts = {{1, 6000, 2'700'000}}}},
                  .mysql = MysqlHealth{.state = ConnectionState::Live, .method = Method::Binlog}});
}

} // namespace joinwatch::test
