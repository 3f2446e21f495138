#pragma once

#include "tests/lab/paced_loop.h"

namespace joinwatch::lab {

class Shop;

/// Changes per second.
struct Load
{
    double priceUpdates = 0;
    double listings = 0;           ///< Each inserts one item, and deletes one that was listed a little earlier.
    double sellerUpdates = 0;      ///< Of small sellers, with N around 5.
    double hotSellerUpdates = 0;   ///< Of seller 1, starting at once. Every other one changes no synced column.
    bool updatesAllBrands = false; ///< Once, at the start, in one transaction.
};

// With the default ShopSize: within every limit; 1,730 triggered a second; 40,000 triggered at once; 2,040 combined.
inline constexpr Load calm{.priceUpdates = 280, .listings = 10, .sellerUpdates = 25};
inline constexpr Load hotSeller{.priceUpdates = 280, .listings = 10, .sellerUpdates = 25, .hotSellerUpdates = 0.4};
inline constexpr Load bulkBrandUpdate{
    .priceUpdates = 280, .listings = 10, .sellerUpdates = 25, .updatesAllBrands = true};
inline constexpr Load primaryFlood{.priceUpdates = 2000, .listings = 15, .sellerUpdates = 10};

/// Changes the shop from construction to destruction, and outlasts a restart of the server.
class Workload
{
public:
    Workload(const Shop &shop, const Load &load);

    QString lastError() const { return m_loop.lastError(); }

private:
    void step(SqlClient &sql, double seconds);
    void list(SqlClient &sql, int count) const;

    const Shop &m_shop;
    Load m_load;
    Allowance m_prices;
    Allowance m_listings;
    Allowance m_sellers;
    Allowance m_hotSeller;
    qint64 m_itemTurn = 0;
    qint64 m_sellerTurn = 0;
    qint64 m_hotSellerTurn = 0;
    PacedLoop m_loop;
};

} // namespace joinwatch::lab
