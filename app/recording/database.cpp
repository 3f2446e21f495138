#include "app/recording/database.h"

#include "models/core/text.h"

#include <QFileInfo>
#include <QScopeGuard>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>
#include <QUrl>
#include <QUuid>

namespace joinwatch {
namespace {

/// SQLite's primary result codes.
enum SqliteResult { SqliteError = 1, SqliteBusy = 5, SqliteCorrupt = 11, SqliteFull = 13, SqliteNotADatabase = 26 };

} // namespace

DatabaseError damagedRecording(const QString &path, const QString &detail)
{
    return {DatabaseError::Kind::Damaged,
            Text::tr("%1 is damaged or was not copied whole (%2). It was left as it is.").arg(path, detail)};
}

Database::Database(QString path, Access access)
    : m_path(std::move(path))
    , m_connectionName(QUuid::createUuid().toString())
    , m_access(access)
{
    auto unregister = qScopeGuard([this] { QSqlDatabase::removeDatabase(m_connectionName); });
    QSqlDatabase connection = QSqlDatabase::addDatabase(QStringLiteral("QSQLITE"), m_connectionName);

    // A reader needs "rw" to undo the half-written second of a killed writer. SQLite opens a protected file read-only.
    const QByteArray mode = access == Access::Peek ? "mode=ro&immutable=1" : "mode=rw";
    // With its slashes encoded too, the //server/share of Windows is a path and not a host, which SQLite would refuse.
    const QByteArray encodedPath = QUrl::toPercentEncoding(QFileInfo(m_path).absoluteFilePath());
    connection.setDatabaseName(QString::fromLatin1("file:" + encodedPath + '?' + mode));

    // A writer keeps what it could not store and tries again, so it need not wait long.
    const int patienceInMs = access == Access::Write ? 500 : 10'000;
    connection.setConnectOptions(QStringLiteral("QSQLITE_OPEN_URI;QSQLITE_BUSY_TIMEOUT=%1").arg(patienceInMs));
    if (!connection.open()) {
        fail(connection.lastError());
    }
    unregister.dismiss();
}

Database::~Database()
{
    QSqlDatabase::removeDatabase(m_connectionName);
}

QList<QVariantList> Database::run(const QString &sql, const QVariantList &values)
{
    QSqlQuery query(QSqlDatabase::database(m_connectionName, false));
    query.setForwardOnly(true);
    if (!query.prepare(sql)) {
        fail(query.lastError());
    }
    for (const QVariant &value : values) {
        query.addBindValue(value);
    }
    query.exec();

    QList<QVariantList> rows;
    const int columns = query.record().count();
    while (query.next()) {
        QVariantList &row = rows.emplace_back();
        for (int column = 0; column < columns; ++column) {
            row.append(query.value(column));
        }
    }
    // A damaged page ends the rows early, which must not pass for the end of the table.
    if (query.lastError().isValid()) {
        fail(query.lastError());
    }
    return rows;
}

QVariant Database::value(const QString &sql, const QVariantList &values)
{
    return run(sql, values).value(0).value(0);
}

void Database::transaction(const std::function<void()> &work)
{
    run(m_access == Access::Write ? QStringLiteral("BEGIN IMMEDIATE") : QStringLiteral("BEGIN"));
    auto rollBack = qScopeGuard([this] { QSqlDatabase::database(m_connectionName, false).rollback(); });
    work();
    run(QStringLiteral("COMMIT"));
    rollBack.dismiss();
}

void Database::fail(const QSqlError &error) const
{
    using Kind = DatabaseError::Kind;
    switch (error.nativeErrorCode().toInt() & 0xff) {
    case SqliteNotADatabase:
        throw DatabaseError(Kind::NotADatabase, Text::tr("%1 is not a JoinWatch recording.").arg(m_path));
    case SqliteError: // A table or column is missing.
    case SqliteCorrupt:
        throw damagedRecording(m_path, error.databaseText());
    case SqliteFull:
        throw DatabaseError(Kind::Other, Text::tr("The disk that holds %1 is full.").arg(m_path));
    case SqliteBusy:
        throw DatabaseError(Kind::Other, Text::tr("Another program keeps %1 locked.").arg(m_path));
    default:
        const QString message =
            m_access == Access::Write ? Text::tr("Cannot write %1: %2.") : Text::tr("Cannot read %1: %2.");
        throw DatabaseError(Kind::Other, message.arg(m_path, error.databaseText()));
    }
}

} // namespace joinwatch
