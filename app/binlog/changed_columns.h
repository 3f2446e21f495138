#pragma once

#include "app/binlog/byte_reader.h"

#include <QStringList>

#include <string>

namespace joinwatch {

/// The columns that a transaction's updates changed. They are packed as text, since few are ever shown.
class ChangedColumns
{
public:
    /// "\0" "3:name" "\0". No column's name holds that byte, so an entry is found only where it was added.
    static std::string entryFor(int table, const QString &column)
    {
        return separator + prefixOf(table).toStdString() + column.toStdString() + separator;
    }

    static QStringList namesIn(Bytes packed, int table)
    {
        const QString prefix = prefixOf(table);
        QStringList names;
        for (const QString &entry : fromUtf8(packed).split(QLatin1Char(separator))) {
            if (entry.startsWith(prefix)) {
                names.append(entry.sliced(prefix.size()));
            }
        }
        return names;
    }

    void add(Bytes entry)
    {
        if (m_packed.find(entry) == std::string::npos) {
            m_packed.append(entry);
        }
    }
    void clear() { m_packed.clear(); }
    Bytes packed() const { return m_packed; }

private:
    static constexpr char separator = '\0';
    static QString prefixOf(int table) { return QString::number(table) + u':'; }

    std::string m_packed;
};

} // namespace joinwatch
