#include "app/fanout/join_signature.h"

#include "app/fanout/key_queries.h"
#include "app/mysql/connection.h"

#include <QCryptographicHash>

namespace joinwatch {
namespace {

/// The SQL for a thousand shards is too long to keep.
QByteArray digestOf(const QByteArrayList &sql)
{
    return QCryptographicHash::hash(sql.join('\0'), QCryptographicHash::Sha256);
}

} // namespace

QByteArray signatureOfFanout(const JoinPlan &plan, int role)
{
    return digestOf(KeyQueries(plan, role).selectsOfAllKeys());
}

QByteArray signatureOfRows(const JoinPlan &plan, int role)
{
    QByteArrayList sql{syncedSql(plan, role, "t0"), quoteNames(plan.roles[role].key).toUtf8()};
    for (const TableSchema &table : plan.roles[role].tables) {
        sql.append(quoteName(table.database) + '.' + quoteName(table.name));
    }
    return digestOf(sql);
}

} // namespace joinwatch
