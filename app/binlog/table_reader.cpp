#include "app/binlog/table_reader.h"

#include "models/causes/counting_cause.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

constexpr quint64 endOfStatementFlag = 1;
/// Servers cut the rows of a large statement into events of about 8 kB.
constexpr size_t longEventBytes = 1000;
/// Comparing whole rows costs as much as reading them. Past this many, one row of each event shows what changes.
constexpr qint64 rowsComparedInFull = 1000;

struct RowsFormat
{
    bool hasBefore = false;
    bool hasAfter = false;
    bool hasExtraHeader = false;
    bool isCompressed = false;
};

RowsFormat formatOf(EventType type)
{
    using enum EventType;
    switch (type) {
    case WriteRows:
    case WriteRowsV1:
    case MariaCompressedWriteRows:
        return {false, true, type == WriteRows, type == MariaCompressedWriteRows};
    case UpdateRows:
    case UpdateRowsV1:
    case MariaCompressedUpdateRows:
        return {true, true, type == UpdateRows, type == MariaCompressedUpdateRows};
    case PartialUpdateRows:
        return {true, true, true, false};
    case DeleteRows:
    case DeleteRowsV1:
    case MariaCompressedDeleteRows:
        return {true, false, type == DeleteRows, type == MariaCompressedDeleteRows};
    default:
        return {};
    }
}

const CascadeSource *findCascade(const JoinPlan &plan, const QString &database, const QString &table)
{
    const auto found = std::ranges::find_if(plan.cascades, [&](const CascadeSource &source) {
        return matchesPattern({source.table.database, source.table.name}, database, table, plan.nameCase);
    });
    return found == plan.cascades.end() ? nullptr : &*found;
}

} // namespace

const TableSchema *findShard(const PlannedRole &role, const QString &database, const QString &table)
{
    const auto found = std::ranges::find_if(
        role.tables, [&](const TableSchema &shard) { return shard.name == table && shard.database == database; });
    return found == role.tables.end() ? nullptr : &*found;
}

bool isRowsEvent(EventType type)
{
    const RowsFormat format = formatOf(type);
    return format.hasBefore || format.hasAfter;
}

bool TableReader::isNeededFor(const JoinPlan &plan, const QString &database, const QString &table)
{
    return !plan.rolesOf(database, table).empty() || findCascade(plan, database, table) != nullptr;
}

TableReader::TableReader(std::shared_ptr<const JoinPlan> plan, const MappedTable &table,
                         const TextComparer &compareOnServer)
    : TableReader(std::move(plan), table, TableLayout::from(table), compareOnServer)
{}

TableReader::TableReader(std::shared_ptr<const JoinPlan> plan, const MappedTable &table, const TableLayout &layout,
                         const TextComparer &compareOnServer)
    : m_plan(std::move(plan))
    , m_columnCount(layout.columns.size())
    , m_jsonColumnCount(std::ranges::count(layout.columns, LoggedType::Json, &LoggedColumn::type))
    , m_before(layout.columns)
    , m_after(layout.columns)
{
    const QString database = fromUtf8(table.database);
    const QString name = fromUtf8(table.table);
    for (const int role : m_plan->rolesOf(database, name)) {
        // A shard that is gone today is read with the schema of its siblings.
        const TableSchema *shard = findShard(m_plan->roles[role], database, name);
        const TableSchema &schema = shard ? *shard : m_plan->roles[role].tables.front();
        const ColumnBinding binding(layout, schema);
        m_roles.emplace_back(*m_plan, role, schema, binding, compareOnServer);
        if (std::exchange(m_table, m_plan->pipeline.tableOf(role)) < 0) {
            nameColumns(schema, binding);
        }
    }
    // In a self-join, a row's change is counted before the same row joins or leaves a key.
    std::ranges::reverse(m_roles);
    m_cascade = findCascade(*m_plan, database, name);
    if (m_cascade) {
        const ColumnBinding binding(layout, m_cascade->table);
        m_cascadingColumns = binding.positionsOf(m_cascade->updatedColumns);
        m_cascadingKey = binding.decodersOf(m_cascade->integerKey());
    }
}

void TableReader::nameColumns(const TableSchema &schema, const ColumnBinding &binding)
{
    for (const ColumnSchema &column : schema.columns) {
        if (binding.placementOf({column.name}) != Placement::Guessed) {
            m_namedColumns.push_back({binding.positionOf(column.name), ChangedColumns::entryFor(m_table, column.name)});
        }
    }
}

