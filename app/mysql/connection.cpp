#include "app/mysql/connection.h"

#include "app/mysql/tls.h"
#include "models/core/text.h"
#include "models/core/time.h"

#include <QScopedValueRollback>

#include <errmsg.h>
#include <fcntl.h>
#include <mysql.h>
#include <mysqld_error.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>

namespace joinwatch {

/// Ends a socket's reads on a stop request. Over TLS, Connector/C blocks in read() and not in its wait callback.
class SocketBreaker
{
public:
    SocketBreaker(my_socket socket, const std::stop_token &stop)
        : m_socket(fcntl(socket, F_DUPFD_CLOEXEC, 0))
        , m_onStop(std::in_place, stop, [this] { shutdown(m_socket, SHUT_RD); })
    {}
    ~SocketBreaker()
    {
        m_onStop.reset();
        close(m_socket);
    }
    Q_DISABLE_COPY_MOVE(SocketBreaker)

private:
    int m_socket; ///< A duplicate, since Connector/C closes its own on any error and the number is then reused.
    std::optional<std::stop_callback<std::function<void()>>> m_onStop;
};

namespace {

constexpr unsigned connectTimeoutSeconds = 5;
constexpr unsigned queryTimeLimitSeconds = 5;
constexpr unsigned silenceTimeoutSeconds = queryTimeLimitSeconds + 2;
constexpr unsigned mysqlQueryTimeout = 3024; // Connector/C's headers know only MariaDB's number.

// Connector/C's wait callback takes no context.
thread_local std::stop_token interruption;
thread_local std::shared_ptr<SocketBreaker> *breakerOfTlsConnect = nullptr;

/// Waits in slices, so that a stop request ends the wait. Returns as poll() does.
int waitForSocket(my_socket socket, my_bool isRead, int timeoutMs)
{
    if (breakerOfTlsConnect) {
        *breakerOfTlsConnect = std::make_shared<SocketBreaker>(socket, interruption);
    }
    constexpr int sliceMs = 50;
    pollfd waiting{.fd = socket, .events = static_cast<short>(isRead ? POLLIN : POLLOUT)};
    for (int waitedMs = 0; timeoutMs <= 0 || waitedMs < timeoutMs; waitedMs += sliceMs) {
        if (interruption.stop_requested()) {
            break;
        }
        const int ready = poll(&waiting, 1, sliceMs);
        if (ready > 0 || (ready < 0 && errno != EINTR)) {
            return ready;
        }
    }
    errno = ETIMEDOUT;
    return 0;
}

MYSQL *newHandle()
{
    static std::once_flag initialised;
    std::call_once(initialised, [] { mysql_library_init(0, nullptr, nullptr); });
    return mysql_init(nullptr);
}

using Result = std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)>;

QByteArray copyOf(std::string_view field)
{
    return field.data() ? QByteArray(field.data(), std::ssize(field)) : QByteArray();
}

} // namespace

bool MysqlError::isLoginRefused() const
{
    return m_code == ER_ACCESS_DENIED_ERROR || m_code == ER_ACCESS_DENIED_NO_PASSWORD_ERROR;
}

bool MysqlError::isPermissionDenied() const
{
    return m_code == ER_SPECIFIC_ACCESS_DENIED_ERROR || m_code == ER_TABLEACCESS_DENIED_ERROR
           || m_code == ER_COLUMNACCESS_DENIED_ERROR || m_code == ER_DBACCESS_DENIED_ERROR;
}

bool MysqlError::isTimeLimit() const
{
    return ranTooLong() || m_code == ER_LOCK_WAIT_TIMEOUT;
}

bool MysqlError::ranTooLong() const
{
    return m_code == mysqlQueryTimeout || m_code == ER_STATEMENT_TIMEOUT;
}

bool MysqlError::isConnectionLost() const
{
    return (m_code >= CR_MIN_ERROR && m_code <= CR_MAX_ERROR) || m_code == ER_SERVER_SHUTDOWN
           || m_code == ER_CONNECTION_KILLED;
}

bool MysqlError::isTooManyConnections() const
{
    return m_code == ER_CON_COUNT_ERROR || m_code == ER_TOO_MANY_USER_CONNECTIONS || m_code == ER_USER_LIMIT_REACHED;
}

QString ServerVersion::text() const
{
    return QStringLiteral("%1 %2.%3.%4")
        .arg(isMariaDb ? u"MariaDB" : u"MySQL")
        .arg(number / 10000)
        .arg(number / 100 % 100)
        .arg(number % 100);
}

void interruptMysqlOn(std::stop_token token)
{
    interruption = std::move(token);
}

std::stop_token mysqlInterruption()
{
    return interruption;
}

