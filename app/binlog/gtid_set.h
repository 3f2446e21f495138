#pragma once

#include "app/binlog/gtid.h"

#include <map>
#include <string>

namespace joinwatch {

/// Transaction ids of MySQL or MariaDB, as ranges of numbers for each server that gave them out.
class GtidSet
{
public:
    /// "uuid:1-5:7:tag:1-3,uuid:1-9" or "0-1-100,0-2-7". What is neither is left out.
    static GtidSet parse(const QByteArray &text);
    QByteArray text() const;

    void add(const Gtid &gtid, Bytes tag);
    void add(const GtidSet &other);

    bool isEmpty() const { return m_origins.empty(); }
    bool contains(const Gtid &gtid, Bytes tag) const;
    bool contains(const GtidSet &other) const;
    /// Whether some server has given out ids of both, as it has if one log was replicated from the other.
    bool sharesOriginWith(const GtidSet &other) const;

private:
    /// From the first number of each range to its last. Ranges neither overlap nor touch.
    using Ranges = std::map<quint64, quint64>;

    void add(const std::string &origin, quint64 first, quint64 last);
    bool contains(const std::string &origin, quint64 first, quint64 last) const;

    std::map<std::string, Ranges> m_origins;
};

} // namespace joinwatch
