#pragma once

#include <QStringList>

#include <memory>

struct st_mysql;

namespace joinwatch::lab {

/// One blocking root connection, for one thread at a time. Every failure throws LabError.
class SqlClient
{
public:
    explicit SqlClient(const QString &socketPath, const QString &database = {});

    /// Runs one or more statements, and returns the number of rows that the last one changed.
    qint64 exec(const QString &sql);
    /// The same in the connection's character set, after SET NAMES.
    qint64 execBytes(const QByteArray &sql);
    /// The rows of the last statement that returns any. NULL is a null QString.
    QList<QStringList> rows(const QString &sql);
    /// The first column of the first row; there must be one.
    QString value(const QString &sql);
    qint64 number(const QString &sql) { return value(sql).toLongLong(); }
    /// Asks for the binlog as the replica with this id does, and reads none of it.
    void followBinlog(quint32 serverId);

private:
    qint64 run(const QByteArray &sql, QList<QStringList> &rows);

    std::unique_ptr<st_mysql, void (*)(st_mysql *)> m_mysql;
};

} // namespace joinwatch::lab
