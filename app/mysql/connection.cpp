#include "app/mysql/connection.h"

#include "app/mysql/tls.h"
#include "app/platform/socket.h"
#include "app/platform/system.h"
#include "models/core/text.h"

#include <QScopedValueRollback>
#include <QThreadStorage>
#include <QVersionNumber>

#include <errmsg.h>
#include <mysql.h>
#include <mysqld_error.h>

#include <mutex>

namespace joinwatch {

/// Ends a socket's reads on a stop request. Over TLS, and always on Windows, Connector/C blocks in the read itself and
/// not in its wait callback.
class SocketBreaker
{
public:
    SocketBreaker(my_socket socket, const std::stop_token &stop)
        : m_socket(static_cast<qintptr>(socket))
        , m_onStop(stop, [this] { m_socket.endReads(); })
    {}

private:
    platform::SocketHold m_socket; ///< Connector/C closes the socket on any error.
    std::stop_callback<std::function<void()>> m_onStop;
};

namespace {

constexpr unsigned connectTimeoutSeconds = 5;
constexpr unsigned queryTimeLimitSeconds = 5;
constexpr unsigned silenceTimeoutSeconds = queryTimeLimitSeconds + 2;
constexpr unsigned mysqlQueryTimeout = 3024; // Connector/C's headers know only MariaDB's number.

constexpr Milliseconds patientCheckInterval{2000};

/// Alibaba Cloud's proxies send a read to a lagging node unless it begins so. Servers take it for a comment.
QByteArray forPrimary(const QByteArray &sql)
{
    return "/*FORCE_MASTER*/ " + sql;
}

/// Overrides every setting that an administrator, or init_connect, could use to change or cut short an answer.
/// A comment with a version counts only on MySQL from then on, or with an M only on MariaDB.
QByteArray sessionSettings()
{
    return "SET SESSION autocommit = 1, completion_type = 0, sql_mode = '', lock_wait_timeout = 1,"
           " sql_select_limit = 18446744073709551615, max_join_size = 18446744073709551615, sql_big_selects = 1,"
           " sql_auto_is_null = 0, sql_quote_show_create = 1, max_sort_length = 4096, group_concat_max_len = 1048576,"
           " div_precision_increment = 4, character_set_client = utf8mb4, character_set_results = utf8mb4,"
           " collation_connection = utf8mb4_general_ci"
           " /*!80003 , information_schema_stats_expiry = 0 */"
           " /*!80013 , use_secondary_engine = OFF */"
           " /*!80030 , show_gipk_in_create_table_and_information_schema = ON */"
           " /*!50708 , max_execution_time = "
           + QByteArray::number(queryTimeLimitSeconds * 1000)
           + " */ /*M!100102 , max_statement_time = " + QByteArray::number(queryTimeLimitSeconds) + " */";
}

// Connector/C's wait callback takes no context, so these two belong to the thread.
thread_local std::shared_ptr<SocketBreaker> *breakerOfConnect = nullptr;

std::stop_token &interruption()
{
    // MinGW frees a thread_local before its destructor runs. This is never deleted, as threads may outlive main().
    static auto *const tokens = new QThreadStorage<std::stop_token>;
    return tokens->localData();
}

/// Waits in slices, so that a stop request ends the wait.
platform::Readiness waitUnlessInterrupted(my_socket socket, platform::Transfer transfer, Milliseconds longest)
{
    constexpr Milliseconds slice{50};
    auto readiness = platform::Readiness::NotYet;
    for (; readiness == platform::Readiness::NotYet && longest.count() > 0; longest -= slice) {
        if (interruption().stop_requested()) {
            break;
        }
        readiness = platform::waitForSocket(static_cast<qintptr>(socket), transfer, slice);
    }
    return readiness;
}

/// On Windows, Connector/C would take 0, which poll() gives when the time is up, for success.
int onConnectorWait(my_socket socket, my_bool isRead, int timeoutMs)
{
    if (breakerOfConnect) {
        *breakerOfConnect = std::make_shared<SocketBreaker>(socket, interruption());
    }
    const auto transfer = isRead ? platform::Transfer::Read : platform::Transfer::Write;
    const Milliseconds longest = timeoutMs > 0 ? Milliseconds(timeoutMs) : Milliseconds::max();
    return waitUnlessInterrupted(socket, transfer, longest) == platform::Readiness::Ready ? 1 : -1;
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
    interruption() = std::move(token);
}

std::stop_token mysqlInterruption()
{
    return interruption();
}

Connection::Connection(const Login &login, Compression compression)
    : m_handle(newHandle(), mysql_close)
    , m_login(login)
{
    const unsigned noLocalFiles = 0;
    const unsigned protocol = login.socket.isEmpty() ? MYSQL_PROTOCOL_TCP : MYSQL_PROTOCOL_SOCKET;
    mysql_options(handle(), MYSQL_OPT_LOCAL_INFILE, &noLocalFiles);
    mysql_options(handle(), MYSQL_OPT_PROTOCOL, &protocol);
    mysql_options(handle(), MYSQL_OPT_CONNECT_TIMEOUT, &connectTimeoutSeconds);
    mysql_options(handle(), MYSQL_OPT_READ_TIMEOUT, &silenceTimeoutSeconds);
    mysql_options(handle(), MYSQL_OPT_WRITE_TIMEOUT, &silenceTimeoutSeconds);
    mysql_options(handle(), MYSQL_SET_CHARSET_NAME, "utf8mb4");
    mysql_optionsv(handle(), MARIADB_OPT_IO_WAIT, onConnectorWait);
    mysql_optionsv(handle(), MYSQL_OPT_CONNECT_ATTR_ADD, "program_name", "joinwatch");
    // A server may ask for the password in clear text through other plugins.
    if (login.tls == TlsMode::Off && login.socket.isEmpty()) {
        mysql_optionsv(handle(), MARIADB_OPT_RESTRICTED_AUTH,
                       "mysql_native_password,caching_sha2_password,sha256_password,client_ed25519");
    }
    if (compression == Compression::On) {
        mysql_options(handle(), MYSQL_OPT_COMPRESS, nullptr);
    }
    configureTls(handle(), login);

    const bool blocksInReads = login.tls != TlsMode::Off || platform::isWindows;
    const QScopedValueRollback connecting(breakerOfConnect, blocksInReads ? &m_breaker : nullptr);
    const QByteArray socket = login.socket.toUtf8();
    if (!mysql_real_connect(handle(), socket.isEmpty() ? login.host.toUtf8().constData() : "localhost",
                            login.user.toUtf8().constData(), login.password.toUtf8().constData(), nullptr, login.port,
                            socket.isEmpty() ? nullptr : socket.constData(), 0)) {
        if (mysql_errno(handle()) == CR_SSL_CONNECTION_ERROR && !interruption().stop_requested()) {
            throwTlsError(login, QString::fromUtf8(mysql_error(handle())));
        }
        // To hide which accounts exist, MySQL treats an unknown user as one with a random plugin, loaded or not.
        if (mysql_errno(handle()) == ER_PLUGIN_IS_NOT_LOADED) {
            throw MysqlError(ER_ACCESS_DENIED_ERROR,
                             Text::tr("MySQL at %1: the login was refused. Either there is no user “%2”, or its "
                                      "authentication plugin is turned off (%3).")
                                 .arg(login.address(), login.user, QString::fromUtf8(mysql_error(handle()))));
        }
        throwLastError();
    }
    execute(sessionSettings());
    execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
    identifyServer();
}

/// A proxy greets with a version of its own, and can answer SELECT VERSION() itself.
void Connection::identifyServer()
{
    Record variables;
    for (const QByteArrayList &variable :
         rows("SHOW GLOBAL VARIABLES WHERE Variable_name IN"
              " ('version', 'server_uuid', 'server_id', 'hostname', 'datadir', 'lower_case_table_names')")) {
        variables.insert(variable.first(), variable.last());
    }
    const auto version = QVersionNumber::fromString(QLatin1StringView(variables["version"]));
    m_version = {.isMariaDb = variables["version"].contains("MariaDB"),
                 .number = version.majorVersion() * 10000UL + version.minorVersion() * 100UL + version.microVersion()};
    m_waitsPatiently = m_version.number < (m_version.isMariaDb ? 100102 : 50708);
    m_serverId = variables["server_id"].toUInt();
    m_ignoresCaseOfTables = variables["lower_case_table_names"] != "0";
    // MariaDB has no server UUID.
    const QByteArray place = variables["server_id"] + '@' + variables["hostname"] + ':' + variables["datadir"];
    m_identity = QString::fromUtf8(variables.value("server_uuid", place));
}

void Connection::requireOwnAnswer(quint32 answeringServerId) const
{
    if (answeringServerId != m_serverId) {
        throw MysqlError(CR_SERVER_LOST,
                         Text::tr("MySQL at %1 answers from more than one server (ids %2 and %3), as a proxy that "
                                  "splits reads does. Counts could be out of date, so use the primary endpoint.")
                             .arg(m_login.address())
                             .arg(m_serverId)
                             .arg(answeringServerId));
    }
}

void Connection::interruptOn(const std::stop_token &stop)
{
    m_breaker = std::make_shared<SocketBreaker>(mysql_get_socket(handle()), stop);
}

void Connection::execute(const QByteArray &sql)
{
    ++m_statementCount;
    const auto sent = std::chrono::steady_clock::now();
    if (mysql_send_query(handle(), sql.constData(), sql.size()) != 0) {
        throwLastError();
    }
    if (m_waitsPatiently) {
        waitWhileRunning(sql);
    }
    if (mysql_read_query_result(handle()) != 0) {
        throwLastError();
    }
    m_roundTrip =
        std::min(m_roundTrip, std::chrono::ceil<std::chrono::microseconds>(std::chrono::steady_clock::now() - sent));
}

void Connection::query(const QByteArray &sql, const RowHandler &onRow)
{
    execute(forPrimary(sql));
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

QByteArrayList Connection::row(const QByteArray &sql)
{
    const QList<QByteArrayList> all = rows(sql);
    if (all.isEmpty()) {
        throw MysqlError(ER_SP_FETCH_NO_DATA,
                         Text::tr("MySQL at %1 gave no answer to a query that always has one.").arg(m_login.address()));
    }
    return all.first();
}

QList<Connection::Record> Connection::records(const QByteArray &sql)
{
    execute(forPrimary(sql));
    const Result result(mysql_store_result(handle()), mysql_free_result);
    if (!result) {
        throwLastError();
    }
    QList<Record> all;
    while (MYSQL_ROW row = mysql_fetch_row(result.get())) {
        Record &byName = all.emplace_back();
        for (unsigned index = 0; index < mysql_num_fields(result.get()); ++index) {
            byName.insert(mysql_fetch_field_direct(result.get(), index)->name, row[index]);
        }
    }
    return all;
}

QList<Connection::Record> Connection::recordsPatiently(const QByteArray &sql)
{
    const QScopedValueRollback patience(m_waitsPatiently, true);
    return records(sql);
}

void Connection::waitWhileRunning(const QByteArray &sql)
{
    // The server lists only the start of a long statement, and a proxy may take the hint off.
    const QString beginning = QString::fromUtf8(sql.left(1000)).remove(QString::fromUtf8(forPrimary({}))).left(200);
    const auto isSilent = [this] {
        return waitUnlessInterrupted(mysql_get_socket(handle()), platform::Transfer::Read, patientCheckInterval)
                   == platform::Readiness::NotYet
               && !interruption().stop_requested();
    };
    const QByteArray findRunning = "SELECT ID FROM information_schema.PROCESSLIST WHERE ID <> CONNECTION_ID()"
                                   " AND LOCATE(CAST("
                                   + quoteText(beginning) + " AS BINARY), CAST(INFO AS BINARY)) > 0";
    try {
        for (std::optional<Connection> witness; isSilent();) {
            if (!witness) {
                witness.emplace(m_login).m_waitsPatiently = false;
            }
            if (witness->rows(findRunning).isEmpty()) {
                break;
            }
        }
    } catch (const MysqlError &error) {
        if (error.isConnectionLost()) {
            throw;
        }
        // With no connection to spare, the usual time-out decides.
    }
}

void Connection::throwLastError() const
{
    const QString cause = interruption().stop_requested() ? Text::tr("The wait was cancelled.")
                                                          : QString::fromUtf8(mysql_error(handle()));
    throw MysqlError(mysql_errno(handle()), Text::tr("MySQL at %1: %2").arg(m_login.address(), cause));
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

QByteArray quoteLiteral(const QString &text)
{
    return '\'' + text.toUtf8().replace('\\', "\\\\").replace('\'', "''") + '\'';
}

QByteArray quoteText(const QString &text)
{
    return "_utf8mb4 x'" + text.toUtf8().toHex() + '\'';
}

} // namespace joinwatch
