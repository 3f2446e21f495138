#include "app/plan/key_documents.h"

#include <absl/container/flat_hash_set.h>

namespace joinwatch {

KeyDocuments::KeyDocuments(GentleReader &reader, const JoinPlan &plan, int role, size_t place)
    : m_reader(reader)
    , m_plan(plan)
    , m_role(role)
    , m_place(place)
    , m_queries(plan, role)
{}

void KeyDocuments::count(std::span<const MatchedRow> rows)
{
    m_canonical.clear();
    std::vector<Bytes> spellings;
    for (const MatchedRow &row : rows) {
        for (const std::string *key : {&row.roles[m_place].oldKey, &row.roles[m_place].newKey}) {
            if (row.changes && !key->empty() && m_canonical.emplace(*key, *key).second) {
                spellings.emplace_back(*key);
            }
        }
    }
    if (!m_plan.roles[m_role].hasIntegerKey()) {
        const std::vector<std::string> forms = m_queries.canonicalForms(m_reader.connection(), spellings);
        for (size_t index = 0; index < spellings.size(); ++index) {
            m_canonical[std::string(spellings[index])] = forms.at(index);
        }
        // Two spellings of one key, asked for in two queries, would count it twice.
        absl::flat_hash_set<std::string> seen;
        std::erase_if(spellings,
                      [&](Bytes spelling) { return !seen.insert(m_canonical[std::string(spelling)]).second; });
    }
    if (m_hasAllKeys || spellings.empty()) {
        return;
    }
    try {
        if (m_plan.roles[m_role].indexed) {
            countByIndex(spellings);
            return;
        }
    } catch (const MysqlError &error) {
        if (!error.ranTooLong()) { // A key that is too large for one query.
            throw;
        }
    }
    countAllKeys();
}

void KeyDocuments::addCounts(const QByteArrayList &selects)
{
    std::vector<std::pair<std::string, qint64>> counts;
    m_queries.readCounts(m_reader.connection(), selects,
                         [&counts](Bytes canonical, qint64 documents) { counts.emplace_back(canonical, documents); });
    for (const auto &[canonical, documents] : counts) {
        m_documents[canonical] += documents;
    }
}

void KeyDocuments::countByIndex(std::span<const Bytes> spellings)
{
    // Each shard costs a select however few the keys, so they are not spread thin.
    const size_t fewestKeys = m_plan.shardCombinations(m_role) > 1 ? 200 : 1;
    m_documents.clear();
    while (!spellings.empty()) {
        m_reader.runPiece(m_keysAtOnce, fewestKeys, [&](size_t most) {
            const std::span some = spellings.first(std::min(most, spellings.size()));
            addCounts(m_queries.selectsOfKeys(some));
            spellings = spellings.subspan(some.size());
            return some.size();
        });
    }
}

void KeyDocuments::countAllKeys()
{
    m_documents.clear();
    for (const TableSchema &shard : m_plan.roles.front().tables) {
        IndexWalk ranges = IndexWalk::ofPrimaryKey(shard);
        m_reader.walk(
            ranges,
            [&](const QByteArray &range) { addCounts(m_queries.selectsOfRange({&shard, ranges.tableSql(), range})); },
            [](double) { return true; });
    }
    m_hasAllKeys = true;
}

qint64 KeyDocuments::documentsOf(const MatchedRow &row) const
{
    const auto entryOf = [this](const std::string &spelling) {
        return spelling.empty() ? m_documents.end() : m_documents.find(m_canonical.at(spelling));
    };
    const auto before = entryOf(row.roles[m_place].oldKey);
    const auto after = entryOf(row.roles[m_place].newKey);
    return (before == m_documents.end() ? 0 : before->second)
           + (after == m_documents.end() || after == before ? 0 : after->second);
}

} // namespace joinwatch