Connection::Connection(const Login &login)
    : m_handle(newHandle(), mysql_close)
    , m_address(login.address())
{
    const unsigned noLocalFiles = 0;
    const unsigned protocol = login.socket.isEmpty() ? MYSQL_PROTOCOL_TCP : MYSQL_PROTOCOL_SOCKET;
    mysql_options(handle(), MYSQL_OPT_LOCAL_INFILE, &noLocalFiles);
    mysql_options(handle(), MYSQL_OPT_PROTOCOL, &protocol);
    mysql_options(handle(), MYSQL_OPT_CONNECT_TIMEOUT, &connectTimeoutSeconds);
    mysql_options(handle(), MYSQL_OPT_READ_TIMEOUT, &silenceTimeoutSeconds);
    mysql_options(handle(), MYSQL_OPT_WRITE_TIMEOUT, &silenceTimeoutSeconds);
    mysql_options(handle(), MYSQL_SET_CHARSET_NAME, "utf8mb4");
    mysql_optionsv(handle(), MARIADB_OPT_IO_WAIT, waitForSocket);
    mysql_optionsv(handle(), MYSQL_OPT_CONNECT_ATTR_ADD, "program_name", "joinwatch");
    // A server may ask for the password in clear text through other plugins.
    if (login.tls == TlsMode::Off && login.socket.isEmpty()) {
        mysql_optionsv(handle(), MARIADB_OPT_RESTRICTED_AUTH,
                       "mysql_native_password,caching_sha2_password,sha256_password,client_ed25519");
    }
    configureTls(handle(), login);

    const QScopedValueRollback connecting(breakerOfTlsConnect, login.tls == TlsMode::Off ? nullptr : &m_breaker);
    const QByteArray socket = login.socket.toUtf8();
    if (!mysql_real_connect(handle(), socket.isEmpty() ? login.host.toUtf8().constData() : "localhost",
                            login.user.toUtf8().constData(), login.password.toUtf8().constData(), nullptr, login.port,
                            socket.isEmpty() ? nullptr : socket.constData(), 0)) {
        if (mysql_errno(handle()) == CR_SSL_CONNECTION_ERROR && !interruption.stop_requested()) {
            throwTlsError(login, QString::fromUtf8(mysql_error(handle())));
        }
        throwLastError();
    }
    m_version = {.isMariaDb = mariadb_connection(handle()) != 0, .number = mysql_get_server_version(handle())};

    const QByteArray timeLimit = m_version.isMariaDb
                                     ? "max_statement_time = " + QByteArray::number(queryTimeLimitSeconds)
                                     : "max_execution_time = " + QByteArray::number(queryTimeLimitSeconds * 1000);
    execute("SET SESSION autocommit = 1, sql_mode = '', lock_wait_timeout = 1, " + timeLimit);
    execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
}

void Connection::interruptOn(const std::stop_token &stop)
{
    m_breaker = std::make_shared<SocketBreaker>(mysql_get_socket(handle()), stop);
}

void Connection::execute(const QByteArray &sql)
{
    ++m_statementCount;
    if (mysql_real_query(handle(), sql.constData(), sql.size()) != 0) {
        throwLastError();
    }
}

void Connection::query(const QByteArray &sql, const RowHandler &onRow)
{
    execute(sql);
    const Result result(mysql_use_result(handle()), mysql_free_result);
    if (!result) {
        throwLastError();
    }
    std::vector<std::string_view> fields(mysql_num_fields(result.get()));
    while (MYSQL_ROW row = mysql_fetch_row(result.get())) {
        const unsigned long *lengths = mysql_fetch_lengths(result.get());
        for (size_t index = 0; index < fields.size(); ++index) {
            fields[index] = row[index] ? std::string_view(row[index], lengths[index]) : std::string_view();
        }
        onRow(fields);
    }
    if (mysql_errno(handle()) != 0) {
        throwLastError();
    }
}

QList<QByteArrayList> Connection::rows(const QByteArray &sql)
{
    QList<QByteArrayList> all;
    query(sql, [&](std::span<const std::string_view> fields) {
        std::ranges::transform(fields, std::back_inserter(all.emplace_back()), copyOf);
    });
    return all;
}

QList<QMap<QByteArray, QByteArray>> Connection::records(const QByteArray &sql)
{
    execute(sql);
    const Result result(mysql_store_result(handle()), mysql_free_result);
    if (!result) {
        throwLastError();
    }
    QList<QMap<QByteArray, QByteArray>> all;
    while (MYSQL_ROW row = mysql_fetch_row(result.get())) {
        QMap<QByteArray, QByteArray> &byName = all.emplace_back();
        for (unsigned index = 0; index < mysql_num_fields(result.get()); ++index) {
            byName.insert(mysql_fetch_field_direct(result.get(), index)->name, row[index]);
        }
    }
    return all;
}

void Connection::throwLastError() const
{
    const QString cause =
        interruption.stop_requested() ? Text::tr("The wait was cancelled.") : QString::fromUtf8(mysql_error(handle()));
    throw MysqlError(mysql_errno(handle()), Text::tr("MySQL at %1: %2").arg(m_address, cause));
}

QByteArray quoteName(const QString &name)
{
    return '`' + name.toUtf8().replace('`', "``") + '`';
}

QString quoteNames(const QStringList &names)
{
    QByteArrayList quoted;
    std::ranges::transform(names, std::back_inserter(quoted), quoteName);
    return QString::fromUtf8(quoted.join(", "));
}

QByteArray quoteText(const QString &text)
{
    return "_utf8mb4 x'" + text.toUtf8().toHex() + '\'';
}

} // namespace joinwatch
