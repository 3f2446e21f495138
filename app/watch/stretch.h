#pragma once

#include "app/binlog/binlog_stream.h"
#include "app/mysql/server.h"
#include "app/watch/unread_log.h"

namespace joinwatch {

/// One piece of history as a stream. It ends at a given place, and slows down while the server is busy.
class Stretch : public EventSource
{
public:
    /// What findStart() passes over.
    struct Unwanted
    {
        Time before;
        const CountedTransactions *counted = nullptr;
        /// No transaction begins between here and the end.
        LogPosition searchedFrom = LogPosition::never();
    };

    struct Start
    {
        Landmark landmark;
        bool holdsNothing = false;
        bool isAfterCounted = false; ///< The log just before it was counted on another server.
        bool isByTime = false;       ///< That is known only to the second.
    };

    /// Told of every megabyte or so, by whichever thread reads. Returns false to end the stretch early.
    using Meter = std::function<bool(qint64 bytes, Time reached)>;

    Stretch(Server &server, Compression compression, const QString &file, LogPosition from, LogPosition until,
            Meter meter);

    /// Reads up to the first transaction that is wanted. Unset if it all lies within a transaction, or was ended early.
    std::optional<Start> findStart(const Unwanted &unwanted);

    const LogEvent *next() override;
    const QString &fileName() const override { return m_stream.fileName(); }
    void interruptOn(const std::stop_token &stop) override { m_stream.interruptOn(stop); }

private:
    void meter(Time reached);

    Server &m_server;
    BinlogStream m_stream;
    const Server::OpenStream m_openStream{m_server};
    const LogPosition m_from;
    const LogPosition m_until;
    const Meter m_meter;
    const LogEvent *m_held = nullptr; ///< Read by findStart(), and not yet given out.
    LogPosition m_reached;
    bool m_hasEndedEarly = false;
    qint64 m_unmeteredBytes = 0;
    std::chrono::steady_clock::time_point m_lastMetered = std::chrono::steady_clock::now();
};

} // namespace joinwatch
