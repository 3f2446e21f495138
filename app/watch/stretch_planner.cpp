#include "app/watch/stretch_planner.h"

#include "app/watch/link_speed.h"

namespace joinwatch {
namespace {

/// Each stretch costs a new connection, which over a VPN takes as long as ten megabytes do.
constexpr quint64 usualStretchBytes = 64'000'000;
/// Less than this is on its way before skipping or compressing could pay.
constexpr qint64 leastBytesWorthHelp = 8'000'000;
constexpr quint64 leastBytesWorthSeeking = 1'000'000;

} // namespace

StretchPlanner::StretchPlanner(Server &server, const LogMap &map, std::function<bool()> goesOn)
    : m_server(server)
    , m_map(map)
    , m_goesOn(std::move(goesOn))
{}

std::optional<LogPosition> StretchPlanner::startBefore(LogPosition end, LogPosition earliest, qint64 mostBytes)
{
    const auto most = static_cast<quint64>(std::max<qint64>(mostBytes, 0));
    LogPosition start = std::max(LogMap::startOf(end.file), earliest);
    quint64 bytes = end.offset - start.offset;
    while (start > earliest && m_map.has(start.file - 1)) {
        const LogPosition earlier = std::max(LogMap::startOf(start.file - 1), earliest);
        const quint64 withEarlier = bytes + m_map.sizeOf(earlier.file) - earlier.offset;
        if (withEarlier > std::min(usualStretchBytes, most)) {
            break;
        }
        start = earlier;
        bytes = withEarlier;
    }
    if (!m_isLinkSlow && static_cast<qint64>(bytes) >= leastBytesWorthHelp) {
        m_isLinkSlow = isLinkSlow(m_server, m_map.nameOf(start.file));
    }

    if (const FileSeeker *seeker =
            m_isLinkSlow == true && bytes > 2 * usualStretchBytes ? seekerOf(end.file) : nullptr) {
        const quint64 alreadyRead = m_map.sizeOf(end.file) - std::min(end.offset, m_map.sizeOf(end.file));
        const quint64 aim = std::max(usualStretchBytes, seeker->startsOverEachTime() ? alreadyRead / 2 : 0);
        const quint64 longest = std::min({aim * 3 / 2, most, bytes});
        if (const std::optional<LogPosition> found = seek(end, longest, longest / 4)) {
            return found;
        }
    }
    return bytes <= most ? start : seek(end, most, most * 3 / 4);
}

std::optional<LogPosition> StretchPlanner::seek(LogPosition end, quint64 mostBytes, quint64 leastBytes)
{
    FileSeeker *seeker = mostBytes >= leastBytesWorthSeeking ? seekerOf(end.file) : nullptr;
    try {
        const std::optional<quint64> offset =
            seeker ? seeker->find(end.offset - mostBytes, end.offset - leastBytes) : std::nullopt;
        return offset ? std::optional(LogPosition{end.file, *offset}) : std::nullopt;
    } catch (const MysqlError &error) {
        if (error.isConnectionLost()) {
            throw;
        }
        m_seeker.reset(); // Some clouds forbid it. The file is then read from its start.
        return std::nullopt;
    }
}

FileSeeker *StretchPlanner::seekerOf(quint32 file)
{
    if (m_soughtFile != file) {
        m_seeker = FileSeeker::make(m_server, {m_map.nameOf(file), m_map.sizeOf(file)}, m_goesOn);
        m_soughtFile = file;
    }
    return m_seeker.get();
}

Compression StretchPlanner::compression() const
{
    return m_isLinkSlow == true && !m_server.isBusy() ? Compression::On : Compression::Off;
}

} // namespace joinwatch
