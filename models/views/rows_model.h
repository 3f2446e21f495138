#pragma once

#include "models/core/time.h"
#include "models/views/sparkline.h"
#include "models/views/tone.h"

#include <QAbstractTableModel>

#include <optional>
#include <vector>

namespace joinwatch {

struct TableColumn
{
    enum class Kind { Label, Number, Share, Chart };

    QString title;
    QString definition;
    Kind kind = Kind::Label;
    int weight = 2; ///< Its part of the table's width.
};

struct TableCell
{
    QString text;
    std::optional<double> value; ///< Sorts the column, and is the length of a share's bar. Unset: by text, last.
    Tone tone = Tone::Neutral;
    QString explanation;
    QString secondLine; ///< For a table of two lines to a row.
    Sparkline chart;

    bool operator==(const TableCell &) const = default;
};

struct TableRow
{
    QString id; ///< The same from one refresh to the next, and unique.
    std::vector<TableCell> cells;
    Ink ink;
    std::optional<Time> time; ///< The moment that a double click shows.

    bool operator==(const TableRow &) const = default;
};

/// A table that is refreshed as a whole while selection and scrolling stay with their rows.
class RowsModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    explicit RowsModel(std::vector<TableColumn> columns, QObject *parent = nullptr);

    void setRows(std::vector<TableRow> rows);
    /// While held, figures change but no row moves or goes, and new ones come last.
    void setHeld(bool held);

    const TableRow &rowAt(int row) const { return m_rows.at(row); }
    const std::vector<TableColumn> &columns() const { return m_columns; }
    /// The heading and the given rows, separated by tabs.
    QString toText(const QList<int> &rows) const;

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    void removeStaleRows();
    void mergeLatestRows();
    void reorder();
    bool comesBefore(const TableRow &left, const TableRow &right) const;
    QVariant alignmentOf(int column) const;

    std::vector<TableColumn> m_columns;
    std::vector<TableRow> m_rows;
    std::vector<TableRow> m_latest;
    bool m_held = false;
    int m_sortColumn = 0;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

} // namespace joinwatch
