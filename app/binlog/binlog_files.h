#pragma once

#include "app/binlog/log_event.h"

#include <QFile>

#include <vector>

namespace joinwatch {

/// A binlog file on disk, as its first event describes it.
struct LocalBinlog
{
    QString path;
    QString name;
    quint32 number = 0; ///< From its name; zero if that does not end in one.
    qint64 size = 0;
    quint32 serverId = 0;
    Time created;
    bool wasInUse = false; ///< It lacks the event with which a server closes a file, so its end may be missing.
    QByteArray opening;    ///< Its first bytes, which tell a second copy from another file.

    /// Throws Error that names the file and says what it is instead.
    static LocalBinlog inspect(const QString &path);
};

/// Oldest first and each once, however the shell or the dialog listed them. Of two copies, the longer is kept.
std::vector<LocalBinlog> inLogOrder(std::vector<LocalBinlog> files);

/// Reads one file. Damage is thrown as an Error with the file and offset.
class BinlogFileReader : public EventSource
{
public:
    explicit BinlogFileReader(const LocalBinlog &file);

    const LogEvent *next() override;
    const QString &fileName() const override { return m_name; }

private:
    bool fill(size_t size);
    const LogEvent *readEvent();

    QFile m_file;
    QString m_name;
    EventChecker m_checker;
    LogEvent m_event;
    LogPosition m_position;
    std::vector<char> m_buffer;
    Bytes m_unread;
};

} // namespace joinwatch
