#include "tests/lab/sync_worker.h"

#include "tests/lab/machine.h"
#include "tests/lab/mysql_server.h"
#include "tests/lab/opensearch_server.h"
#include "tests/lab/shop.h"

#include <QHash>
#include <QJsonDocument>

namespace joinwatch::lab {
namespace {

// A stated refresh interval also keeps an index refreshing while nobody searches it.
constexpr auto indexDefinition = R"({
    "settings": {"number_of_replicas": 0, "refresh_interval": "1s", "translog.durability": "async"},
    "mappings": {"properties": {"seller_name": {"type": "keyword"}, "brand_name": {"type": "keyword"}}}})";

constexpr auto documentQuery = R"(
    SELECT items.id, JSON_OBJECT('id', items.id, 'seller_id', seller_id, 'brand_id', brand_id, 'title', title,
                                 'price', price, 'seller_name', seller_name, 'rating', rating,
                                 'brand_name', brand_name, 'brand_rank', brand_rank)
    FROM items
    LEFT JOIN sellers ON sellers.id = seller_id
    LEFT JOIN brands ON brands.id = brand_id
    WHERE items.id IN (%1))";

QByteArray indexPath(const char *rest = "")
{
    return QByteArray("/") + Shop::index + rest;
}

} // namespace

SyncWorker::SyncWorker(const Shop &shop, const OpenSearchServer &search, const SyncLimits &limits)
    : m_shop(shop)
    , m_search(search)
    , m_limits(limits)
{
    loadIndex();
    m_loop = std::make_unique<PacedLoop>(shop.server(), [this](SqlClient &sql, double seconds) { step(sql, seconds); });
}

SyncProgress SyncWorker::progress() const
{
    const std::scoped_lock lock(m_mutex);
    return m_published;
}

bool SyncWorker::isIdle() const
{
    const qint64 committed = m_shop.server().connect().number("SELECT COUNT(*) FROM sync.changes");
    const SyncProgress now = progress();
    return now.changes >= committed && now.triggeredQueued == 0 && now.writerQueued == 0;
}

void SyncWorker::loadIndex() const
{
    constexpr qsizetype batch = 5000;
    m_search.request("DELETE", indexPath("?ignore_unavailable=true"));
    m_search.request("PUT", indexPath(), indexDefinition);

    SqlClient sql = m_shop.server().connect("shop");
    QStringList ids;
    for (const QStringList &row : sql.rows("SELECT id FROM items ORDER BY id")) {
        ids << row.first();
    }
    for (qsizetype first = 0; first < ids.size(); first += batch) {
        write(sql, ids.mid(first, batch));
    }
    m_search.request("POST", indexPath("/_refresh"));
}

void SyncWorker::step(SqlClient &sql, double seconds)
{
    if (m_paused) {
        return;
    }
    takeChanges(sql, m_combined.take(m_limits.combined, seconds));

    for (int left = m_triggered.take(m_limits.triggered, seconds); left > 0 && !m_triggeredQueue.empty(); --left) {
        m_writerQueue.push_back(m_triggeredQueue.front());
        m_triggeredQueue.pop_front();
    }

    const qsizetype count = std::min<qsizetype>(m_capacity.take(m_limits.capacity, seconds), std::ssize(m_writerQueue));
    QStringList itemIds;
    for (qsizetype position = 0; position < count; ++position) {
        itemIds << QString::number(m_writerQueue[position]);
    }
    write(sql, itemIds);
    m_writerQueue.erase(m_writerQueue.begin(), m_writerQueue.begin() + count);

    m_progress.written += count;
    m_progress.triggeredQueued = std::ssize(m_triggeredQueue);
    m_progress.writerQueued = std::ssize(m_writerQueue);
    const std::scoped_lock lock(m_mutex);
    m_published = m_progress;
}

/// Rows are marked as taken, since a cursor would skip those whose transaction commits late.
void SyncWorker::takeChanges(SqlClient &sql, int count)
{
    QStringList changeIds;
    std::vector<qint64> primary;
    std::vector<qint64> triggered;
    const QString oldest = "SELECT id, source, row_id FROM sync.changes WHERE taken = FALSE ORDER BY id LIMIT %1";
    for (const QStringList &change : sql.rows(oldest.arg(count))) {
        changeIds << change[0];
        if (change[1] == "items") {
            primary.push_back(change[2].toLongLong());
            continue;
        }
        const QString foreignKey = change[1] == "sellers" ? "seller_id" : "brand_id";
        for (const QStringList &item :
             sql.rows(QString("SELECT id FROM items WHERE %1 = %2").arg(foreignKey, change[2]))) {
            triggered.push_back(item.first().toLongLong());
        }
    }
    if (changeIds.isEmpty()) {
        return;
    }
    // READ COMMITTED, so that it does not wait for rows that an open transaction has added.
    sql.exec(QString("SET sql_log_bin = 0; SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
                     "UPDATE sync.changes SET taken = TRUE WHERE id IN (%1)")
                 .arg(changeIds.join(',')));

    m_writerQueue.insert(m_writerQueue.end(), primary.begin(), primary.end());
    m_triggeredQueue.insert(m_triggeredQueue.end(), triggered.begin(), triggered.end());
    m_progress.changes += changeIds.size();
    m_progress.triggered += std::ssize(triggered);
}

/// One write for each id, of the item as it is now.
void SyncWorker::write(SqlClient &sql, const QStringList &itemIds) const
{
    if (itemIds.isEmpty()) {
        return;
    }
    QHash<QString, QString> documents;
    for (const QStringList &row : sql.rows(QString(documentQuery).arg(itemIds.join(',')))) {
        documents.insert(row[0], row[1]);
    }
    QString body;
    for (const QString &id : itemIds) {
        body += documents.contains(id) ? QString("{\"index\": {\"_id\": \"%1\"}}\n%2\n").arg(id, documents[id])
                                       : QString("{\"delete\": {\"_id\": \"%1\"}}\n").arg(id);
    }
    const QJsonObject reply = m_search.request("POST", indexPath("/_bulk?filter_path=items.*.error"), body.toUtf8());
    if (!reply.isEmpty()) {
        throw LabError("OpenSearch refused documents: " + QJsonDocument(reply).toJson().left(1000));
    }
}

} // namespace joinwatch::lab
