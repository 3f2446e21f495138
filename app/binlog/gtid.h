#pragma once

#include "app/binlog/log_event.h"

#include <array>
#include <optional>

namespace joinwatch {

/// A transaction's id, kept as numbers since few are ever shown.
struct Gtid
{
    enum class Kind : quint8 { None, MySql, MariaDb };

    Kind kind = Kind::None;
    std::array<char, 16> uuid{};
    quint32 domain = 0;
    quint32 serverId = 0;
    quint64 number = 0;

    QString text(Bytes tag) const;
};

/// What the event that opens a transaction says.
struct TransactionHeader
{
    enum class Xa : quint8 { No, Prepares, Completes };

    Gtid gtid;
    Bytes tag;
    std::optional<PreciseTime> committed; ///< Logged from MySQL 8.0 on.
    bool impliesBegin = false;            ///< MariaDB logs no BEGIN.
    Xa xa = Xa::No;
    std::chrono::microseconds originalCommitTime{}; ///< With `committed`: on the server where it was made.
    std::optional<quint32> thread;                  ///< Logged here from MariaDB 11.5 on.
    bool isReplayed = false;                        ///< It was first committed at another time.
};

TransactionHeader readTransactionHeader(const LogEvent &event);

} // namespace joinwatch
