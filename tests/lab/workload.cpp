#include "tests/lab/workload.h"

#include "tests/lab/shop.h"

#include <utility>

namespace joinwatch::lab {
namespace {

/// The next `count` ids of a walk that visits each of `first` to `last` once before it repeats, in scattered order.
QString nextIds(qint64 &turn, int count, qint64 first, qint64 last)
{
    constexpr qint64 primeStride = 7919;
    QStringList ids;
    for (int taken = 0; taken < count; ++taken) {
        ids << QString::number(first + turn++ * primeStride % (last - first + 1));
    }
    return ids.join(", ");
}

} // namespace

Workload::Workload(const Shop &shop, const Load &load)
    : m_shop(shop)
    , m_load(load)
    , m_hotSeller(load.hotSellerUpdates > 0 ? 1 : 0)
    , m_loop(shop.server(), [this](SqlClient &sql, double seconds) { step(sql, seconds); })
{}

void Workload::step(SqlClient &sql, double seconds)
{
    const ShopSize &size = m_shop.size();
    if (std::exchange(m_load.updatesAllBrands, false)) {
        sql.exec("UPDATE brands SET brand_rank = brand_rank + 1");
    }
    if (const int count = m_prices.take(m_load.priceUpdates, seconds); count > 0) {
        sql.exec(QString("UPDATE items SET price = price + 1 WHERE id IN (%1)")
                     .arg(nextIds(m_itemTurn, count, 1, size.items)));
    }
    if (const int count = m_listings.take(m_load.listings, seconds); count > 0) {
        list(sql, count);
    }
    if (const int count = m_sellers.take(m_load.sellerUpdates, seconds); count > 0) {
        sql.exec(QString("UPDATE sellers SET rating = rating + 1 WHERE id IN (%1)")
                     .arg(nextIds(m_sellerTurn, count, size.sellers / 2, size.sellers)));
    }
    for (int count = m_hotSeller.take(m_load.hotSellerUpdates, seconds); count > 0; --count) {
        const QString column = m_hotSellerTurn++ % 2 == 0 ? "rating" : "last_seen";
        sql.exec(QString("UPDATE sellers SET %1 = %1 + 1 WHERE id = 1").arg(column));
    }
}

void Workload::list(SqlClient &sql, int count) const
{
    constexpr int listingsKept = 20;
    const qint64 newest = sql.number("SELECT MAX(id) FROM items");
    QStringList rows;
    for (int added = 1; added <= count; ++added) {
        const QString id = QString::number(newest + added);
        rows << QString("(%1, %2, %3, 'Item %1')").arg(id, m_shop.sellerOf(id), m_shop.brandOf(id));
    }
    sql.exec("INSERT INTO items (id, seller_id, brand_id, title) VALUES " + rows.join(", "));
    sql.exec(QString("DELETE FROM items WHERE id > %1 AND id <= %2")
                 .arg(m_shop.size().items)
                 .arg(newest + count - listingsKept));
}

} // namespace joinwatch::lab
