#include "app/binlog/gtid.h"

#include <QUuid>

#include <bit>

namespace joinwatch {
namespace {

PreciseTime fromMicroseconds(quint64 microseconds)
{
    return PreciseTime(Milliseconds(microseconds / 1000));
}

void readPlainGtid(ByteReader body, TransactionHeader &header)
{
    constexpr size_t logicalClockSize = 17;
    constexpr size_t timestampSize = 7;
    constexpr quint64 originalFollowsBit = quint64(1) << 55;

    body.skip(1);
    std::ranges::copy(body.take(header.gtid.uuid.size()), header.gtid.uuid.begin());
    header.gtid.number = body.number(8);
    if (body.rest().size() >= logicalClockSize + timestampSize) {
        body.skip(logicalClockSize);
        const quint64 committed = body.number(timestampSize);
        header.committed = fromMicroseconds(committed & ~originalFollowsBit);
        header.isReplayed = (committed & originalFollowsBit) != 0;
        header.originalCommitTime =
            std::chrono::microseconds(header.isReplayed ? body.number(timestampSize) : committed);
    }
}

/// MySQL's serialization library: the first byte's trailing ones count the bytes that follow.
quint64 variableNumber(ByteReader &reader)
{
    const auto first = static_cast<quint8>(reader.number(1));
    const int following = std::countr_one(first);
    if (following == 8) {
        return reader.number(8);
    }
    return reader.number(following) << (7 - following) | first >> (following + 1);
}

void readTaggedGtid(ByteReader body, TransactionHeader &header)
{
    enum Field : quint64 { Uuid = 1, Number = 2, Tag = 3, CommitTime = 6, OriginalCommitTime = 7 };
    constexpr int preambleNumbers = 3; // Version, size, and the last field that a reader must know.

    for (int index = 0; index < preambleNumbers; ++index) {
        variableNumber(body);
    }
    while (!body.atEnd() && !header.committed) {
        switch (variableNumber(body)) {
        case Uuid:
            std::ranges::generate(header.gtid.uuid, [&] { return static_cast<char>(variableNumber(body)); });
            break;
        case Number:
            header.gtid.number = variableNumber(body) >> 1; // The low bit is the sign.
            break;
        case Tag:
            header.tag = body.take(variableNumber(body));
            break;
        case CommitTime:
            header.committed = fromMicroseconds(variableNumber(body));
            header.originalCommitTime = header.committed->time_since_epoch(); // Its id tells it from others.
            header.isReplayed = !body.atEnd() && variableNumber(body) == OriginalCommitTime;
            break;
        default:
            variableNumber(body);
        }
    }
}

/// From the second byte of flags on. Older servers pad the event with zeros, which read as no flags.
std::optional<quint32> readMariaThread(ByteReader body)
{
    enum Flag : quint64 { EngineCount = 1, EndsAlter = 4 | 8, ThreadId = 16 };

    const quint64 flags = body.atEnd() ? 0 : body.number(1);
    if ((flags & ThreadId) == 0) {
        return std::nullopt;
    }
    body.skip(((flags & EngineCount) != 0 ? 1 : 0) + ((flags & EndsAlter) != 0 ? 8 : 0));
    return static_cast<quint32>(body.number(4));
}

void readMariaGtid(ByteReader body, TransactionHeader &header)
{
    enum Flag : quint64 { Standalone = 1, GroupCommitId = 2, PreparedXa = 64, CompletedXa = 128 };

    header.gtid.number = body.number(8);
    header.gtid.domain = static_cast<quint32>(body.number(4));
    const quint64 flags = body.number(1);
    header.impliesBegin = (flags & Standalone) == 0;
    if ((flags & PreparedXa) != 0) {
        header.xa = TransactionHeader::Xa::Prepares;
    } else if ((flags & CompletedXa) != 0) {
        header.xa = TransactionHeader::Xa::Completes;
    } else {
        body.skip((flags & GroupCommitId) != 0 ? 8 : 0);
        header.thread = readMariaThread(body);
    }
}

} // namespace

QString Gtid::text(Bytes tag) const
{
    switch (kind) {
    case Kind::None:
        break;
    case Kind::MySql: {
        const QString source =
            QUuid::fromRfc4122(QByteArrayView(uuid.data(), std::ssize(uuid))).toString(QUuid::WithoutBraces);
        return source + (tag.empty() ? QString() : u':' + fromUtf8(tag)) + u':' + QString::number(number);
    }
    case Kind::MariaDb:
        return QStringLiteral("%1-%2-%3").arg(domain).arg(serverId).arg(number);
    }
    return {};
}

TransactionHeader readTransactionHeader(const LogEvent &event)
{
    TransactionHeader header{.gtid = {.kind = Gtid::Kind::MySql, .serverId = event.serverId}};
    const ByteReader body(event.body);
    if (event.type == EventType::MariaGtid) {
        header.gtid.kind = Gtid::Kind::MariaDb;
        readMariaGtid(body, header);
    } else if (event.type == EventType::TaggedGtid) {
        readTaggedGtid(body, header);
    } else {
        header.gtid.kind = event.type == EventType::Gtid ? Gtid::Kind::MySql : Gtid::Kind::None;
        readPlainGtid(body, header);
    }
    return header;
}

} // namespace joinwatch
