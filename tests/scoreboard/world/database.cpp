#include "tests/scoreboard/world/database.h"

#include <algorithm>

namespace joinwatch::scoreboard {

Database::Database(const Scenario &scenario)
    : m_tables(scenario.tables)
    , m_dice(Dice(scenario.seed + 1).next())
{
    m_members[Products].resize(1);
    for (int table = Sellers; table < m_tables; ++table) {
        m_versions[table].assign(scenario.products / meanFanouts[table], 1);
        m_members[table].resize(m_versions[table].size());
    }
    for (int seller = 0; seller < keys(Sellers); ++seller) {
        m_regions.push_back(m_dice.below(keys(Regions)));
    }
    for (int product = 0; product < scenario.products; ++product) {
        addProduct();
    }
}

Document Database::documentOf(int product) const
{
    Document document{};
    if (version(Products, product) == 0) {
        return document;
    }
    for (int table = Products; table < m_tables; ++table) {
        document[table] = version(Table(table), keyOf(Table(table), product));
    }
    return document;
}

qsizetype Database::placeAt(double time) const
{
    return std::ranges::lower_bound(m_log, time, {}, &Change::committed) - m_log.begin();
}

qint64 Database::askedFrom(qsizetype place) const
{
    return place < std::ssize(m_log) ? m_asked - m_log[place].askedBefore : 0;
}

void Database::commit(Change change)
{
    switch (change.kind) {
    case Change::Insert:
        change.key = addProduct();
        break;
    case Change::Update:
        ++m_versions[change.table][change.key];
        break;
    case Change::UnsyncedUpdate:
        break;
    case Change::Delete:
        removeProduct(change.key);
        break;
    }
    change.version = version(change.table, change.key);
    change.documents = change.table == Products ? 1 : static_cast<int>(productsOf(change.table, change.key).size());
    change.askedBefore = m_asked;
    m_asked += change.documents;
    m_log.push_back(change);
}

int Database::addProduct()
{
    // Low keys own most: seller 0 has a few hundredths of all products, and most sellers have three or four.
    const auto skewedKey = [this](Table table) {
        const double fraction = m_dice.fraction();
        return static_cast<int>(keys(table) * fraction * fraction * std::sqrt(fraction));
    };
    const int id = keys(Products);
    Product &product = m_products.emplace_back();
    product.keys[Sellers] = skewedKey(Sellers);
    product.keys[Regions] = regionOf(product.keys[Sellers]);
    product.keys[Categories] = skewedKey(Categories);
    for (int table = Products; table < m_tables; ++table) {
        std::vector<int> &members = m_members[table][product.keys[table]];
        product.places[table] = static_cast<int>(members.size());
        members.push_back(id);
    }
    m_versions[Products].push_back(1);
    return id;
}

void Database::removeProduct(int product)
{
    const Product removed = m_products[product];
    for (int table = Products; table < m_tables; ++table) {
        std::vector<int> &members = m_members[table][removed.keys[table]];
        members[removed.places[table]] = members.back();
        m_products[members.back()].places[table] = removed.places[table];
        members.pop_back();
    }
    m_versions[Products][product] = 0;
}

} // namespace joinwatch::scoreboard
