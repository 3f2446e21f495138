#pragma once

#include <QMap>
#include <QStringList>

#include <functional>
#include <optional>

namespace joinwatch::importing {

/// Callers need read no more than one byte beyond this: decodeConfig() refuses it.
constexpr qsizetype maxConfigBytes = 1'000'000;

/// What a sync's configuration says of its documents. It has no place for a login, so none can be passed on.
struct SyncConfig
{
    QString sql;
    QString sqlFile;   ///< If the SQL is in a file of its own.
    int firstLine = 1; ///< Of the SQL, in the file that holds it.
    QString database;
    QString index;
    QMap<QString, QString> parameters; ///< Values for the SQL's `:name`.

    /// The document's id, in which `%{name}` stands for a column of the SELECT. Empty if it is not stated.
    QString id;
    int idLine = 1;
    QStringList unsentColumns; ///< Of the SELECT: those that become no field.
    bool lowersFieldNames = false;
    bool reshapesFields = false; ///< Then the SELECT's names need not be those of the fields.

    QStringList notes;
};

/// Gives the content of a file that a configuration names. Throws Error.
using FileReader = std::function<QByteArray(const QString &path)>;

// These throw Error, whose message gives the line and quotes nothing that could be a password.

QString decodeConfig(const QByteArray &file);
/// Tells a Canal adapter mapping, a Logstash pipeline and plain SQL apart by their content.
SyncConfig readSyncConfig(const QString &text, const FileReader &readFile);
SyncConfig readCanalMapping(const QString &text);
SyncConfig readLogstashInput(const QString &text, const FileReader &readFile);

/// "Line 3: ..."
QString noteAt(int line, const QString &text);

} // namespace joinwatch::importing
