#pragma once

#include "app/binlog/log_event.h"
#include "app/mysql/connection.h"

namespace joinwatch {

/// Follows a server's binlog as a replica does, on a connection of its own. Heartbeats arrive while it is idle.
class BinlogStream : public EventSource
{
public:
    /// A server keeps the connection of a waiting stream until it next sends, even if the reader has left.
    enum class AtEnd { Wait, HangUp };

    /// Throws MysqlError if the server refuses.
    BinlogStream(Connection connection, const QString &file, quint64 offset, AtEnd atEnd = AtEnd::Wait);

    /// The request has only 32 bits for the offset.
    static bool canStartAt(LogPosition position) { return position.offset <= std::numeric_limits<quint32>::max(); }

    /// Null only with AtEnd::HangUp.
    const LogEvent *next() override;
    /// For an event that must be there.
    const LogEvent &require();
    const QString &fileName() const override { return m_file; }
    void interruptOn(const std::stop_token &stop) override { m_connection.interruptOn(stop); }

private:
    Connection m_connection;
    AtEnd m_atEnd;
    EventChecker m_checker;
    LogEvent m_event;
    QString m_file;
    LogPosition m_position;
};

/// Whether the server refused or broke off a stream because it cannot serve that position.
bool isUnreadablePosition(const MysqlError &error);

} // namespace joinwatch
