#include "app/search/compare/row_chooser.h"

#include "app/binlog/byte_reader.h"

#include <QDateTime>

#include <numeric>

namespace joinwatch::compare {
namespace {

constexpr size_t mostShardsPerSample = 8;
constexpr size_t mostShardsPerLook = 64;
constexpr size_t mostDocumentsPerRow = 4;
constexpr Seconds choicesLast{10};

/// With a filter, this many rows are read for each that is wanted.
int overreadOf(const PlannedRole &role)
{
    return role.filter.empty() ? 1 : 8;
}

QByteArray orderSql(const QStringList &columns, const QByteArray &direction)
{
    QByteArrayList terms;
    for (const QString &column : columns) {
        terms.append(columnSql(column) + direction);
    }
    return terms.isEmpty() ? QByteArray() : " ORDER BY " + terms.join(", ");
}

/// The order in which an index holds the rows of one key. InnoDB ends every index with the primary key.
QStringList orderWithinKey(const TableSchema &table, const IndexSchema &index, qsizetype keyColumns)
{
    QStringList columns = index.columns + table.primaryKey;
    columns.removeDuplicates();
    return columns.mid(keyColumns, 1);
}

/// Keeps both ends, since a sync works through a row's documents from one of them.
void keepFew(std::vector<RowPlace> &places)
{
    std::set<RowPlace> seen;
    std::erase_if(places, [&seen](const RowPlace &place) { return !seen.insert(place).second; });
    if (places.size() > mostDocumentsPerRow) {
        places.erase(places.begin() + mostDocumentsPerRow / 2, places.end() - mostDocumentsPerRow / 2);
    }
}

} // namespace

std::vector<RowPlace> RowChooser::atRandom(int count)
{
    const PlannedRole &primary = m_tables.plan().roles.front();
    std::vector<int> shards = someShards();
    readRanges(shards);
    std::erase_if(shards, [this](int shard) { return !m_ranges[shard].most; });
    if (shards.empty()) {
        return {};
    }

    constexpr int mostSeeks = 100;
    const int rowsPerSeek = (count + mostSeeks - 1) / mostSeeks;
    std::set<RowPlace> chosen;
    Selects seeks;
    for (int seek = 0; seek < count / rowsPerSeek; ++seek) {
        const int shard = shards[seek % shards.size()];
        const TableSchema &table = primary.tables[shard];
        const ColumnSchema &column = table.column(table.indexOn(primary.key)->columns.first());
        const std::optional<QByteArray> start = literalOf(column, randomValueIn(m_ranges[shard], column.kind));
        // Many rows can share the first column of a longer key.
        const int offset = primary.key.size() > 1 ? static_cast<int>(m_random() % 32) : 0;
        addRead(seeks, shard, start ? columnSql(column.name) + " >= " + *start : "TRUE", offset, rowsPerSeek, chosen);
    }
    m_tables.run(seeks);

    // Keys that lie in a few clusters draw most seeks to the same rows.
    if (std::ssize(chosen) * 2 < count) {
        constexpr qint64 longestOffset = 2000;
        const qint64 spare = std::clamp<qint64>(primary.tables[shards[0]].estimatedRows / 2 - count, 0, longestOffset);
        Selects stretch;
        addRead(stretch, shards[0], "TRUE", static_cast<int>(m_random() % (spare + 1)),
                count - static_cast<int>(chosen.size()), chosen);
        m_tables.run(stretch);
    }
    return {chosen.begin(), chosen.end()};
}

std::vector<int> RowChooser::someShards()
{
    const std::vector<TableSchema> &tables = m_tables.shardsOf(0);
    std::vector<int> shards(std::min(tables.size(), mostShardsPerSample));
    std::iota(shards.begin(), shards.end(), 0);
    if (tables.size() > mostShardsPerSample) {
        std::vector<double> weights;
        weights.reserve(tables.size());
        for (const TableSchema &table : tables) {
            weights.push_back(static_cast<double>(table.estimatedRows) + 1);
        }
        std::discrete_distribution<int> bySize(weights.begin(), weights.end());
        std::ranges::generate(shards, [&] { return bySize(m_random); });
    }
    std::ranges::shuffle(shards, m_random);
    return shards;
}

void RowChooser::readRanges(const std::vector<int> &shards)
{
    if (m_rangesExpire.hasExpired()) {
        m_ranges.clear();
        m_rangesExpire.setRemainingTime(choicesLast);
    }
    const PlannedRole &primary = m_tables.plan().roles.front();
    Selects selects;
    for (const int shard : shards) {
        KeyRange &range = m_ranges[shard];
        if (range.most) {
            continue;
        }
        const TableSchema &table = primary.tables[shard];
        const IndexSchema &index = *table.indexOn(primary.key);
        const QString &column = index.columns.first();
        const auto addEnd = [&](const QByteArray &direction, std::optional<QString> &end) {
            selects.add({printedSql(table.column(column))},
                        tableByIndexSql(table, index) + " WHERE " + columnSql(column) + " IS NOT NULL"
                            + orderSql({column}, direction) + " LIMIT 1",
                        [&end](Selects::Texts texts) { end = fromUtf8(texts.front()); });
        };
        addEnd(" ASC", range.least);
        addEnd(" DESC", range.most);
    }
    m_tables.run(selects);
}

QString RowChooser::randomValueIn(const KeyRange &range, ColumnKind kind)
{
    const QString least = range.least.value_or(*range.most);
    const QString &most = *range.most;
    const double share = std::uniform_real_distribution()(m_random);
    if (kind == ColumnKind::Integer || kind == ColumnKind::Decimal) {
        return QString::number(std::floor(std::lerp(least.toDouble(), most.toDouble() + 1, share)), 'f', 0);
    }
    if (kind == ColumnKind::DateTime || kind == ColumnKind::Timestamp) {
        const QDateTime first = QDateTime::fromString(least, Qt::ISODate);
        const auto span = static_cast<double>(first.secsTo(QDateTime::fromString(most, Qt::ISODate)));
        return first.isValid() ? first.addSecs(std::llround(span * share)).toString("yyyy-MM-dd HH:mm:ss") : least;
    }

    // What both ends share, then one character between theirs, then some of those that such keys are made of.
    const qsizetype shared = std::ranges::mismatch(least, most).in1 - least.begin();
    const QString alphabet = least.mid(shared) + most.mid(shared) + QStringLiteral("0123456789");
    QString firsts;
    for (const QChar character : QStringLiteral("0123456789abcdefghijklmnopqrstuvwxyz") + alphabet) {
        const bool isBetween = least.mid(shared, 1).compare(character, Qt::CaseInsensitive) <= 0
                               && most.mid(shared, 1).compare(character, Qt::CaseInsensitive) >= 0;
        if (isBetween && !character.isSurrogate() && !firsts.contains(character, Qt::CaseInsensitive)) {
            firsts += character;
        }
    }
    if (firsts.isEmpty()) {
        return least;
    }
    QString value = least.left(shared) + firsts[static_cast<qsizetype>(m_random() % firsts.size())];
    while (value.size() < shared + 6 || value.size() % 2 != 0) { // Bytes take two digits each.
        const QChar character = alphabet[static_cast<qsizetype>(m_random() % alphabet.size())];
        value += character.isSurrogate() ? u'0' : character;
    }
    return value;
}

void RowChooser::addRead(Selects &selects, int shard, const QByteArray &condition, int offset, int rows,
                         std::set<RowPlace> &chosen) const
{
    const PlannedRole &primary = m_tables.plan().roles.front();
    const TableSchema &table = primary.tables[shard];
    const IndexSchema &index = *table.indexOn(primary.key);
    selects.add(m_tables.keyAndFilterSql(0, table),
                tableByIndexSql(table, index) + " WHERE " + condition + orderSql(index.columns.first(1), " ASC")
                    + " LIMIT " + QByteArray::number(offset) + ", " + QByteArray::number(rows * overreadOf(primary)),
                [&chosen, shard, left = rows](Selects::Texts texts) mutable {
                    if (const std::optional<Key> key = SourceTables::keyIn(texts); key && left-- > 0) {
                        chosen.insert({*key, 0, shard});
                    }
                });
}

std::vector<std::vector<RowPlace>> RowChooser::joinedTo(const std::vector<RowPlace> &rows)
{
    if (m_joinedExpire.hasExpired()) {
        m_joined.clear();
        m_joinedExpire.setRemainingTime(choicesLast);
    }
    Referrers reached;
    for (const RowPlace &row : rows) {
        if (!m_joined.contains(row)) {
            reached[row] = {row};
        }
    }
    for (;;) {
        std::set<RowPlace> secondary;
        for (const auto &[row, places] : reached) {
            std::ranges::copy_if(places, std::inserter(secondary, secondary.end()),
                                 [](const RowPlace &place) { return place.role > 0; });
        }
        if (secondary.empty()) {
            break;
        }
        Referrers referrers = referrersOf(secondary);
        for (auto &[row, places] : reached) {
            for (const RowPlace &place : std::exchange(places, {})) {
                std::ranges::copy(place.role == 0 ? std::vector{place} : referrers[{place.key, place.role}],
                                  std::back_inserter(places));
            }
            keepFew(places);
        }
    }
    m_joined.merge(reached);

    std::vector<std::vector<RowPlace>> joined;
    joined.reserve(rows.size());
    for (const RowPlace &row : rows) {
        joined.push_back(m_joined[row]);
    }
    return joined;
}

RowChooser::Referrers RowChooser::referrersOf(const std::set<RowPlace> &rows)
{
    std::map<int, QList<Key>> keysByRole;
    for (const RowPlace &row : rows) {
        if (m_tables.hasForeignKeyIndex(row.role) && !keysByRole[row.role].contains(row.key)) {
            keysByRole[row.role].append(row.key);
        }
    }
    Referrers referrers;
    Selects selects;
    for (const auto &[role, keys] : keysByRole) {
        const size_t shards = m_tables.shardsOf(m_tables.layout()[role].parent).size();
        if (shards > 1 && shards * keys.size() > mostShardsPerLook) {
            addShardReads(selects, role, keys, referrers);
            continue;
        }
        for (const Key &key : keys) {
            addEndReads(selects, {key, role}, referrers);
        }
    }
    m_tables.run(selects);
    return referrers;
}

void RowChooser::addEndReads(Selects &selects, const RowPlace &row, Referrers &referrers) const
{
    const int parent = m_tables.layout()[row.role].parent;
    const PlannedRole &planned = m_tables.plan().roles[parent];
    const QStringList &foreignKey = m_tables.plan().pipeline.roles[row.role].foreignKey;
    // A row in the middle of a chain may lead to no document, so a second one is taken.
    const int rows = parent == 0 ? 1 : 2;
    for (int shard = 0; shard < std::ssize(planned.tables); ++shard) {
        const TableSchema &table = planned.tables[shard];
        const IndexSchema &index = *table.indexOn(foreignKey);
        for (const char *direction : {" ASC", " DESC"}) {
            selects.add(m_tables.keyAndFilterSql(parent, table),
                        tableByIndexSql(table, index) + " WHERE " + hasKeySql(table, foreignKey, {row.key})
                            + orderSql(orderWithinKey(table, index, foreignKey.size()), direction) + " LIMIT "
                            + QByteArray::number(rows * overreadOf(planned)),
                        [&places = referrers[row], parent, shard, left = rows](Selects::Texts texts) mutable {
                            if (const std::optional<Key> key = SourceTables::keyIn(texts); key && left-- > 0) {
                                places.push_back({*key, parent, shard});
                            }
                        });
        }
    }
}

/// With many shards, both ends of every key in each would cost too much. Some shards are asked for any of the keys.
void RowChooser::addShardReads(Selects &selects, int role, const QList<Key> &keys, Referrers &referrers)
{
    const int parent = m_tables.layout()[role].parent;
    const std::vector<TableSchema> &tables = m_tables.shardsOf(parent);
    const QStringList &foreignKey = m_tables.plan().pipeline.roles[role].foreignKey;
    std::vector<int> shards(tables.size());
    std::iota(shards.begin(), shards.end(), 0);
    std::ranges::shuffle(shards, m_random);
    shards.resize(std::min(shards.size(), mostShardsPerLook));

    for (const int shard : shards) {
        const TableSchema &table = tables[shard];
        QByteArrayList fields;
        for (const QString &column : foreignKey) {
            fields.append(printedSql(table.column(column)));
        }
        selects.add(fields + m_tables.keyAndFilterSql(parent, table),
                    tableByIndexSql(table, *table.indexOn(foreignKey)) + " WHERE " + hasKeySql(table, foreignKey, keys)
                        + " LIMIT " + QByteArray::number(keys.size() * mostDocumentsPerRow),
                    [&referrers, role, parent, shard, size = foreignKey.size()](Selects::Texts texts) {
                        if (const std::optional<Key> both = SourceTables::keyIn(texts)) {
                            referrers[{both->first(size), role}].push_back({both->mid(size), parent, shard});
                        }
                    });
    }
}

} // namespace joinwatch::compare
