#include "app/binlog/row_describer.h"

namespace joinwatch {
namespace {

constexpr size_t maxProbedValueBytes = 1024;
constexpr size_t columnsOfWholeRow = 4;

std::optional<RowChange::Column::Kind> probedKindOf(ColumnKind kind)
{
    switch (kind) {
    case ColumnKind::Integer:
    case ColumnKind::Decimal:
    case ColumnKind::Float:
        return RowChange::Column::Kind::Number;
    case ColumnKind::Text:
    case ColumnKind::Enum:
    case ColumnKind::Set:
        return RowChange::Column::Kind::Text;
    case ColumnKind::DateTime:
    case ColumnKind::Timestamp:
    case ColumnKind::TimeOfDay:
        return RowChange::Column::Kind::Temporal;
    default:
        return std::nullopt;
    }
}

RowChange::Kind kindOfChange(const ChangedRow &row)
{
    using enum RowChange::Kind;
    return row.isUpdate() ? Update : row.after ? Insert : Delete;
}

struct PrintedCell
{
    bool isKnown = false;
    std::optional<QString> text; ///< Unset for NULL.
};

PrintedCell printedCell(ColumnDecoder &column, const RowImage &image)
{
    const Cell &cell = image[column.position()];
    if (cell.state != Cell::State::Present || cell.size > maxProbedValueBytes) {
        return {.isKnown = cell.state == Cell::State::Null};
    }
    const Value value = column.decode(cell.bytes());
    std::optional<QString> text = value.form == Value::Form::Binary
                                      ? QString::fromLatin1(QByteArrayView(value.text).toByteArray().toHex())
                                      : value.printed();
    return {text.has_value(), std::move(text)};
}

} // namespace

RowDescriber::RowDescriber(const JoinPlan &plan, int role, const TableSchema &schema, const ColumnBinding &binding)
    : m_role(role)
    , m_database(schema.database)
    , m_table(schema.name)
    , m_key(binding.decodersOf(plan.roles[role].key))
{
    const QStringList &synced = plan.pipeline.roles[role].columns;
    for (const ColumnSchema &column : schema.columns) {
        const ColumnDecoder decoder = binding.decoderOf(column.name);
        m_names.emplace_back(decoder.position(), column.name);
        const std::optional<RowChange::Column::Kind> kind = probedKindOf(column.kind);
        const bool isSynced = synced.isEmpty() || synced.contains(column.name, Qt::CaseInsensitive);
        if (isSynced && decoder.position() >= 0 && kind) {
            m_columns.push_back({decoder, *kind, plan.roles[role].key.contains(column.name, Qt::CaseInsensitive)});
        }
    }
}

void RowDescriber::offer(ChangedRow row, RowSampler &sampler)
{
    if (row.isUpdate() && row.changesAnyOf(m_key)) {
        row.before = nullptr; // The documents of the new key see a row arrive.
    }
    const auto isChanged = [&row](const SyncedColumn &column) {
        return row.changes(column.decoder.position());
    };
    if (row.isUpdate() && std::ranges::none_of(m_columns, isChanged)) {
        return;
    }
    const RowImage &keyed = row.after ? *row.after : *row.before;
    const std::optional<size_t> keyHash = hashOfKey(keyed);
    if (!keyHash || !sampler.accepts(*keyHash)) {
        return;
    }

    RowChange change{.role = m_role, .kind = kindOfChange(row), .database = m_database, .table = m_table};
    change.key = printedKey(keyed).value_or(QStringList());
    if (change.key.isEmpty()) {
        return;
    }
    change.columns = row.isUpdate() ? changedColumns(row) : someColumns(row);
    if (!row.isUpdate() || !change.columns.empty()) {
        sampler.add(std::move(change));
    }
}

void RowDescriber::tell(const ChangedRow &logged, const ChangedRow &row, const RowListener &listener)
{
    TouchedRow touched{.role = m_role, .kind = kindOfChange(row), .logged = kindOfChange(logged)};
    const bool keepsKey = row.isUpdate() && !row.changesAnyOf(m_key);
    for (const RowImage *image : {row.before, keepsKey ? nullptr : row.after}) {
        const std::optional<QStringList> key = image ? printedKey(*image) : QStringList();
        if (!key) {
            listener({.role = m_role, .kind = touched.kind});
        } else if (!key->isEmpty()) {
            touched.keys.append(*key);
        }
    }
    for (const auto &[position, name] : m_names) {
        if (row.isUpdate() && row.changes(position)) {
            touched.changedColumns.append(name);
        }
    }
    if (!touched.keys.isEmpty()) {
        listener(touched);
    }
}

/// Empty if it holds a NULL, and unset if the log does not tell.
std::optional<QStringList> RowDescriber::printedKey(const RowImage &image)
{
    QStringList key;
    for (ColumnDecoder &column : m_key) {
        const PrintedCell part = printedCell(column, image);
        if (!part.text) {
            return part.isKnown ? std::optional(QStringList()) : std::nullopt;
        }
        key.append(*part.text);
    }
    return key;
}

std::optional<size_t> RowDescriber::hashOfKey(const RowImage &image) const
{
    std::optional<size_t> hash;
    for (const ColumnDecoder &column : m_key) {
        const Cell &cell = image[column.position()];
        if (cell.state != Cell::State::Present) {
            return std::nullopt;
        }
        hash = qHashBits(cell.data, cell.size, hash.value_or(0));
    }
    return hash;
}

std::vector<RowChange::Column> RowDescriber::changedColumns(const ChangedRow &row)
{
    std::vector<RowChange::Column> columns;
    for (SyncedColumn &column : m_columns) {
        if (!row.changes(column.decoder.position())) {
            continue;
        }
        if (const PrintedCell after = printedCell(column.decoder, *row.after); after.isKnown) {
            const PrintedCell before = printedCell(column.decoder, *row.before);
            columns.push_back({column.decoder.schema().name, column.kind, before.text, after.text, before.isKnown});
        }
    }
    return columns;
}

std::vector<RowChange::Column> RowDescriber::someColumns(const ChangedRow &row)
{
    std::vector<RowChange::Column> columns;
    for (SyncedColumn &column : m_columns) {
        if (columns.size() == columnsOfWholeRow) {
            break;
        }
        const PrintedCell value = printedCell(column.decoder, row.after ? *row.after : *row.before);
        if (value.text && !column.isKey) {
            RowChange::Column &described = columns.emplace_back(
                RowChange::Column{.name = column.decoder.schema().name, .kind = column.kind, .hasBefore = !row.after});
            (row.after ? described.after : described.before) = value.text;
        }
    }
    return columns;
}

} // namespace joinwatch
