#include "tests/scoreboard/simulated/binlog_feed.h"

#include <map>

namespace joinwatch::scoreboard {
namespace {

using Changes = std::span<const Change>;

constexpr int bytesPerRow = 220;
constexpr qsizetype keysPerReport = 20;
constexpr qsizetype transactionsPerReport = 10;
constexpr int denselySampledSeconds = 120;
constexpr int denseSamplesPerSecond = 4;
constexpr qsizetype largePrimaryTransactionRows = 100;
constexpr qsizetype samplesOfALargeTransaction = 6;

Time commitSecondOf(const Change &change)
{
    return simulatedOrigin + Seconds(static_cast<int>(change.committed));
}

qint64 documentsOf(Changes transaction)
{
    return transaction.back().askedBefore + transaction.back().documents - transaction.front().askedBefore;
}

template <typename Visit>
void forEachTransaction(Changes changes, const Visit &visit)
{
    for (auto first = changes.begin(); first != changes.end();) {
        const auto end = std::ranges::find(first + 1, changes.end(), true, &Change::beginsTransaction);
        visit(Changes(first, end));
        first = end;
    }
}

void addCounts(Changes changes, int tables, Update &update)
{
    for (const Change &change : changes) {
        if (update.changes.empty() || update.changes.back().time != commitSecondOf(change)) {
            update.changes.push_back({commitSecondOf(change), std::vector<TableCounts>(tables)});
        }
        update.changes.back().binlogBytes += bytesPerRow;
        TableCounts &counts = update.changes.back().tables[change.table];
        counts.inserts += change.kind == Change::Insert;
        counts.updates += change.kind == Change::Update || change.kind == Change::UnsyncedUpdate;
        counts.deletes += change.kind == Change::Delete;
        counts.triggered += change.table == Products ? 0 : change.documents;
        counts.avoidable += change.kind == Change::UnsyncedUpdate ? change.documents : 0;
    }
}

void addHotKeys(Changes changes, Update &update)
{
    std::map<std::pair<Table, int>, KeyLoad> loads;
    for (const Change &change : changes) {
        if (change.table != Products && change.documents > 0) {
            KeyLoad &load = loads[{change.table, change.key}];
            load.time = commitSecondOf(change);
            ++load.changes;
            load.documents += change.documents;
        }
    }
    std::vector<std::pair<qint64, std::pair<Table, int>>> ranked;
    ranked.reserve(loads.size());
    for (const auto &[row, load] : loads) {
        ranked.emplace_back(load.documents, row);
    }
    const auto cut = ranked.begin() + std::min<qsizetype>(std::ssize(ranked), keysPerReport);
    std::ranges::partial_sort(ranked, cut, std::greater());
    for (const auto &[documents, row] : std::span(ranked.begin(), cut)) {
        KeyLoad &load = update.keys.emplace_back(loads[row]);
        load.table = row.first;
        load.key = QString::number(row.second);
    }
}

/// The largest of all, and the largest of each table.
void addLargestTransactions(Changes changes, Update &update)
{
    std::vector<Changes> transactions;
    bool hasPrimary = false;
    forEachTransaction(changes, [&](Changes transaction) {
        // The primary table's are all of one row, so one stands for the rest.
        if (transaction.front().table != Products || !std::exchange(hasPrimary, true)) {
            transactions.push_back(transaction);
        }
    });
    std::ranges::stable_sort(transactions, std::greater(), documentsOf);

    std::array<bool, mostTables> isReported{};
    for (qsizetype rank = 0; rank < std::ssize(transactions); ++rank) {
        const Changes transaction = transactions[rank];
        const Change &first = transaction.front();
        if (!std::exchange(isReported[first.table], true) || rank < transactionsPerReport) {
            update.transactions.push_back(
                {.time = commitSecondOf(first),
                 .position = "binlog.000001:" + QString::number(first.askedBefore),
                 .parts = {{first.table, std::ssize(transaction), documentsOf(transaction)}}});
        }
    }
}

RowChange rowChangeOf(const Change &change, bool hasBeforeImages)
{
    RowChange row{
        .committed = preciseTimeOf(change.committed), .role = change.table, .key = {QString::number(change.key)}};
    if (change.kind == Change::Delete) {
        row.kind = RowChange::Kind::Delete;
        return row;
    }
    RowChange::Column column{.name = QStringLiteral("version"),
                             .kind = RowChange::Column::Kind::Number,
                             .after = QString::number(change.version),
                             .hasBefore = hasBeforeImages && change.kind == Change::Update};
    if (column.hasBefore) {
        column.before = QString::number(change.version - 1);
    }
    row.columns.push_back(std::move(column));
    row.kind = change.kind == Change::Insert ? RowChange::Kind::Insert : RowChange::Kind::Update;
    return row;
}

/// Of each table the first change in each quarter of a second, or of older ones in each second; and of a large
/// transaction its first and last rows and a few between.
void addSamples(Changes changes, const World &world, Update &update)
{
    std::array<double, mostTables> nextWanted{};
    forEachTransaction(changes, [&](Changes transaction) {
        const Change &first = transaction.front();
        const bool isLarge = std::ssize(transaction) >= (first.table == Products ? largePrimaryTransactionRows : 2);
        const bool isWanted = isLarge || first.committed >= nextWanted[first.table];
        if (!isWanted || first.kind == Change::UnsyncedUpdate) {
            return;
        }
        const int perSecond = world.now() - first.committed <= denselySampledSeconds ? denseSamplesPerSecond : 1;
        nextWanted[first.table] = (std::floor(first.committed * perSecond) + 1) / perSecond;

        const qsizetype count = isLarge ? std::min<qsizetype>(samplesOfALargeTransaction, std::ssize(transaction)) : 1;
        for (qsizetype sample = 0; sample < count; ++sample) {
            const qsizetype row = sample * (std::ssize(transaction) - 1) / std::max<qsizetype>(1, count - 1);
            update.rowChanges.push_back(rowChangeOf(transaction[row], world.scenario().hasBeforeImages));
        }
    });
}

} // namespace

Update binlogSince(const World &world, int from)
{
    const Database &database = world.database();
    const auto between = [&](int first, int end) {
        return Changes(database.log().begin() + database.placeAt(first),
                       database.log().begin() + database.placeAt(end));
    };
    const auto now = static_cast<int>(world.now());

    Update update;
    update.coverage.push_back({{simulatedOrigin + Seconds(from), simulatedOrigin + Seconds(now)}});
    addCounts(between(from, now), database.tables(), update);
    if (world.scenario().hasSearchSide) {
        addSamples(between(from, now), world, update);
    }
    while (from < now) {
        const Time nextMinute = minuteOf(simulatedOrigin + Seconds(from)) + Seconds(60);
        const int end = std::min(now, static_cast<int>((nextMinute - simulatedOrigin).count()));
        addHotKeys(between(from, end), update);
        addLargestTransactions(between(from, end), update);
        from = end;
    }
    return update;
}

std::vector<Census> censusesOf(const Database &database)
{
    std::vector<Census> censuses;
    for (int role = Sellers; role < database.tables(); ++role) {
        const auto table = static_cast<Table>(role);
        std::map<qint64, qint64> keysByFanout;
        for (int key = 0; key < database.keys(table); ++key) {
            ++keysByFanout[std::ssize(database.productsOf(table, key))];
        }
        keysByFanout.erase(0);
        Census census{.role = role,
                      .finished = true,
                      .progress = 1,
                      .primaryRows = std::ssize(database.liveProducts()),
                      .secondaryRows = database.keys(table)};
        for (const auto &[fanout, keys] : keysByFanout) {
            census.frequencies.push_back({fanout, keys});
        }
        censuses.push_back(std::move(census));
    }
    return censuses;
}

} // namespace joinwatch::scoreboard
