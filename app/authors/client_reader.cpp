#include "app/authors/client_reader.h"

#include "app/mysql/server.h"

#include <QRegularExpression>

#include <map>

namespace joinwatch {
namespace {

constexpr int mostOpenTransactions = 100;
constexpr qsizetype longestProgram = 64;

/// Unless an earlier refusal has cleared `isPermitted`.
void readIfPermitted(bool &isPermitted, const std::function<void()> &read)
{
    try {
        if (isPermitted) {
            read();
        }
    } catch (const MysqlError &error) {
        if (!error.isPermissionDenied()) {
            throw;
        }
        isPermitted = false;
    }
}

QByteArray isAmong(const QByteArray &column, const QSet<quint64> &ids)
{
    QByteArrayList numbers;
    for (const quint64 id : ids) {
        numbers.append(QByteArray::number(id));
    }
    return ids.isEmpty() ? "FALSE" : column + " IN (" + numbers.join(',') + ')';
}

/// The server's own threads have no host.
std::optional<Author> authorFrom(const QString &user, const QString &host)
{
    return user.isEmpty() || host.isEmpty() ? std::nullopt : std::optional(Author{user, host});
}

/// A definer's host is an account's: a pattern, or else nearly always this machine. A client's is an address.
Client clientInProcessList(const QByteArrayList &row)
{
    static const QRegularExpression port(QStringLiteral(R"(:\d+$)"));
    static const QStringList thisMachine{"localhost", "127.0.0.1", "::1"};
    const QString address = QString::fromUtf8(row[2]);
    const QString host = QString(address).remove(port);
    const bool isIdle = row[3] == "Sleep";
    // A remote client's port is shown beside the definer's host.
    const bool isDefiner = host.contains(u'%') || host.contains(u'/') || (!isIdle && address.startsWith(u"localhost:"));
    return {.thread = row[0].toULongLong(),
            .author = isDefiner ? std::nullopt : authorFrom(QString::fromUtf8(row[1]), host),
            .mayBeDefiner = !isIdle && thisMachine.contains(host),
            .isRunningQuery = row[3] == "Query" || row[3] == "Execute"};
}

/// performance_schema takes no lock for this, and shows who logged in whatever the connection is running.
void addLogins(Connection &connection, const QSet<quint64> &threads, std::map<quint64, Client> &clients)
{
    for (const QByteArrayList &row :
         connection.rows("SELECT PROCESSLIST_ID, PROCESSLIST_USER, PROCESSLIST_HOST FROM performance_schema.threads"
                         " WHERE "
                         + isAmong("PROCESSLIST_ID", threads))) {
        Client &client = clients[row[0].toULongLong()];
        client.thread = row[0].toULongLong();
        client.author = authorFrom(QString::fromUtf8(row[1]), QString::fromUtf8(row[2]));
        client.mayBeDefiner = false;
    }
}

/// A program that does not name itself is known by its client library.
void addPrograms(Connection &connection, const QSet<quint64> &threads, std::map<quint64, Client> &clients)
{
    for (const QByteArrayList &row :
         connection.rows("SELECT PROCESSLIST_ID, ATTR_VALUE FROM performance_schema.session_connect_attrs"
                         " WHERE ATTR_NAME IN ('_client_name', 'program_name') AND ATTR_VALUE <> '' AND "
                         + isAmong("PROCESSLIST_ID", threads) + " ORDER BY ATTR_NAME = 'program_name'")) {
        if (const auto found = clients.find(row[0].toULongLong()); found != clients.end() && found->second.author) {
            found->second.author->program = QString::fromUtf8(row[1]).left(longestProgram);
        }
    }
}

} // namespace

bool ClientReader::isOfUse(const Connection &connection) const
{
    return m_mayListProcesses
           || (m_mayReadThreads && m_server.settings().hasPerformanceSchema && !connection.version().isMariaDb);
}

Look ClientReader::takeLook(Connection &connection)
{
    Connection::Record status;
    for (const QByteArrayList &row : connection.rows(
             "SHOW GLOBAL STATUS WHERE Variable_name IN ('Uptime', 'Com_admin_commands', 'wsrep_cluster_size')")) {
        status.insert(row[0], row[1]);
    }
    const PreciseTime now = m_server.now();
    Look look{.time = now,
              .run = {.identity = connection.identity(),
                      .serverId = connection.serverId(),
                      .started = std::chrono::ceil<Seconds>(now) - Seconds(status["Uptime"].toLongLong()),
                      .isInCluster = status["wsrep_cluster_size"].toInt() > 0,
                      .pings = status["Com_admin_commands"].toLongLong()}};
    // InnoDB holds up every transaction while it lists them.
    if (!m_server.isBusy()) {
        readIfPermitted(m_mayListProcesses, [&] { readOpenTransactions(connection, look); });
    }
    return look;
}

void ClientReader::readOpenTransactions(Connection &connection, Look &look) const
{
    // trx_started is in the system's zone, whatever the session's is.
    const QList<QByteArrayList> rows = connection.rows(
        "SELECT UNIX_TIMESTAMP(CONVERT_TZ(trx_started, 'SYSTEM', @@time_zone)) AS started, trx_mysql_thread_id,"
        " trx_rows_modified, trx_query FROM information_schema.INNODB_TRX WHERE NOT trx_is_read_only"
        " HAVING started < UNIX_TIMESTAMP() OR trx_rows_modified >= "
        + QByteArray::number(largeOpenTransactionRows) + " ORDER BY trx_rows_modified DESC LIMIT "
        + QByteArray::number(mostOpenTransactions));
    look.open.emplace();
    for (const QByteArrayList &row : rows) {
        look.open->push_back({.started = Time(Seconds(qRound64(row[0].toDouble()))),
                              .thread = row[1].toULongLong(),
                              .rowsModified = row[2].toLongLong(),
                              .statement = QString::fromUtf8(row[3])});
    }
    if (connection.version().isMariaDb && !rows.isEmpty() && rows.size() < mostOpenTransactions) {
        look.committed = GtidSet::parse(readExecutedGtids(connection).all);
    }
}

std::vector<Client> ClientReader::readProcessList(Connection &connection, const WantedClients &wanted) const
{
    const bool isMariaDb = connection.version().isMariaDb;
    const QByteArray isWanted = isAmong("ID", wanted.threads);
    // A statement that waits for a table's lock has begun a transaction which InnoDB does not list yet.
    const QByteArray sql = isMariaDb
                               ? "SELECT ID, USER, HOST, COMMAND, QUERY_ID, TIME_MS"
                                 " FROM information_schema.PROCESSLIST WHERE ID <> CONNECTION_ID()"
                                 " AND (COMMAND IN ('Query', 'Execute') OR "
                                     + isWanted + " OR " + isAmong("QUERY_ID", wanted.queries) + ')'
                               : "SELECT ID, USER, HOST, COMMAND FROM information_schema.PROCESSLIST WHERE " + isWanted;
    const PreciseTime asked = m_server.now();
    std::vector<Client> clients;
    for (const QByteArrayList &row : connection.rows(sql)) {
        Client &client = clients.emplace_back(clientInProcessList(row));
        if (isMariaDb) {
            client.query = row[4].toULongLong();
            client.idleSince = asked - Milliseconds(qRound64(row[5].toDouble()) + 1);
        }
    }
    return clients;
}

std::vector<Client> ClientReader::readClients(Connection &connection, const WantedClients &wanted)
{
    if (wanted.threads.isEmpty() && wanted.queries.isEmpty()) {
        return {};
    }
    const bool hasPerformanceSchema = m_server.settings().hasPerformanceSchema;
    QSet<quint64> threads = wanted.threads;
    std::map<quint64, Client> clients;
    if (m_mayListProcesses && (connection.version().isMariaDb || !hasPerformanceSchema || !m_mayReadThreads)) {
        for (const Client &client : readProcessList(connection, wanted)) {
            clients[client.thread] = client;
            threads.insert(client.thread);
        }
    }
    if (hasPerformanceSchema && !threads.isEmpty()) {
        const bool couldReadThreads = m_mayReadThreads;
        readIfPermitted(m_mayReadThreads, [&] { addLogins(connection, threads, clients); });
        if (couldReadThreads && !m_mayReadThreads) {
            return readClients(connection, wanted);
        }
        readIfPermitted(m_mayReadPrograms, [&] { addPrograms(connection, threads, clients); });
    }
    std::vector<Client> found;
    found.reserve(clients.size());
    for (const auto &[thread, client] : clients) {
        found.push_back(client);
    }
    return found;
}

} // namespace joinwatch
