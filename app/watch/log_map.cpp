#include "app/watch/log_map.h"

#include "app/binlog/binlog_stream.h"
#include "models/core/text.h"

namespace joinwatch {

LogMap::LogMap(Server &server, Session &session)
    : m_server(&server)
    , m_files(session.read(readBinlogFiles))
{
    if (m_files.empty()) {
        throw Error(Text::tr("The binlog is off (log_bin)."));
    }
}

quint64 LogMap::sizeOf(quint32 file) const
{
    const auto found =
        std::ranges::lower_bound(m_files, file, {}, [](const BinlogFile &each) { return startOf(each).file; });
    return found != m_files.end() && startOf(*found).file == file ? found->size : 0;
}

qint64 LogMap::bytesBetween(LogPosition from, LogPosition to) const
{
    quint64 bytes = 0;
    for (const BinlogFile &file : m_files) {
        const LogPosition begin = std::max(startOf(file), from);
        const LogPosition end = std::min(LogPosition::in(file.name, file.size), to);
        bytes += begin < end ? end.offset - begin.offset : 0;
    }
    return static_cast<qint64>(bytes);
}

bool LogMap::isUnbrokenFrom(LogPosition position) const
{
    return has(position.file) && position.offset <= sizeOf(position.file) && BinlogStream::canStartAt(position)
           && std::ranges::none_of(m_files, [&](const BinlogFile &file) {
                  return startOf(file) > position && file.size < firstEventOffset;
              });
}

bool LogMap::holds(LogPosition position, Time reached) const
{
    return has(position.file) && position.offset <= sizeOf(position.file)
           && creationTimeOf(position.file) <= reached + Seconds(1);
}

Time LogMap::creationTimeOf(quint32 file) const
{
    BinlogStream stream(m_server->open(), nameOf(file), firstEventOffset, BinlogStream::AtEnd::HangUp);
    return stream.require().time;
}

Time LogMap::lastTimeOf(quint32 file) const
{
    BinlogStream stream(m_server->open(), nameOf(file), firstEventOffset, BinlogStream::AtEnd::HangUp);
    for (const LogPosition end = endOf(file);;) {
        if (const LogEvent &event = stream.require(); event.end >= end) {
            return event.time;
        }
    }
}

quint32 LogMap::fileHolding(Time time) const
{
    std::vector<quint32> readable;
    for (const BinlogFile &file : m_files) {
        if (file.size >= firstEventOffset) {
            readable.push_back(startOf(file).file);
        }
    }
    if (readable.empty()) {
        return oldest();
    }
    const auto isEarlier = [&](quint32 file) {
        return creationTimeOf(file) < time;
    };
    return *std::prev(std::partition_point(readable.begin() + 1, readable.end(), isEarlier));
}

} // namespace joinwatch
