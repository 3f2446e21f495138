#pragma once

#include "app/mysql/server.h"

namespace joinwatch {

/// The files of a server's binlog, as it lists them at one moment.
class LogMap
{
public:
    LogMap(Server &server, Session &session);

    /// Of any file of the log, listed or not.
    QString nameOf(quint32 file) const { return fileNameAt({file, 0}, m_files.front().name); }
    quint32 oldest() const { return startOf(m_files.front()).file; }
    quint32 newest() const { return startOf(m_files.back()).file; }
    /// False for a file that was purged, and for one that is still listed but was removed behind the server's back.
    bool has(quint32 file) const { return sizeOf(file) >= firstEventOffset; }
    quint64 sizeOf(quint32 file) const;
    LogPosition endOf(quint32 file) const { return {file, sizeOf(file)}; }
    qint64 bytesBetween(LogPosition from, LogPosition to) const;
    /// Whether all of the log from there on can be read.
    bool isUnbrokenFrom(LogPosition position) const;

    // Each of these opens a stream, or a few.
    /// Whether a stream can go on where one was at that time. After a reset, the same name and offset are a newer
    /// log's.
    bool holds(LogPosition position, Time reached) const;
    Time creationTimeOf(quint32 file) const;
    /// Reads the whole file.
    Time lastTimeOf(quint32 file) const;
    /// The newest file that was begun before the time, or the oldest if none was.
    quint32 fileHolding(Time time) const;

    static LogPosition startOf(quint32 file) { return {file, firstEventOffset}; }

private:
    static LogPosition startOf(const BinlogFile &file) { return LogPosition::in(file.name, firstEventOffset); }

    Server *m_server;
    std::vector<BinlogFile> m_files;
};

} // namespace joinwatch
