#pragma once

#include <QString>

#include <compare>
#include <limits>

namespace joinwatch {

/// A place in one server's binlog.
struct LogPosition
{
    quint32 file = 0; ///< The number that ends the file's name.
    quint64 offset = 0;

    static constexpr LogPosition never() { return {std::numeric_limits<quint32>::max(), 0}; }
    static LogPosition in(const QString &fileName, quint64 offset)
    {
        return {fileName.section(u'.', -1).toUInt(), offset};
    }

    auto operator<=>(const LogPosition &) const = default;
};

/// The name of the position's file, given the name of any other file of that log.
inline QString fileNameAt(LogPosition position, const QString &sibling)
{
    return sibling.section(u'.', 0, -2) + QStringLiteral(".%1").arg(position.file, 6, 10, QLatin1Char('0'));
}

/// The first event of a file follows its four magic bytes.
constexpr quint64 firstEventOffset = 4;

} // namespace joinwatch
