#pragma once

#include "tests/lab/sql_client.h"

#include <QTemporaryDir>

#include <chrono>
#include <memory>

namespace joinwatch::lab {

class ChildProcess;

/// JOINWATCH_LAB_MYSQL chooses the version behind MySql: 5.7, 8.0, 8.4 (the default) or 9.
enum class Flavour { MariaDb, MySql };

/// A throwaway server on a loopback port, with a row binlog. It is ready when constructed, and gone when destroyed.
class MysqlServer
{
public:
    static constexpr auto host = "127.0.0.1";
    /// Has only SELECT, REPLICATION SLAVE and REPLICATION CLIENT. Root can log in through the socket alone.
    static constexpr auto monitorUser = "monitor";
    static constexpr auto monitorPassword = "lab-Secret-4711";

    /// `options` follow the lab's own and so override them: "--skip-log-bin", "--binlog-row-image=MINIMAL".
    explicit MysqlServer(Flavour flavour, QStringList options = {});
    ~MysqlServer();
    Q_DISABLE_COPY_MOVE(MysqlServer)

    static bool isInstalled(Flavour flavour);
    /// "mariadb" or, for example, "mysql-8.4".
    static QString nameOf(Flavour flavour);
    /// One of MySQL's own programs, such as "mysqlbinlog".
    static QString toolPath(const QString &name);

    /// Starts it again after kill() or stop(), on the same port and data.
    void start();
    void kill();
    void stop();
    void restart();
    /// Sets the server's clock to this machine's plus the offset, within a second. The first call restarts the server.
    void shiftClock(std::chrono::seconds offset);
    /// Restarts the server with this machine's clock, which is also faster to read.
    void restoreClock();

    /// A root connection that the server keeps; start() replaces it.
    SqlClient &root() { return *m_root; }
    /// Another root connection.
    SqlClient connect(const QString &database = {}) const { return SqlClient(socketPath(), database); }

    Flavour flavour() const { return m_flavour; }
    /// 80402 for 8.4.2.
    int version() const { return m_version; }
    quint16 port() const { return m_port; }
    qint64 pid() const;
    QString socketPath() const { return m_folder.filePath("mysql.sock"); }
    /// Holds binlog.000001 and the rest, and on MySQL the generated ca.pem and server-cert.pem.
    QString dataDir() const { return m_folder.filePath("data"); }
    QString logFile() const { return m_folder.filePath("server.log"); }
    /// Full paths, oldest first.
    QStringList binlogFiles();
    /// Starts the log anew with its first file, so that nothing is missing before it.
    void resetBinlog();
    /// From the start of the source's log, which must not hold what this server has already.
    void replicateFrom(MysqlServer &source);
    /// Forgets the source, as a replica does when it is promoted.
    void stopReplicating();

private:
    void runAsReplica(QString sql);
    QStringList storageOptions(const QString &dataDir) const;
    QString clockFile() const { return m_folder.filePath("clock"); }
    void initialise(const QString &dataDir) const;
    void createData() const;
    void createAccounts();

    Flavour m_flavour;
    QStringList m_options;
    quint16 m_port;
    int m_version = 0;
    QTemporaryDir m_folder;
    std::unique_ptr<ChildProcess> m_process;
    std::unique_ptr<SqlClient> m_root;
};

} // namespace joinwatch::lab
