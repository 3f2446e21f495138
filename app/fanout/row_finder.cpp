#include "app/fanout/row_finder.h"

#include "app/fanout/key_queries.h"
#include "app/mysql/comparing.h"

namespace joinwatch {
namespace {

constexpr size_t mostRowsPerChunk = 100'000;

/// The columns of a role's rows that hold the keys of a join: its own, or its foreign key to a child.
QStringList columnsHolding(const JoinPlan &plan, int role, int join)
{
    return join == role ? plan.roles[role].key : plan.pipeline.roles[join].foreignKey;
}

QByteArrayList comparedSql(const JoinPlan &plan, int role, int join)
{
    return join == role ? keySql(plan, role, "t0") : foreignKeySql(plan, join, "t0");
}

bool isIndexed(const JoinPlan &plan, const WantedRows &wanted)
{
    const PlannedRole &join = plan.roles[wanted.soughtJoin];
    return wanted.soughtJoin == wanted.role ? join.hasIndexedKey : join.hasIndexedForeignKey;
}

/// The query for a WantedRows. It selects a count, then each key's spelling and, unless that is one, its canonical
/// form.
class JoinedRowsQuery
{
public:
    JoinedRowsQuery(const JoinPlan &plan, const WantedRows &wanted)
        : m_plan(plan)
        , m_wanted(wanted)
        , m_table(plan.roles[wanted.role].tables.front())
    {
        for (const int join : wanted.joins) {
            const QStringList &columns = m_columns.emplace_back(columnsHolding(plan, wanted.role, join));
            const QByteArrayList compared = comparedSql(plan, wanted.role, join);
            m_selected.append(keyColumnsSql(m_table, columns));
            m_width += columns.size();
            for (qsizetype part = 0; part < columns.size(); ++part) {
                m_hasKeys += " AND " + compared[part] + " IS NOT NULL";
                m_grouped.append("t0." + quoteName(columns[part]));
                if (!plan.roles[join].hasIntegerKey()) {
                    m_selected.append(canonicalSql(plan.roles[join].keyParts[part], compared[part]));
                    m_grouped.append(m_selected.back());
                    ++m_width;
                }
            }
        }
    }

    /// Returns false if the rows are too many.
    bool run(Connection &connection, std::span<const Bytes> spellings, FoundRows &found) const
    {
        runUnion(connection, selectsOf(spellings), m_width, [&](std::span<const std::string_view> fields) {
            if (found.counts.size() < mostRowsPerChunk) {
                addRow(fields, found);
            }
        });
        return found.counts.size() < mostRowsPerChunk;
    }

private:
    QByteArrayList selectsOf(std::span<const Bytes> spellings) const
    {
        const PlannedRole &role = m_plan.roles[m_wanted.role];
        const QByteArrayList sought = comparedSql(m_plan, m_wanted.role, m_wanted.soughtJoin);
        const QByteArray tail = m_hasKeys + filterSql(role, "t0") + " GROUP BY " + m_grouped.join(", ") + " LIMIT "
                                + QByteArray::number(static_cast<qulonglong>(mostRowsPerChunk));
        QByteArrayList selects;
        for (const QByteArray &isOneOf : areOneOfSql(sought, m_plan.roles[m_wanted.soughtJoin].keyParts, spellings)) {
            for (const TableSchema &shard : role.tables) {
                const IndexSchema *index = shard.indexOn(columnsHolding(m_plan, m_wanted.role, m_wanted.soughtJoin));
                selects.append("(SELECT COUNT(*), " + m_selected.join(", ") + " FROM " + shard.quoted()
                               + " t0 FORCE INDEX (" + quoteName(index->name) + ") WHERE " + isOneOf + tail + ')');
            }
        }
        return selects;
    }

    void addRow(std::span<const std::string_view> fields, FoundRows &found) const
    {
        found.counts.push_back(static_cast<qint32>(Value::ofDigits(fields.front()).integer));
        fields = fields.subspan(1);
        for (size_t column = 0; column < m_columns.size(); ++column) {
            const PlannedRole &join = m_plan.roles[m_wanted.joins[column]];
            FoundRows::Key &key = found.keys.emplace_back();
            key.spelling = keyFromResult(m_table, m_columns[column], fields);
            fields = fields.subspan(join.keyParts.size());
            if (!join.hasIntegerKey()) {
                key.canonical = canonicalFrom(join, fields).value_or(std::string());
                fields = fields.subspan(join.keyParts.size());
            }
        }
    }

    const JoinPlan &m_plan;
    const WantedRows &m_wanted;
    const TableSchema &m_table;
    std::vector<QStringList> m_columns;
    QByteArrayList m_selected;
    QByteArrayList m_grouped;
    QByteArray m_hasKeys;
    size_t m_width = 0;
};

} // namespace

void RowFinder::askOnce(Connection &connection, const JoinPlan &plan, const WantedRows &wanted, FoundRows &found)
{
    if (isIndexed(plan, wanted)) {
        m_backoff.attempt([&] { findChunk(connection, plan, wanted, found); });
    } else {
        found.isReadable.assign(wanted.spellings.size(), false);
    }
}

void RowFinder::findChunk(Connection &connection, const JoinPlan &plan, const WantedRows &wanted, FoundRows &found)
{
    const size_t shards = plan.roles[wanted.role].tables.size();
    const std::span<const Bytes> unasked = std::span(wanted.spellings).subspan(found.isReadable.size());
    const size_t keys = std::min({unasked.size(), std::max<size_t>(m_seeks.value() / shards, 1), m_mostKeys});

    FoundRows chunk;
    bool fits = false;
    const qint64 statementsBefore = connection.statementCount();
    const auto started = SteadyClock::now();
    try {
        fits = JoinedRowsQuery(plan, wanted).run(connection, unasked.first(keys), chunk);
    } catch (const MysqlError &error) {
        if (!error.ranTooLong()) {
            throw;
        }
    }
    const qint64 statements = connection.statementCount() - statementsBefore;
    m_seeks.adaptTo(keys * shards, SteadyClock::now() - started, statements * connection.roundTrip());
    m_mostKeys = fits ? std::min(m_mostKeys * 2, mostSeeksPerStatement) : (keys + 1) / 2;

    if (fits) {
        std::ranges::move(chunk.keys, std::back_inserter(found.keys));
        std::ranges::copy(chunk.counts, std::back_inserter(found.counts));
    }
    if (fits || keys == 1) {
        found.isReadable.insert(found.isReadable.end(), keys, fits);
    }
}

} // namespace joinwatch
