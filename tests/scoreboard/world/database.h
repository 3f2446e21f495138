#pragma once

#include "tests/scoreboard/world/dice.h"
#include "tests/scoreboard/world/scenario.h"

#include <span>
#include <vector>

namespace joinwatch::scoreboard {

/// Each row has one synced column, whose value is a version that counts up from 1. A row that is not there has 0.
using Version = int;

/// The versions of a product and of the rows that it joins. All are 0 where there is no such document.
using Document = std::array<Version, mostTables>;

struct Change
{
    enum Kind : quint8 { Insert, Update, UnsyncedUpdate, Delete };

    double committed = 0;
    qint64 askedBefore = 0; ///< The documents of all earlier changes.
    int key = 0;
    Version version = 0; ///< After the change.
    int documents = 0;
    Table table = Products;
    Kind kind = Update;
    bool beginsTransaction = true;
    bool isLost = false; ///< The sync will never hear of it.
};

/// The rows, and the log of their changes.
class Database
{
public:
    static constexpr std::array<int, mostTables> meanFanouts{1, 8, 40, 100};

    explicit Database(const Scenario &scenario);

    int tables() const { return m_tables; }
    /// Deleted products included: their keys are never used again.
    int keys(Table table) const { return static_cast<int>(m_versions[table].size()); }
    Version version(Table table, int key) const { return m_versions[table][key]; }
    int keyOf(Table table, int product) const { return table == Products ? product : m_products[product].keys[table]; }
    int regionOf(int seller) const { return m_regions[seller]; }
    std::span<const int> liveProducts() const { return m_members[Products].front(); }
    /// The live products that join a row of a joined table.
    std::span<const int> productsOf(Table table, int key) const { return m_members[table][key]; }
    /// Those whose documents the change rewrites, were it carried out now. It may point into `change`.
    std::span<const int> productsOf(const Change &change) const
    {
        return change.table == Products ? std::span(&change.key, 1) : productsOf(change.table, change.key);
    }
    /// As the join gives it now.
    Document documentOf(int product) const;

    const std::vector<Change> &log() const { return m_log; }
    /// The place in the log of the first change made at that time or later.
    qsizetype placeAt(double time) const;
    /// The documents that the changes from that place on have asked for.
    qint64 askedFrom(qsizetype place) const;

    /// Completes the change and logs it. An insert chooses its own key.
    void commit(Change change);

private:
    struct Product
    {
        std::array<int, mostTables> keys{};   ///< Of the member lists that it is in. All products share list 0.
        std::array<int, mostTables> places{}; ///< Within each of them.
    };

    int addProduct();
    void removeProduct(int product);

    int m_tables;
    Dice m_dice;
    std::array<std::vector<Version>, mostTables> m_versions;
    std::array<std::vector<std::vector<int>>, mostTables> m_members;
    std::vector<Product> m_products;
    std::vector<int> m_regions; ///< By seller.
    std::vector<Change> m_log;
    qint64 m_asked = 0;
};

} // namespace joinwatch::scoreboard
