#include "app/binlog/gtid_set.h"

#include <QByteArrayList>
#include <QUuid>

namespace joinwatch {
namespace {

/// An origin is one of these, and then MariaDB's "domain-server", or the bytes of MySQL's UUID and its tag.
constexpr char mariaDbOrigin = 'M';
constexpr char mysqlOrigin = 'U';

std::string originOf(const Gtid &gtid, Bytes tag)
{
    if (gtid.kind == Gtid::Kind::MariaDb) {
        return mariaDbOrigin + std::to_string(gtid.domain) + '-' + std::to_string(gtid.serverId);
    }
    return std::string(1, mysqlOrigin).append(gtid.uuid.data(), gtid.uuid.size()).append(tag);
}

} // namespace

GtidSet GtidSet::parse(const QByteArray &text)
{
    GtidSet set;
    for (const QByteArray &entry : text.split(',')) {
        QByteArrayList parts = entry.trimmed().split(':');
        const QByteArray head = parts.takeFirst();
        if (const QByteArrayList numbers = head.split('-'); numbers.size() == 3) {
            set.add({.kind = Gtid::Kind::MariaDb,
                     .domain = numbers[0].toUInt(),
                     .serverId = numbers[1].toUInt(),
                     .number = numbers[2].toULongLong()},
                    {});
        }
        QByteArray tag;
        for (const QByteArray &part : parts) {
            const QByteArrayList ends = part.split('-');
            if (const quint64 first = ends.first().toULongLong(); first > 0) {
                set.add(mysqlOrigin + (QByteArray::fromHex(head) + tag).toStdString(), first,
                        ends.last().toULongLong());
            } else {
                tag = part;
            }
        }
    }
    return set;
}

QByteArray GtidSet::text() const
{
    constexpr qsizetype uuidBytes = sizeof(Gtid::uuid);
    QByteArrayList entries;
    for (const auto &[origin, ranges] : m_origins) {
        const QByteArray name = QByteArray::fromStdString(origin).mid(1);
        if (origin.front() == mariaDbOrigin) {
            entries.append(name + '-' + QByteArray::number(ranges.rbegin()->second));
            continue;
        }
        QByteArrayList parts{QUuid::fromRfc4122(name.left(uuidBytes)).toByteArray(QUuid::WithoutBraces)};
        if (name.size() > uuidBytes) {
            parts.append(name.mid(uuidBytes));
        }
        for (const auto &[first, last] : ranges) {
            parts.append(QByteArray::number(first) + '-' + QByteArray::number(last));
        }
        entries.append(parts.join(':'));
    }
    return entries.join(',');
}

void GtidSet::add(const Gtid &gtid, Bytes tag)
{
    // A MariaDB server's numbers only rise, so one stands for all before it. MySQL's groups hand them out in blocks.
    if (gtid.kind != Gtid::Kind::None) {
        add(originOf(gtid, tag), gtid.kind == Gtid::Kind::MariaDb ? 1 : gtid.number, gtid.number);
    }
}

void GtidSet::add(const GtidSet &other)
{
    for (const auto &[origin, ranges] : other.m_origins) {
        for (const auto &[first, last] : ranges) {
            add(origin, first, last);
        }
    }
}

void GtidSet::add(const std::string &origin, quint64 first, quint64 last)
{
    Ranges &ranges = m_origins[origin];
    auto next = ranges.upper_bound(first);
    const bool extendsPrevious = next != ranges.begin() && std::prev(next)->second + 1 >= first;
    quint64 &end = extendsPrevious ? std::prev(next)->second : ranges[first];
    for (end = std::max(end, last); next != ranges.end() && next->first <= end + 1; next = ranges.erase(next)) {
        end = std::max(end, next->second);
    }
}

bool GtidSet::contains(const Gtid &gtid, Bytes tag) const
{
    return gtid.kind != Gtid::Kind::None && contains(originOf(gtid, tag), gtid.number, gtid.number);
}

bool GtidSet::contains(const GtidSet &other) const
{
    return std::ranges::all_of(other.m_origins, [this](const auto &origin) {
        return std::ranges::all_of(
            origin.second, [&](const auto &range) { return contains(origin.first, range.first, range.second); });
    });
}

bool GtidSet::contains(const std::string &origin, quint64 first, quint64 last) const
{
    const auto found = m_origins.find(origin);
    if (found == m_origins.end()) {
        return false;
    }
    const auto next = found->second.upper_bound(first);
    return next != found->second.begin() && std::prev(next)->second >= last;
}

bool GtidSet::sharesOriginWith(const GtidSet &other) const
{
    return std::ranges::any_of(other.m_origins,
                               [this](const auto &origin) { return m_origins.contains(origin.first); });
}

} // namespace joinwatch
