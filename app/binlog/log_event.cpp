#include "app/binlog/log_event.h"

#include "models/core/text.h"

#include <libdeflate.h>

#include <string>

namespace joinwatch {
namespace {

constexpr size_t checksumSize = 4;
constexpr size_t sizeFieldOffset = 9;
constexpr size_t flagsFieldOffset = 17;

bool endsInItsChecksum(Bytes whole)
{
    if (whole.size() < LogEvent::headerSize + checksumSize) {
        return false;
    }
    const size_t covered = whole.size() - checksumSize;
    return libdeflate_crc32(0, whole.data(), covered) == qFromLittleEndian<quint32>(whole.data() + covered);
}

[[noreturn]] void throwBadChecksum()
{
    throw DamagedLog(Text::tr("the event is corrupt: its checksum does not match"));
}

} // namespace

void throwEventTooShort()
{
    throw DamagedLog(Text::tr("the event is corrupt: it ends before its data does"));
}

QString describeDamage(const QString &file, quint64 offset, const QString &what)
{
    return Text::tr("%1, offset %2: %3.").arg(file, QString::number(offset), what);
}

size_t LogEvent::sizeFromHeader(Bytes header)
{
    const size_t size = qFromLittleEndian<quint32>(header.data() + sizeFieldOffset);
    if (size < headerSize || size > maxSize) {
        throw DamagedLog(Text::tr("the event is corrupt: it claims a size of %1 bytes").arg(size));
    }
    return size;
}

void LogEvent::assign(Bytes whole)
{
    ByteReader header(ByteReader(whole).take(headerSize));
    time = Time(Seconds(header.number(4)));
    type = static_cast<EventType>(header.number(1));
    serverId = static_cast<quint32>(header.number(4));
    size = static_cast<quint32>(header.number(4));
    wrappedEndOffset = static_cast<quint32>(header.number(4));
    flags = static_cast<quint16>(header.number(2));
    body = whole.substr(headerSize);
}

void EventChecker::check(Bytes whole, LogEvent &event)
{
    event.assign(whole);
    if (event.type == EventType::FormatDescription) {
        // It ends in the algorithm and a checksum, which is taken as if the file had been closed.
        if (event.body.size() <= checksumSize) {
            throwEventTooShort();
        }
        m_hasChecksums = event.body[event.body.size() - checksumSize - 1] != 0;
        std::string closed(whole);
        closed[flagsFieldOffset] &= ~LogEvent::fileInUseFlag;
        if (m_hasChecksums && !endsInItsChecksum(closed)) {
            throwBadChecksum();
        }
        event.body.remove_suffix(checksumSize);
    } else if ((event.flags & LogEvent::artificialFlag) != 0 && event.type == EventType::Rotate) {
        // A stream opens with one of these, before any format description has said whether it has a checksum.
        event.body.remove_suffix(endsInItsChecksum(whole) ? checksumSize : 0);
    } else if (m_hasChecksums && !event.isHeartbeat()) {
        if (!endsInItsChecksum(whole)) [[unlikely]] {
            throwBadChecksum();
        }
        event.body.remove_suffix(checksumSize);
    }
}

} // namespace joinwatch
