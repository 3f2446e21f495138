#pragma once

#include "models/pipeline/pipeline.h"

namespace joinwatch {

/// Best first, so that std::max gives the worse of two.
enum class Status { Ok, Warning, Unknown, Critical };

enum class Basis { Measured, Estimated, Modelled };

enum class Diagnosis {
    Healthy,
    NearLimit, ///< A rate is at 80% of its limit, or weighted N is above its own.
    ThrottledByFanout,
    OverCombinedLimit,
    OverByteLimit,
    SyncStopped,
    SyncTooSlow,
    ChangesLost,
    StaleForOtherReason,
    NoData,
};

enum class LimitKind { Combined, Triggered, Fanout, SourceBytes, EngineBytes };

/// For people, translated: "Critical", "estimated", "Triggered writes".
QString labelOf(Status status);
QString labelOf(Basis basis);
QString labelOf(LimitKind limit);

/// For scripts, never translated: "critical", "estimated", "sync_stopped", "triggered".
QString idOf(Status status);
QString idOf(Basis basis);
QString idOf(Diagnosis diagnosis);
QString idOf(LimitKind limit);
/// Empty until a method is chosen.
QString idOf(Method method);

/// What Alibaba Cloud documents as happening beyond the limit, as a sentence.
QString effectOf(LimitKind limit);

/// "1,500 TPS", "2 MB/s" or "10", as suits the limit.
QString formatAgainst(LimitKind limit, double value);

} // namespace joinwatch
