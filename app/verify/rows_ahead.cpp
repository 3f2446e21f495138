#include "app/verify/rows_ahead.h"

namespace joinwatch::verify {
namespace {

constexpr size_t roomForRows = 64'000'000;

/// Its place in the map, and what the pool rounds up.
constexpr size_t overheadPerRow = 64;

compare::PackedRow rowIn(std::span<const char> bytes)
{
    return compare::PackedRow(std::string_view(bytes.data(), bytes.size()));
}

/// Only a look-up shows that one key has several rows. Ranges without bounds could be of any size.
bool canReadAhead(const PlannedRole &primary)
{
    const TableSchema &table = primary.tables.front();
    return primary.tables.size() == 1 && table.isUniqueOn(primary.key) && !table.primaryKey.isEmpty()
           && std::ranges::all_of(table.primaryKey,
                                  [&table](const QString &name) { return canBoundRanges(table, name); });
}

} // namespace

RowsAhead::RowsAhead(const compare::Comparer &comparer, KeyWalk &walk, const NameSet &seen)
    : m_primary(comparer.tables().layout().front())
    , m_identity(comparer.identity())
    , m_fields(comparer.scanFieldsOf(comparer.tables().shardsOf(0).front()))
    , m_walk(walk)
    , m_seen(seen)
    , m_isOn(canReadAhead(comparer.tables().plan().roles.front()))
{}

std::optional<compare::PackedRow> RowsAhead::take(const compare::Name &name)
{
    const quint64 hash = NameSet::hashOf(name);
    auto found = m_rows.find(hash);
    while (found == m_rows.end() && !m_seen.contains(hash) && readOn()) {
        found = m_rows.find(hash);
    }
    if (found == m_rows.end()) {
        return std::nullopt;
    }
    const std::span<char> bytes = m_rows.extract(found).mapped();
    compare::PackedRow row = rowIn(bytes);
    m_pool.deallocate(bytes.data(), bytes.size(), 1);
    m_bytes -= bytes.size() + overheadPerRow;
    return row;
}

bool RowsAhead::readOn()
{
    const std::optional<std::vector<compare::PackedRow>> rows =
        m_isOn && m_bytes < roomForRows ? m_walk.nextRows(m_fields) : std::nullopt;
    if (!rows) {
        return false;
    }
    for (const compare::PackedRow &row : *rows) {
        const compare::Key key = row.keyAt(m_primary.key);
        const quint64 hash = NameSet::hashOf(m_identity.nameOf(m_primary, key));
        if (key.isEmpty() || m_seen.contains(hash) || m_rows.contains(hash)) {
            continue;
        }
        const std::span bytes(static_cast<char *>(m_pool.allocate(row.bytes().size(), 1)), row.bytes().size());
        std::ranges::copy(row.bytes(), bytes.begin());
        m_rows.emplace(hash, bytes);
        m_bytes += bytes.size() + overheadPerRow;
    }
    return true;
}

void RowsAhead::takeRest(const KeyWalk::OnKeys &onKeys)
{
    constexpr qsizetype keysAtOnce = 5000;
    QList<compare::Key> keys;
    for (const auto &[hash, bytes] : std::exchange(m_rows, {})) {
        keys.append(rowIn(bytes).keyAt(m_primary.key));
        if (keys.size() == keysAtOnce) {
            onKeys(std::exchange(keys, {}), 0);
        }
    }
    m_pool.release();
    m_bytes = 0;
    onKeys(keys, 0);
}

} // namespace joinwatch::verify
