#include "app/binlog/transaction_start.h"

namespace joinwatch {

std::optional<TransactionStart> TransactionStarts::find(const LogEvent &event)
{
    using enum EventType;
    if (event.wrappedEndOffset == 0 || event.isHeartbeat()) {
        return std::nullopt; // The server made it up.
    }
    const bool mayEndOne = event.type == Xid || event.type == Query || event.type == FormatDescription;
    const bool followsAnEnd = std::exchange(m_isBetweenTransactions, mayEndOne);
    const bool isGtid =
        event.type == Gtid || event.type == AnonymousGtid || event.type == TaggedGtid || event.type == MariaGtid;
    // MySQL 5.6 logs no GTID event unless GTIDs are on.
    const bool isBareBegin = followsAnEnd && event.type == Query && event.body.ends_with(Bytes("\0BEGIN", 6));
    if (!isGtid && !isBareBegin) {
        return std::nullopt;
    }
    TransactionHeader header;
    try {
        header = isGtid ? readTransactionHeader(event) : header;
    } catch (const DamagedLog &) {
        return std::nullopt; // Whoever reads the transaction reports it.
    }
    return TransactionStart{.position = {event.end.file, event.end.offset - event.size},
                            .time = header.committed ? secondOf(*header.committed) : event.time,
                            .gtid = header.gtid,
                            .tag = std::string(header.tag),
                            .originalTime = header.committed ? Microtime(header.originalCommitTime) : event.time,
                            .hasCommitTime = header.committed.has_value()};
}

} // namespace joinwatch
