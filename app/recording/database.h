#pragma once

#include "models/core/error.h"
#include "models/core/time.h"

#include <QVariant>

#include <functional>

class QSqlError;

namespace joinwatch {

/// A failure of SQLite, told in terms of the recording.
class DatabaseError : public Error
{
public:
    enum class Kind { NotADatabase, Damaged, Other };

    DatabaseError(Kind kind, const QString &message)
        : Error(message)
        , m_kind(kind)
    {}

    Kind kind() const { return m_kind; }

private:
    Kind m_kind;
};

DatabaseError damagedRecording(const QString &path, const QString &detail);

/// An existing SQLite file, used from the thread that opened it. Calls block, and throw DatabaseError.
class Database
{
public:
    enum class Access {
        Peek, ///< Takes no lock, and neither recovers the file nor creates any beside it.
        Read,
        Write,
    };

    Database(QString path, Access access);
    ~Database();
    Q_DISABLE_COPY_MOVE(Database)

    const QString &path() const { return m_path; }

    QList<QVariantList> run(const QString &sql, const QVariantList &values = {});
    /// The first column of the first row; null if there is none.
    QVariant value(const QString &sql, const QVariantList &values = {});
    /// Does all of the work or none of it, on one state of the file.
    void transaction(const std::function<void()> &work);

private:
    [[noreturn]] void fail(const QSqlError &error) const;

    QString m_path;
    QString m_connectionName;
    Access m_access;
};

inline qint64 toColumn(Time time)
{
    return time.time_since_epoch().count();
}

inline Time timeFromColumn(const QVariant &column)
{
    return Time(Seconds(column.toLongLong()));
}

} // namespace joinwatch
