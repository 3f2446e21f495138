#pragma once

#include "app/watch/file_seeker.h"
#include "app/watch/log_map.h"

namespace joinwatch {

/// Chooses where each stretch of history begins, and whether it is compressed. Over a fast link that is a file, or
/// several small ones. Over a slow link the newest part of a large file must not wait for the rest.
class StretchPlanner
{
public:
    StretchPlanner(Server &server, const LogMap &map, std::function<bool()> goesOn);

    /// The start of an event before `end`, which lies past the start of a file that the server has. It is not before
    /// `earliest`, and no file is missing in between. Unset if no such place is within `mostBytes` of the end.
    std::optional<LogPosition> startBefore(LogPosition end, LogPosition earliest, qint64 mostBytes);
    Compression compression() const;

private:
    std::optional<LogPosition> seek(LogPosition end, quint64 mostBytes, quint64 leastBytes);
    FileSeeker *seekerOf(quint32 file);

    Server &m_server;
    const LogMap &m_map;
    const std::function<bool()> m_goesOn;
    std::optional<bool> m_isLinkSlow;
    quint32 m_soughtFile = 0;
    std::unique_ptr<FileSeeker> m_seeker;
};

} // namespace joinwatch
