#pragma once

#include "app/mysql/server.h"

#include <memory>

namespace joinwatch {

/// Finds where events begin deep inside one binlog file. The server does the skipping, and takes no lock for it that
/// a commit waits for. Guessing an offset is no way: each miss is an error in the server's log.
class FileSeeker
{
public:
    /// Null where the server cannot skip safely.
    static std::unique_ptr<FileSeeker> make(Server &server, const BinlogFile &file,
                                            const std::function<bool()> &goesOn);
    virtual ~FileSeeker() = default;

    /// The start of an event between the two offsets. Unset if there is none, or the server would not tell.
    virtual std::optional<quint64> find(quint64 lowest, quint64 highest) = 0;
    /// Whether each find() makes the server read the file from its start, so that few should be made.
    virtual bool startsOverEachTime() const = 0;
};

} // namespace joinwatch
