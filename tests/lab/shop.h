#pragma once

#include <QString>

namespace joinwatch::lab {

class MysqlServer;

/// Seller 1 owns every tenth item. The other sellers, and the brands, own fewer as their ids rise.
struct ShopSize
{
    int items = 40'000;
    int sellers = 5'000;
    int brands = 200;
};

struct TableTally
{
    qint64 inserts = 0;
    qint64 updates = 0;
    qint64 deletes = 0;
    qint64 triggered = 0;

    qint64 rows() const { return inserts + updates + deletes; }
};

/// Every committed change since the shop was created.
struct Tally
{
    TableTally items;
    TableTally sellers;
    TableTally brands;

    qint64 combined() const { return items.rows() + sellers.rows() + brands.rows(); }
    qint64 triggered() const { return sellers.triggered + brands.triggered; }
};

/// The database `shop`, created without a trace in the binlog:
///
///     items   (id, seller_id, brand_id, title, price)
///     sellers (id, seller_name, rating, last_seen)      search does not use last_seen
///     brands  (id, brand_name, brand_rank)
///
/// Triggers note each change in `sync.changes`, with the N that the server's own join gives at that moment.
/// That table feeds the sync worker and is its tally, so the truth owes nothing to the binlog.
class Shop
{
public:
    static constexpr auto passwordVariable = "JOINWATCH_LAB_PASSWORD";
    static constexpr auto index = "items";

    explicit Shop(const MysqlServer &server, ShopSize size = {});

    const MysqlServer &server() const { return m_server; }
    const ShopSize &size() const { return m_size; }

    /// SQL for the seller and the brand of the item whose id is the SQL expression `id`.
    QString sellerOf(const QString &id) const;
    QString brandOf(const QString &id) const;

    /// Needed again after one of the tables has been replaced.
    void createTriggers() const;
    Tally tally() const;
    qint64 rowsOfBusiestSecond() const;

    /// A pipeline file for the shop, reached at `port`. Without a URL it has no search side.
    QString pipeline(quint16 port, const QString &searchUrl = {}) const;

private:
    void createTables() const;

    const MysqlServer &m_server;
    ShopSize m_size;
};

} // namespace joinwatch::lab
