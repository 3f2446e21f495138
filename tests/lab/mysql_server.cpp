#include "tests/lab/mysql_server.h"

#include "tests/lab/child_process.h"
#include "tests/lab/machine.h"

#include <QDateTime>
#include <QDir>
#include <QRegularExpression>
#include <QTest>
#include <QVersionNumber>

#include <filesystem>
#include <unistd.h>

namespace joinwatch::lab {
namespace {

QString serverProgram(Flavour flavour)
{
    return flavour == Flavour::MariaDb ? "/usr/sbin/mariadbd" : MysqlServer::toolPath("mysqld");
}

/// Ends the running test as skipped. Only Qt 6.8 and later can do that from here, and those are the builds that may
/// have no MariaDB: on Debian 12 it is always installed.
void skipTestWithout(const QString &server)
{
    const QString message = server + " is not installed; see docs/development.md.";
#if QT_VERSION >= QT_VERSION_CHECK(6, 8, 0)
    if (qgetenv("CI") != "true") {
        const QTest::ThrowOnSkipEnabler throwing;
        QSKIP(qPrintable(message));
    }
#endif
    throw LabError(message);
}

} // namespace

MysqlServer::MysqlServer(Flavour flavour, QStringList options)
    : m_flavour(flavour)
    , m_options(std::move(options))
    , m_port(freePort())
    , m_folder(QDir::temp().filePath("joinwatch-mysql-XXXXXX"))
{
    if (!isInstalled(flavour)) {
        skipTestWithout(nameOf(flavour));
    }
    if (!m_folder.isValid()) {
        throw LabError("Cannot create a temporary folder: " + m_folder.errorString());
    }
    createData();
    start();
    createAccounts();
    const auto version = QVersionNumber::fromString(m_root->value("SELECT VERSION()"));
    m_version = version.majorVersion() * 10000 + version.minorVersion() * 100 + version.microVersion();
}

MysqlServer::~MysqlServer() = default;

bool MysqlServer::isInstalled(Flavour flavour)
{
    return QFileInfo(serverProgram(flavour)).isExecutable();
}

QString MysqlServer::nameOf(Flavour flavour)
{
    return flavour == Flavour::MariaDb ? "mariadb" : "mysql-" + qEnvironmentVariable("JOINWATCH_LAB_MYSQL", "8.4");
}

QString MysqlServer::toolPath(const QString &name)
{
    return QString("%1/%2/bin/%3").arg(serversFolder(), nameOf(Flavour::MySql), name);
}

void MysqlServer::start()
{
    QStringList arguments = storageOptions(dataDir());
    arguments << QString("--bind-address=%1").arg(host) << QString("--port=%1").arg(m_port)
              << "--socket=" + socketPath() << "--pid-file=" + m_folder.filePath("mysql.pid")
              << QString("--server-id=%1").arg(m_port) << "--skip-name-resolve" << "--loose-mysqlx=OFF"
              << "--log-bin=binlog" << "--binlog-format=ROW" << "--sync-binlog=0" << "--max-allowed-packet=256M"
              << "--character-set-server=utf8mb4" << m_options;
    arguments.prepend(serverProgram(m_flavour));
    if (QFile::exists(clockFile())) {
        // The loader expands $LIB.
        arguments = QStringList{"env", "LD_PRELOAD=/usr/$LIB/faketime/libfaketimeMT.so.1", "FAKETIME_CACHE_DURATION=1",
                                "FAKETIME_DONT_FAKE_MONOTONIC=1", "FAKETIME_TIMESTAMP_FILE=" + clockFile()}
                    + arguments;
    }
    m_process = std::make_unique<ChildProcess>(arguments.first(), arguments.sliced(1), logFile());
    m_process->waitUntil([this] {
        try {
            m_root = std::make_unique<SqlClient>(socketPath());
            m_root->rows("SELECT 1 FROM mysql.db LIMIT 1"); // A Galera node refuses this until it has joined.
            return true;
        } catch (const LabError &) {
            return false;
        }
    });
}

void MysqlServer::kill()
{
    m_process.reset();
}

void MysqlServer::stop()
{
    if (m_process) {
        m_process->terminate();
    }
    kill();
}

void MysqlServer::restart()
{
    stop();
    start();
}

void MysqlServer::shiftClock(std::chrono::seconds offset)
{
    const bool isShifted = QFile::exists(clockFile());
    writeFile(clockFile(), QByteArray(offset.count() < 0 ? "" : "+") + QByteArray::number(qint64(offset.count())));
    if (!isShifted) {
        restart();
    }
}

void MysqlServer::restoreClock()
{
    stop();
    QFile::remove(clockFile());
    start();
}

qint64 MysqlServer::pid() const
{
    return m_process ? m_process->pid() : 0;
}

QStringList MysqlServer::binlogFiles()
{
    QStringList paths;
    for (const QStringList &row : m_root->rows("SHOW BINARY LOGS")) {
        paths << QDir(dataDir()).filePath(row.first());
    }
    return paths;
}

void MysqlServer::resetBinlog()
{
    // MariaDB refuses while it has not noticed that a reader has gone.
    m_process->waitUntil([this] {
        try {
            m_root->exec(m_flavour == Flavour::MySql && m_version >= 80200 ? "RESET BINARY LOGS AND GTIDS"
                                                                           : "RESET MASTER");
            return true;
        } catch (const LabError &) {
            return false;
        }
    });
}

void MysqlServer::replicateFrom(MysqlServer &source)
{
    const bool needsKey = m_flavour == Flavour::MySql && m_version >= 80000;
    runAsReplica(
        QString("CHANGE MASTER TO MASTER_HOST = '%1', MASTER_PORT = %2, MASTER_USER = '%3', MASTER_PASSWORD = '%4',"
                " MASTER_LOG_FILE = '%5', MASTER_LOG_POS = 4%6; START SLAVE")
            .arg(host, QString::number(source.port()), monitorUser, monitorPassword,
                 source.root().value("SHOW BINARY LOGS"), needsKey ? ", GET_MASTER_PUBLIC_KEY = 1" : ""));
}

void MysqlServer::stopReplicating()
{
    runAsReplica("STOP SLAVE; RESET SLAVE ALL");
}

void MysqlServer::runAsReplica(QString sql)
{
    if (m_flavour == Flavour::MySql && m_version >= 80023) {
        sql.replace("CHANGE MASTER", "CHANGE REPLICATION SOURCE")
            .replace("MASTER", "SOURCE")
            .replace("SLAVE", "REPLICA");
    }
    m_root->exec(sql);
}

/// Nothing waits for the disk, but each commit reaches the kernel, so kill() loses none.
QStringList MysqlServer::storageOptions(const QString &dataDir) const
{
    QStringList options{"--no-defaults",
                        "--datadir=" + dataDir,
                        "--innodb-buffer-pool-size=64M",
                        "--innodb-log-file-size=24M",
                        "--innodb-flush-log-at-trx-commit=2",
                        "--innodb-flush-method=nosync",
                        "--innodb-doublewrite=0",
                        "--innodb-use-native-aio=0"};
    // A server that starts deletes every temporary table that it finds, those of other servers too.
    options << "--tmpdir=" + m_folder.path();
    if (m_flavour == Flavour::MySql) {
        options.replaceInStrings("--innodb-log-file-size", "--loose-innodb-log-file-size");
        options << "--basedir=" + QDir::cleanPath(toolPath("..")) << "--lc-messages-dir=" + toolPath("../share/mysql")
                << "--loose-innodb-redo-log-capacity=48M"
                << "--loose-innodb-log-writer-threads=OFF";
    }
    if (geteuid() == 0) {
        options << "--user=root";
    }
    return options;
}

void MysqlServer::initialise(const QString &dataDir) const
{
    QStringList arguments = storageOptions(dataDir);
    if (m_flavour == Flavour::MariaDb) {
        // Without --force it insists on resolving the machine's name, which a container may not be able to.
        arguments << "--auth-root-authentication-method=normal" << "--skip-test-db" << "--skip-name-resolve"
                  << "--force";
        ChildProcess("mariadb-install-db", arguments, logFile()).waitForSuccess();
        return;
    }
    arguments << "--initialize-insecure" << m_options.filter(QRegularExpression("^--lower.case.table.names"));
    ChildProcess(serverProgram(m_flavour), arguments, logFile()).waitForSuccess();
    QFile::remove(dataDir + "/auto.cnf"); // Each copy then makes a server UUID of its own.
}

/// Initialising takes seconds, so it is done once for each build of a server, and copied from then on.
void MysqlServer::createData() const
{
    // MySQL fixes this one setting at initialisation.
    if (m_options.indexOf(QRegularExpression("--lower.case.table.names.*")) >= 0) {
        initialise(dataDir());
        return;
    }
    const qint64 built = QFileInfo(serverProgram(m_flavour)).lastModified().toSecsSinceEpoch();
    const QString pristine = QString("%1/data/%2-%3").arg(cacheFolder(), nameOf(m_flavour), QString::number(built));
    if (!QFileInfo::exists(pristine)) {
        QDir().mkpath(QFileInfo(pristine).path());
        const QTemporaryDir draft(pristine + "-XXXXXX");
        if (!draft.isValid()) {
            throw LabError(QString("Cannot write to %1: %2").arg(cacheFolder(), draft.errorString()));
        }
        initialise(draft.filePath("data"));
        QDir().rename(draft.filePath("data"), pristine); // Fails harmlessly if another test got there first.
    }
    std::filesystem::copy(pristine.toStdString(), dataDir().toStdString(), std::filesystem::copy_options::recursive);
}

void MysqlServer::createAccounts()
{
    connect().exec(QString("SET sql_log_bin = 0 /*M! , wsrep_on = OFF */;"
                           "DROP USER IF EXISTS root@'127.0.0.1', root@'::1';"
                           "CREATE USER IF NOT EXISTS %1 IDENTIFIED BY '%2';"
                           "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %1")
                       .arg(monitorUser, monitorPassword));
}

} // namespace joinwatch::lab
