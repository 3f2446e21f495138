#include "app/binlog/binlog_stream.h"

#include "models/core/text.h"

#include <QDataStream>
#include <QIODevice>
#include <QRandomGenerator>

#include <mysql.h>

#include <errmsg.h>
#include <mariadb_rpl.h>
#include <mysqld_error.h>

namespace joinwatch {
namespace {

constexpr std::chrono::nanoseconds heartbeatPeriod = Milliseconds(200);

/// Two readers with one id disconnect each other. People number replicas from 1, so these come from far above.
quint32 unusedServerId(Connection &connection)
{
    QList<QByteArrayList> taken = {{QByteArray::number(connection.serverId())}};
    try {
        taken += connection.rows(connection.version().saysReplica() ? "SHOW REPLICAS" : "SHOW SLAVE HOSTS");
    } catch (const MysqlError &error) {
        if (!error.isPermissionDenied()) {
            throw;
        }
    }
    while (true) {
        const quint32 id = QRandomGenerator::system()->bounded(1U << 30, std::numeric_limits<quint32>::max());
        if (std::ranges::none_of(taken, [id](const QByteArrayList &row) { return row[0].toUInt() == id; })) {
            return id;
        }
    }
}

[[noreturn]] void throwStreamEnded()
{
    throw MysqlError(CR_SERVER_LOST, Text::tr("The server ended the binlog stream."));
}

/// Offsets in events have 32 bits, but one large transaction can take a file past 4 GB.
quint64 unwrapOffset(quint64 previous, quint32 wrapped)
{
    return previous + static_cast<quint32>(wrapped - static_cast<quint32>(previous));
}

} // namespace

BinlogStream::BinlogStream(Connection connection, const QString &file, quint64 offset, AtEnd atEnd)
    : m_connection(std::move(connection))
    , m_atEnd(atEnd)
    , m_file(file)
    , m_position(LogPosition::in(file, offset))
{
    // Even a short read needs an id of its own: two readers with the id 0 end each other.
    const quint32 serverId = unusedServerId(m_connection);
    const QByteArray period = QByteArray::number(static_cast<qint64>(heartbeatPeriod.count()));
    // The long write timeout lets the reader wait for paced look-ups without losing its place.
    m_connection.execute("SET @master_binlog_checksum = @@global.binlog_checksum,"
                         " @source_binlog_checksum = @@global.binlog_checksum, @mariadb_slave_capability = 4,"
                         " SESSION net_write_timeout = 120, @master_heartbeat_period = "
                         + period + ", @source_heartbeat_period = " + period);

    const quint16 flags = (m_connection.version().isMariaDb ? MARIADB_RPL_BINLOG_SEND_ANNOTATE_ROWS : 0)
                          | (atEnd == AtEnd::HangUp ? MARIADB_RPL_BINLOG_DUMP_NON_BLOCK : 0);
    QByteArray request;
    QDataStream fields(&request, QIODevice::WriteOnly);
    fields.setByteOrder(QDataStream::LittleEndian);
    fields << static_cast<quint32>(offset) << flags << serverId;
    request += file.toUtf8();
    // mariadb_rpl_open() would first spend two round trips on queries whose answers only its own reader uses.
    MYSQL *handle = m_connection.handle();
    if (handle->methods->db_command(handle, COM_BINLOG_DUMP, request.constData(), request.size(), true, nullptr) != 0) {
        m_connection.throwLastError();
    }
    // The answer is a refusal, or a made-up rotation to the position asked for.
    quint32 answeringServerId = 0;
    try {
        answeringServerId = require().serverId;
    } catch (const MysqlError &error) {
        if (!error.isConnectionLost() || mysqlInterruption().stop_requested()) {
            throw;
        }
        throw MysqlError(error.code(), Text::tr("The connection was closed when the binlog was asked for. Many "
                                                "proxies do that: use the server's primary endpoint. %1")
                                           .arg(error.message()));
    }
    m_connection.requireOwnAnswer(answeringServerId);
}

const LogEvent &BinlogStream::require()
{
    const LogEvent *event = next();
    if (!event) [[unlikely]] {
        throwStreamEnded();
    }
    return *event;
}

const LogEvent *BinlogStream::next()
{
    // mariadb_rpl_fetch() allocates for every event and stops at types it does not know, so read raw packets.
    MYSQL *handle = m_connection.handle();
    const unsigned long length = mysql_net_read_packet(handle);
    if (length == packet_error) [[unlikely]] {
        m_connection.throwLastError();
    }
    const Bytes packet(reinterpret_cast<const char *>(handle->net.read_pos), length);
    if (packet.empty() || packet.front() != 0) [[unlikely]] {
        if (m_atEnd == AtEnd::HangUp) {
            return nullptr;
        }
        throwStreamEnded();
    }

    try {
        LogEvent &event = m_event;
        m_checker.check(packet.substr(1), event);
        event.start = m_position;
        if (event.type == EventType::Rotate) {
            ByteReader body(event.body);
            const quint64 offset = body.number(8);
            m_file = fromUtf8(body.rest());
            m_position = LogPosition::in(m_file, offset);
        } else if (event.wrappedEndOffset != 0 && !event.isHeartbeat()) {
            m_position.offset = unwrapOffset(m_position.offset, event.wrappedEndOffset);
        }
        event.end = m_position;
        return &event;
    } catch (const DamagedLog &damage) {
        throw MysqlError(ER_MASTER_FATAL_ERROR_READING_BINLOG,
                         describeDamage(m_file, m_position.offset, damage.message()));
    }
}

bool isUnreadablePosition(const MysqlError &error)
{
    return error.code() == ER_MASTER_FATAL_ERROR_READING_BINLOG;
}

} // namespace joinwatch
