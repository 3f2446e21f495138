#include "tests/lab/sql_client.h"

#include "tests/lab/machine.h"

#include <mysql.h>

#include <mariadb_rpl.h>

namespace joinwatch::lab {
namespace {

QList<QStringList> fetchRows(MYSQL_RES *result)
{
    QList<QStringList> rows;
    while (MYSQL_ROW cells = mysql_fetch_row(result)) {
        const unsigned long *lengths = mysql_fetch_lengths(result);
        QStringList &row = rows.emplace_back();
        for (unsigned column = 0; column < mysql_num_fields(result); ++column) {
            row << QString::fromUtf8(cells[column], static_cast<qsizetype>(lengths[column]));
        }
    }
    return rows;
}

} // namespace

SqlClient::SqlClient(const QString &socketPath, const QString &database)
    : m_mysql(mysql_init(nullptr), &mysql_close)
{
    mysql_options(m_mysql.get(), MYSQL_SET_CHARSET_NAME, "utf8mb4");
    if (!mysql_real_connect(m_mysql.get(), "localhost", "root", "", qUtf8Printable(database), 0,
                            qUtf8Printable(socketPath), CLIENT_MULTI_STATEMENTS)) {
        throw LabError(QString::fromUtf8(mysql_error(m_mysql.get())));
    }
}

qint64 SqlClient::exec(const QString &sql)
{
    return execBytes(sql.toUtf8());
}

qint64 SqlClient::execBytes(const QByteArray &sql)
{
    QList<QStringList> ignored;
    return run(sql, ignored);
}

QList<QStringList> SqlClient::rows(const QString &sql)
{
    QList<QStringList> result;
    run(sql.toUtf8(), result);
    return result;
}

QString SqlClient::value(const QString &sql)
{
    const QList<QStringList> result = rows(sql);
    if (result.isEmpty()) {
        throw LabError("No row came from: " + sql);
    }
    return result.first().first();
}

void SqlClient::followBinlog(quint32 serverId)
{
    exec("SET @master_binlog_checksum = @@global.binlog_checksum, @source_binlog_checksum = @@global.binlog_checksum,"
         " @mariadb_slave_capability = 4, SESSION net_write_timeout = 600");
    const std::unique_ptr<MARIADB_RPL, decltype(&mariadb_rpl_close)> request(mariadb_rpl_init(m_mysql.get()),
                                                                             mariadb_rpl_close);
    mariadb_rpl_optionsv(request.get(), MARIADB_RPL_START, 4UL);
    mariadb_rpl_optionsv(request.get(), MARIADB_RPL_SERVER_ID, serverId);
    if (mariadb_rpl_open(request.get()) != 0) {
        throw LabError(QString::fromUtf8(mysql_error(m_mysql.get())));
    }
}

qint64 SqlClient::run(const QByteArray &sql, QList<QStringList> &rows)
{
    MYSQL *mysql = m_mysql.get();
    const QByteArray text = sql.trimmed();
    qint64 changed = 0;
    int status = mysql_real_query(mysql, text.constData(), text.size());
    while (status == 0) {
        if (MYSQL_RES *result = mysql_store_result(mysql)) {
            rows = fetchRows(result);
            mysql_free_result(result);
        } else if (mysql_errno(mysql) != 0) {
            break;
        }
        changed = static_cast<qint64>(mysql_affected_rows(mysql));
        if (!mysql_more_results(mysql)) {
            return changed;
        }
        status = mysql_next_result(mysql);
    }
    throw LabError(QString("%1, in: %2").arg(QString::fromUtf8(mysql_error(mysql)), QString::fromUtf8(sql.left(300))));
}

} // namespace joinwatch::lab
