#include "models/timeline/attribution.h"

#include <algorithm>

namespace joinwatch {
namespace {

constexpr std::size_t keysPerMinute = 10;
constexpr std::size_t transactionsPerMinute = 5;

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

void Attribution::add(const KeyLoad &load)
{
    const auto known = std::ranges::find_if(
        m_keys, [&load](const KeyLoad &other) { return other.table == load.table && other.key == load.key; });
    if (known != m_keys.end()) {
        if (load.documents > known->documents) {
            known->time = load.time;
        }
        known->changes += load.changes;
        known->documents += load.documents;
        return;
    }
    // Twice the room gives a newcomer time to add up before it has to compete.
    if (m_keys.size() == 2 * keysPerMinute) {
        std::ranges::stable_sort(m_keys, std::greater(), &KeyLoad::documents);
        m_keys.resize(keysPerMinute);
    }
    m_keys.push_back(load);
}

void Attribution::add(const Transaction &transaction)
{
    if (!transaction.position.isEmpty()) {
        std::erase_if(m_transactions, [&transaction](const Transaction &other) {
            return other.position == transaction.position && other.gtid == transaction.gtid;
        });
    }
    const auto place = std::ranges::upper_bound(m_transactions, documentsOf(transaction), std::greater(),
                                                [](const Transaction &other) { return documentsOf(other); });
    m_transactions.insert(place, transaction);
    if (m_transactions.size() > transactionsPerMinute) {
        pruneTransactions();
    }
}

void Attribution::pruneTransactions()
{
    const auto leadsATable = [this](std::size_t candidate) {
        return std::ranges::any_of(m_transactions[candidate].parts, [&](const Transaction::Part &part) {
            const auto largest = std::ranges::max_element(
                m_transactions, {}, [&part](const Transaction &other) { return documentsOf(other, part.table); });
            return &*largest == &m_transactions[candidate];
        });
    };
    for (std::size_t index = m_transactions.size() - 1; index >= transactionsPerMinute; --index) {
        if (!leadsATable(index)) {
            m_transactions.erase(m_transactions.begin() + static_cast<std::ptrdiff_t>(index));
        }
    }
}

} // namespace joinwatch