void TableReader::noteChangedColumns(const ChangedRow &row, OpenWork &work) const
{
    for (const NamedColumn &column : m_namedColumns) {
        if (row.changes(column.position)) {
            work.changedColumns().add(column.entry);
        }
    }
}

void TableReader::addCascade(const ChangedRow &row, OpenWork &work)
{
    std::string key;
    for (ColumnDecoder &column : m_cascadingKey) {
        const Cell &cell = (*row.before)[column.position()];
        if (cell.state != Cell::State::Present) {
            key.clear();
            break;
        }
        appendKeyPart(key, column.decode(cell.bytes()));
    }
    const auto source = static_cast<qint32>(m_cascade - m_plan->cascades.data());
    work.addStep({Step::Kind::Cascade, static_cast<quint8>(cascadingRole()), key, source});
}

void TableReader::endCascades(qint64 rows, OpenWork &work) const
{
    work.addDoubt(Quality::Estimated, {CountingCause::Cascade, {m_cascade->table.name}});
    work.addUnseenMoves(0, static_cast<qint32>(rows));
    if (!work.hasRoomForSteps()) {
        work.addUnseenChanges(cascadingRole(), Step::anyNumber);
    }
}

bool TableReader::cascades(const ChangedRow &row) const
{
    if (!m_cascade) {
        return false;
    }
    if (!row.isUpdate()) {
        return m_cascade->onDelete && row.before != nullptr;
    }
    return std::ranges::any_of(m_cascadingColumns, [&](int position) { return position < 0 || row.changes(position); });
}

void TableReader::skipPartialJsonHeader(ByteReader &rows) const
{
    // The bitmap marks JSON columns that hold a list of edits. Those have a length prefix, as whole documents do.
    if ((rows.packedNumber() & 1) != 0) {
        rows.bitmap(m_jsonColumnCount);
    }
}

qint64 TableReader::read(const LogEvent &event, Decompressor &decompressor, std::span<RowSampler> samplers,
                         const RowListener &listener, OpenWork &work)
{
    const RowsFormat format = formatOf(event.type);
    ByteReader rows(event.body);
    rows.skip(6); // The table id.
    const bool endsStatement = (rows.number(2) & endOfStatementFlag) != 0;
    if (format.hasExtraHeader) {
        rows.skip(rows.number(2) - 2);
    }
    if (rows.packedNumber() != m_columnCount) {
        throw DamagedLog(Text::tr("the rows do not fit their table map"));
    }
    const ChangedRow row{format.hasBefore ? &m_before : nullptr, format.hasAfter ? &m_after : nullptr};
    if (format.hasBefore) {
        m_before.setPresent(rows.bitmap(m_columnCount));
    }
    if (format.hasAfter) {
        m_after.setPresent(rows.bitmap(m_columnCount));
    }
    if (format.isCompressed) {
        rows = ByteReader(decompressor.inflate(rows.rest()));
    }

    TableRows unwatched;
    TableRows &counts = m_table < 0 ? unwatched : work.rowsOf(m_table);
    qint64 &counter = row.isUpdate() ? counts.updates : format.hasAfter ? counts.inserts : counts.deletes;
    qint64 cascadingRows = 0;
    qint64 rowCount = 0;
    size_t unread = 0;
    do {
        unread = rows.rest().size();
        if (format.hasBefore) {
            m_before.read(rows);
        }
        if (event.type == EventType::PartialUpdateRows) {
            skipPartialJsonHeader(rows);
        }
        if (format.hasAfter) {
            m_after.read(rows);
        }
        if (row.isUpdate()) {
            m_after.fillAbsentFrom(m_before);
        }

        bool passes = false;
        for (RoleReader &role : m_roles) {
            if (!role.read(row, work)) {
                continue;
            }
            passes = true;
            const RowSampler::Place place{rowCount == 0 && rows.rest().size() > longEventBytes,
                                          endsStatement && rows.atEnd()};
            if (!samplers.empty() && samplers[role.role()].wants(place)) [[unlikely]] {
                role.sample(row, samplers[role.role()]);
            }
            if (listener) [[unlikely]] {
                role.tell(row, listener);
            }
        }
        counter += passes ? 1 : 0;
        if (passes && row.isUpdate() && (counter <= rowsComparedInFull || rowCount == 0)) {
            noteChangedColumns(row, work);
        }
        if (cascades(row)) {
            ++cascadingRows;
            if (work.hasRoomForSteps()) {
                addCascade(row, work);
            }
        }
        ++rowCount;
    } while (!rows.atEnd() && rows.rest().size() < unread);

    if (cascadingRows > 0) {
        endCascades(cascadingRows, work);
    }
    return rowCount;
}

} // namespace joinwatch
