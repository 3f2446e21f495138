#include "tests/scoreboard/simulated/looks.h"

#include "tests/scoreboard/simulated/binlog_feed.h"

namespace joinwatch::scoreboard {
namespace {

constexpr qsizetype documentsPerChange = 3;

Arrival arrivalOfValue(const RowChange::Column &column, Version inRow, Version inDocument)
{
    const Version after = column.after->toInt();
    if (inDocument == after || inDocument == inRow) {
        return Arrival::Arrived;
    }
    const bool predates = inRow == after || (column.before && inDocument == column.before->toInt());
    return predates ? Arrival::Waiting : Arrival::Unclear;
}

Arrival arrivalOfProduct(const World &world, const RowChange &change, int product)
{
    const Version inRow = world.database().version(Products, product);
    const Version inDocument = world.index().searchable(product)[Products];
    if (change.kind == RowChange::Kind::Delete) {
        return inDocument == 0 ? Arrival::Arrived : Arrival::Waiting;
    }
    if (inDocument == 0) {
        return inRow == 0 ? Arrival::Unclear : Arrival::Waiting;
    }
    if (change.kind == RowChange::Kind::Insert) {
        return Arrival::Arrived;
    }
    return arrivalOfValue(change.columns.front(), inRow, inDocument);
}

Arrival arrivalOf(const World &world, const RowChange &change)
{
    const auto table = static_cast<Table>(change.role);
    const int key = change.key.front().toInt();
    if (table == Products) {
        return arrivalOfProduct(world, change, key);
    }
    // Neighbours from anywhere in the list, since a comparer does not know in which order the sync writes them.
    const std::span<const int> products = world.database().productsOf(table, key);
    const qsizetype first = Dice(key).below(std::ssize(products));
    int arrived = 0;
    int unclear = 0;
    for (qsizetype look = 0; look < std::min<qsizetype>(documentsPerChange, std::ssize(products)); ++look) {
        const Document document = world.index().searchable(products[(first + look) % std::ssize(products)]);
        if (document[Products] == 0) {
            continue;
        }
        const Arrival arrival =
            arrivalOfValue(change.columns.front(), world.database().version(table, key), document[table]);
        if (arrival == Arrival::Waiting) {
            return arrival;
        }
        ++(arrival == Arrival::Arrived ? arrived : unclear);
    }
    return arrived > 0 && unclear == 0 ? Arrival::Arrived : Arrival::Unclear;
}

void compareWithRows(const World &world, int product, SpotCheck &check)
{
    const Document rows = world.database().documentOf(product);
    const Document document = world.index().searchable(product);
    if (rows == document) {
        return;
    }
    StaleDocument stale{.id = QString::number(product)};
    const bool areBothThere = rows[Products] != 0 && document[Products] != 0;
    for (int table = Products; table < (areBothThere ? mostTables : 1); ++table) {
        if (rows[table] != document[table]) {
            stale.roles.push_back(table);
            stale.rowsDigest = qHashMulti(stale.rowsDigest, table, rows[table]);
        }
    }
    check.stale.push_back(std::move(stale));
}

} // namespace

ProbeLooks looksInto(const World &world)
{
    const auto arrivalsOf = [&world](std::span<const RowChange> changes) {
        std::vector<Arrival> arrivals;
        for (const RowChange &change : changes) {
            arrivals.push_back(arrivalOf(world, change));
        }
        return arrivals;
    };
    const auto spotCheck = [&world, dice = Dice(world.database().log().size())](int count,
                                                                                const QStringList &again) mutable {
        SpotCheck check;
        const std::span<const int> products = world.database().liveProducts();
        for (; check.compared < count; ++check.compared) {
            compareWithRows(world, products[dice.below(std::ssize(products))], check);
        }
        for (const QString &id : again) {
            compareWithRows(world, id.toInt(), check);
        }
        return check;
    };
    return {.arrivalsOf = arrivalsOf, .spotCheck = spotCheck, .now = [&world] {
                return preciseTimeOf(world.now());
            }};
}

} // namespace joinwatch::scoreboard
