#include "models/views/rows_model.h"

#include "models/core/csv.h"
#include "models/views/tool_tip.h"

#include <QHash>

#include <algorithm>

namespace joinwatch {
namespace {

QHash<QString, int> positionsById(const std::vector<TableRow> &rows)
{
    QHash<QString, int> positions;
    for (int position = 0; position < std::ssize(rows); ++position) {
        positions.insert(rows[position].id, position);
    }
    return positions;
}

} // namespace

RowsModel::RowsModel(std::vector<TableColumn> columns, QObject *parent)
    : QAbstractTableModel(parent)
    , m_columns(std::move(columns))
{}

void RowsModel::setRows(std::vector<TableRow> rows)
{
    m_latest = std::move(rows);
    mergeLatestRows();
    if (!m_held) {
        removeStaleRows();
        reorder();
    }
}

void RowsModel::setHeld(bool held)
{
    m_held = held;
    if (!held) {
        removeStaleRows();
        reorder();
    }
}

QString RowsModel::toText(const QList<int> &rows) const
{
    QStringList titles;
    for (const TableColumn &column : m_columns) {
        titles << column.title;
    }
    QString text = titles.join(u'\t') + u'\n';
    for (const int row : rows) {
        QStringList cells;
        for (const TableCell &cell : rowAt(row).cells) {
            cells << withoutFormula((cell.text + u' ' + cell.secondLine).simplified());
        }
        text += cells.join(u'\t') + u'\n';
    }
    return text;
}

int RowsModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int RowsModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

QVariant RowsModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const TableCell &cell = rowAt(index.row()).cells.at(index.column());
    switch (role) {
    case Qt::DisplayRole:
        return cell.text;
    case Qt::ToolTipRole:
        return plainToolTip(cell.explanation.isEmpty() ? cell.text : cell.explanation);
    case Qt::TextAlignmentRole:
        return alignmentOf(index.column());
    default:
        return {};
    }
}

QVariant RowsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole:
        return m_columns[section].title;
    case Qt::ToolTipRole:
        return plainToolTip(m_columns[section].definition);
    case Qt::TextAlignmentRole:
        return alignmentOf(section);
    default:
        return {};
    }
}

void RowsModel::sort(int column, Qt::SortOrder order)
{
    if (column >= 0 && column < columnCount()) {
        m_sortColumn = column;
        m_sortOrder = order;
        reorder();
    }
}

void RowsModel::removeStaleRows()
{
    const QHash<QString, int> latest = positionsById(m_latest);
    for (int last = rowCount() - 1; last >= 0; --last) {
        if (latest.contains(m_rows[last].id)) {
            continue;
        }
        int first = last;
        while (first > 0 && !latest.contains(m_rows[first - 1].id)) {
            --first;
        }
        beginRemoveRows({}, first, last);
        m_rows.erase(m_rows.begin() + first, m_rows.begin() + last + 1);
        endRemoveRows();
        last = first;
    }
}

void RowsModel::mergeLatestRows()
{
    const QHash<QString, int> shown = positionsById(m_rows);
    std::vector<TableRow> added;
    int firstChanged = rowCount();
    int lastChanged = -1;
    for (const TableRow &row : m_latest) {
        const int position = shown.value(row.id, -1);
        if (position < 0) {
            added.push_back(row);
        } else if (m_rows[position] != row) {
            m_rows[position] = row;
            firstChanged = std::min(firstChanged, position);
            lastChanged = std::max(lastChanged, position);
        }
    }
    if (lastChanged >= 0) {
        emit dataChanged(index(firstChanged, 0), index(lastChanged, columnCount() - 1));
    }
    if (!added.empty()) {
        beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(added.size()) - 1);
        std::ranges::move(added, std::back_inserter(m_rows));
        endInsertRows();
    }
}

void RowsModel::reorder()
{
    const auto order = [this](const TableRow &left, const TableRow &right) {
        return comesBefore(left, right);
    };
    if (std::is_sorted(m_rows.begin(), m_rows.end(), order)) {
        return;
    }
    emit layoutAboutToBeChanged({}, VerticalSortHint);
    const QModelIndexList before = persistentIndexList();
    QStringList ids;
    for (const QModelIndex &persistent : before) {
        ids << m_rows[persistent.row()].id;
    }
    std::stable_sort(m_rows.begin(), m_rows.end(), order);
    const QHash<QString, int> positions = positionsById(m_rows);
    QModelIndexList after;
    for (qsizetype i = 0; i < before.size(); ++i) {
        after << index(positions.value(ids[i]), before[i].column());
    }
    changePersistentIndexList(before, after);
    emit layoutChanged({}, VerticalSortHint);
}

bool RowsModel::comesBefore(const TableRow &left, const TableRow &right) const
{
    const TableCell &first = left.cells[m_sortColumn];
    const TableCell &second = right.cells[m_sortColumn];
    if (first.value.has_value() != second.value.has_value()) {
        return first.value.has_value();
    }
    const std::partial_ordering order =
        first.value ? *first.value <=> *second.value : first.text.compare(second.text, Qt::CaseInsensitive) <=> 0;
    return m_sortOrder == Qt::AscendingOrder ? std::is_lt(order) : std::is_gt(order);
}

QVariant RowsModel::alignmentOf(int column) const
{
    const Qt::Alignment side = m_columns[column].kind == TableColumn::Kind::Number ? Qt::AlignRight : Qt::AlignLeft;
    return (side | Qt::AlignVCenter).toInt();
}

} // namespace joinwatch
