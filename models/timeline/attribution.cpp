#include "models/timeline/attribution.h"

#include <QHash>

#include <algorithm>
#include <span>

namespace joinwatch {
namespace {

constexpr std::size_t keysPerMinute = 10;
constexpr std::size_t transactionsPerMinute = 5;

void mergeLoad(KeyLoad &total, const KeyLoad &part)
{
    if (part.documents > total.documents) {
        total.time = part.time;
    }
    total.changes += part.changes;
    total.documents += part.documents;
}

} // namespace

qint64 documentsOf(const Transaction &transaction)
{
    qint64 documents = 0;
    for (const Transaction::Part &part : transaction.parts) {
        documents += part.documents;
    }
    return documents;
}

qint64 documentsOf(const Transaction &transaction, int table)
{
    const auto part = std::ranges::find(transaction.parts, table, &Transaction::Part::table);
    return part == transaction.parts.end() ? 0 : part->documents;
}

qint64 rowsOf(const Transaction &transaction)
{
    qint64 rows = 0;
    for (const Transaction::Part &part : transaction.parts) {
        rows += part.rows;
    }
    return rows;
}

QStringList columnsOf(const Transaction &transaction, int table)
{
    const auto part = std::ranges::find(transaction.parts, table, &Transaction::Part::table);
    return part == transaction.parts.end() ? QStringList() : part->columns;
}

QString statementSettingOf(bool isMariaDb)
{
    return isMariaDb ? QStringLiteral("binlog_annotate_row_events") : QStringLiteral("binlog_rows_query_log_events");
}

void Attribution::add(const KeyLoad &load)
{
    const std::size_t hash = qHashMulti(0, load.table, load.key);
    const auto known = std::ranges::find(m_keys, hash, &Key::hash);
    if (known != m_keys.end()) {
        mergeLoad(known->load, load);
        return;
    }
    // Twice the room gives a newcomer time to add up before it has to compete.
    if (m_keys.size() == 2 * keysPerMinute) {
        std::ranges::stable_sort(m_keys, std::greater(), [](const Key &key) { return key.load.documents; });
        m_keys.resize(keysPerMinute);
    }
    m_keys.push_back({hash, load});
}

void Attribution::add(const Transaction &transaction)
{
    std::optional<Author> author = transaction.author;
    const auto earlier = std::ranges::find_if(m_transactions, [&transaction](const Transaction &other) {
        return !other.position.isEmpty() && other.position == transaction.position && other.gtid == transaction.gtid;
    });
    if (earlier != m_transactions.end()) {
        author = author ? author : earlier->author;
        m_transactions.erase(earlier);
    }
    const auto place = std::ranges::upper_bound(m_transactions, documentsOf(transaction), std::greater(),
                                                [](const Transaction &other) { return documentsOf(other); });
    m_transactions.insert(place, transaction)->author = std::move(author);
    if (m_transactions.size() > transactionsPerMinute) {
        pruneTransactions();
    }
}

std::vector<KeyLoad> Attribution::keys() const
{
    std::vector<KeyLoad> loads(m_keys.size());
    std::ranges::transform(m_keys, loads.begin(), &Key::load);
    return loads;
}

void Attribution::pruneTransactions()
{
    struct Leader
    {
        qint64 documents = 0;
        std::size_t index = 0;
    };
    std::vector<Leader> leaders;
    for (std::size_t index = 0; index < m_transactions.size(); ++index) {
        for (const Transaction::Part &part : m_transactions[index].parts) {
            leaders.resize(std::max<std::size_t>(leaders.size(), part.table + 1));
            if (part.documents > leaders[part.table].documents) {
                leaders[part.table] = {part.documents, index};
            }
        }
    }
    for (std::size_t index = m_transactions.size() - 1; index >= transactionsPerMinute; --index) {
        if (std::ranges::count(leaders, index, &Leader::index) == 0) {
            m_transactions.erase(m_transactions.begin() + static_cast<std::ptrdiff_t>(index));
        }
    }
}

std::vector<KeyLoad> Attribution::hotKeys(const Minutes &minutes, TimeRange range, int count)
{
    struct Total
    {
        qint64 documents = 0;
        const Key *earliest = nullptr;
    };
    QHash<std::size_t, Total> totals;
    totals.reserve(std::ssize(minutes) * static_cast<qsizetype>(keysPerMinute));
    const auto forEachKey = [&](const auto &visit) {
        for (const Attribution *minute : minutes) {
            for (const Key &key : minute->m_keys) {
                if (range.contains(key.load.time)) {
                    visit(key);
                }
            }
        }
    };
    forEachKey([&totals](const Key &key) {
        Total &total = totals[key.hash];
        total.documents += key.load.documents;
        total.earliest = total.earliest == nullptr ? &key : total.earliest;
    });

    std::vector<Total> ranked(totals.cbegin(), totals.cend());
    std::erase_if(ranked, [](const Total &total) { return total.documents <= 0; });
    const auto kept = std::min<std::ptrdiff_t>(count, std::ssize(ranked));
    std::ranges::partial_sort(ranked, ranked.begin() + kept, [](const Total &first, const Total &second) {
        return std::tie(second.documents, first.earliest->load.table, first.earliest->load.key)
               < std::tie(first.documents, second.earliest->load.table, second.earliest->load.key);
    });

    std::vector<KeyLoad> hottest;
    QHash<std::size_t, std::size_t> places;
    for (const Total &total : std::span(ranked).first(kept)) {
        places.insert(total.earliest->hash, hottest.size());
        hottest.push_back({total.earliest->load.time, total.earliest->load.table, total.earliest->load.key});
    }
    forEachKey([&](const Key &key) {
        if (const auto place = places.constFind(key.hash); place != places.cend()) {
            mergeLoad(hottest[*place], key.load);
        }
    });
    return hottest;
}

std::vector<Transaction> Attribution::largestTransactions(const Minutes &minutes, TimeRange range, int count)
{
    std::vector<std::pair<qint64, const Transaction *>> bySize;
    for (const Attribution *minute : minutes) {
        for (const Transaction &transaction : minute->m_transactions) {
            if (range.contains(transaction.time)) {
                bySize.emplace_back(documentsOf(transaction), &transaction);
            }
        }
    }
    const auto kept = std::min<std::ptrdiff_t>(count, std::ssize(bySize));
    std::ranges::partial_sort(bySize, bySize.begin() + kept, [](const auto &first, const auto &second) {
        return std::tie(second.first, first.second->time, first.second->position)
               < std::tie(first.first, second.second->time, second.second->position);
    });
    std::vector<Transaction> largest;
    for (const auto &[documents, transaction] : std::span(bySize).first(kept)) {
        largest.push_back(*transaction);
    }
    return largest;
}

std::vector<std::optional<Transaction>> Attribution::largestByTable(const Minutes &minutes, TimeRange range,
                                                                    int tableCount)
{
    std::vector<std::optional<Transaction>> largest(tableCount);
    std::vector<qint64> documents(tableCount);
    for (const Attribution *minute : minutes) {
        for (const Transaction &transaction : minute->m_transactions) {
            for (const Transaction::Part &part : transaction.parts) {
                if (part.documents > documents[part.table] && range.contains(transaction.time)) {
                    documents[part.table] = part.documents;
                    largest[part.table] = transaction;
                }
            }
        }
    }
    return largest;
}

} // namespace joinwatch
