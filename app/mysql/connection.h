#pragma once

#include "app/mysql/login.h"
#include "models/core/error.h"
#include "models/core/time.h"

#include <QByteArrayList>
#include <QMap>

#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <string_view>

struct st_mysql;

namespace joinwatch {

class SocketBreaker;

/// An error from the server or the client library, with its MySQL error number.
class MysqlError : public Error
{
public:
    MysqlError(unsigned code, const QString &message)
        : Error(message)
        , m_code(code)
    {}

    unsigned code() const { return m_code; }
    bool isLoginRefused() const;
    bool isPermissionDenied() const;
    /// It ran too long, or waited too long for a lock.
    bool isTimeLimit() const;
    bool ranTooLong() const;
    bool isConnectionLost() const;
    /// The server or the account has no connection to spare.
    bool isTooManyConnections() const;

private:
    unsigned m_code;
};

struct ServerVersion
{
    bool isMariaDb = false;
    unsigned long number = 0; ///< 80402 for 8.4.2.

    QString text() const;
    /// Whether its statements say REPLICA and SOURCE for SLAVE and MASTER.
    bool saysReplica() const { return !isMariaDb && number >= 80022; }
};

/// Makes the calling thread's connects, queries and reads fail at once when the token is stopped.
void interruptMysqlOn(std::stop_token token);
/// The calling thread's token, for the waits that lead up to a connect.
std::stop_token mysqlInterruption();

enum class Compression { Off, On };

/// A read-only session with a server-side time limit on every query. No global setting of the server changes what its
/// queries return, and they ask a proxy for the primary. Calls block, and throw MysqlError.
class Connection
{
public:
    /// A field is a null view for NULL, and is valid only during the call.
    using RowHandler = std::function<void(std::span<const std::string_view> fields)>;
    using Record = QMap<QByteArray, QByteArray>;

    explicit Connection(const Login &login, Compression compression = Compression::Off);

    /// Of the server itself, whatever a proxy announces in its greeting.
    const ServerVersion &version() const { return m_version; }
    /// Differs between servers that take turns behind one address.
    const QString &identity() const { return m_identity; }
    quint32 serverId() const { return m_serverId; }
    bool ignoresCaseOfTables() const { return m_ignoresCaseOfTables; }
    /// Given the @@server_id that came with an answer, throws as for a lost connection if another server gave it.
    void requireOwnAnswer(quint32 answeringServerId) const;
    /// The least time that a statement has taken.
    std::chrono::microseconds roundTrip() const { return m_roundTrip; }

    void query(const QByteArray &sql, const RowHandler &onRow);
    /// A field is a null QByteArray for NULL.
    QList<QByteArrayList> rows(const QByteArray &sql);
    /// The first row, and its first field. Both throw if there is none.
    QByteArrayList row(const QByteArray &sql);
    QByteArray value(const QByteArray &sql) { return row(sql).first(); }
    /// Each row by column name.
    QList<Record> records(const QByteArray &sql);
    /// For a statement that no time limit ends, since it waits for the binlog while a large commit is written.
    /// Silence is borne for as long as a second connection finds the statement running.
    QList<Record> recordsPatiently(const QByteArray &sql);
    void execute(const QByteArray &sql);

    qint64 statementCount() const { return m_statementCount; }
    /// Hands the connection to another thread's stop token, which then ends its reads at once.
    void interruptOn(const std::stop_token &stop);

    st_mysql *handle() const { return m_handle.get(); }
    [[noreturn]] void throwLastError() const;

private:
    void identifyServer();
    void waitWhileRunning(const QByteArray &sql);

    std::shared_ptr<SocketBreaker> m_breaker;
    std::unique_ptr<st_mysql, void (*)(st_mysql *)> m_handle;
    Login m_login;
    ServerVersion m_version;
    QString m_identity;
    quint32 m_serverId = 0;
    bool m_ignoresCaseOfTables = false;
    /// Always where the server has no time limit: a query that was given up would run on, and its retries pile up.
    bool m_waitsPatiently = false;
    std::chrono::microseconds m_roundTrip = std::chrono::microseconds::max();
    qint64 m_statementCount = 0;
};

/// An identifier in backticks.
QByteArray quoteName(const QString &name);
/// Identifiers in backticks with commas between, for a statement that is shown to the user.
QString quoteNames(const QStringList &names);
/// A string as a hexadecimal literal, which no SQL mode or content can turn into anything but text.
QByteArray quoteText(const QString &text);
/// For the few places where the grammar takes only a quoted string. It relies on the SQL mode of a Connection.
QByteArray quoteLiteral(const QString &text);

} // namespace joinwatch
