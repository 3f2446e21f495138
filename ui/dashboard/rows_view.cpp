#include "ui/dashboard/rows_view.h"

#include "ui/theme/drawing.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace joinwatch {
namespace {

/// Text that follows a right-aligned number would run into it.
int indentOf(const RowsModel &model, int column)
{
    const auto isNumber = [&](int index) {
        return model.columns()[index].kind == TableColumn::Kind::Number;
    };
    return column > 0 && isNumber(column - 1) && !isNumber(column) ? 16 : 0;
}

constexpr int secondLineHeight = 17;

/// Each bucket is a bar, so that one between two gaps shows too.
void drawSparkline(QPainter &painter, const QRectF &box, const Sparkline &line, const Theme &theme)
{
    const QColor colour = theme.colourOf(line.ink);
    const QColor fill = blend(theme.panel, colour, 0.35F);
    const auto edgeOf = [&](std::size_t bucket) {
        return qRound(box.left() + box.width() * static_cast<qreal>(bucket) / static_cast<qreal>(line.heights.size()));
    };
    for (std::size_t bucket = 0; bucket < line.heights.size(); ++bucket) {
        if (const std::optional<double> &share = line.heights[bucket]) {
            const int height = 1 + qRound(*share * (box.height() - 1));
            const QRect bar(edgeOf(bucket), qRound(box.bottom()) - height, edgeOf(bucket + 1) - edgeOf(bucket), height);
            painter.fillRect(bar, fill);
            painter.fillRect(QRect(bar.topLeft(), bar.topRight()), colour);
        }
    }
}

class RowsHeader : public QHeaderView
{
public:
    explicit RowsHeader(const RowsModel *model)
        : QHeaderView(Qt::Horizontal)
        , m_model(model)
    {}

protected:
    void paintSection(QPainter *painter, const QRect &rect, int column) const override
    {
        painter->fillRect(rect, themeOf(palette()).panel);
        painter->fillRect(QRect(rect.bottomLeft(), rect.bottomRight()), themeOf(palette()).line);
        QHeaderView::paintSection(painter, rect.adjusted(indentOf(*m_model, column), 0, 0, 0), column);
    }

private:
    const RowsModel *m_model;
};

class CellDelegate : public QStyledItemDelegate
{
public:
    explicit CellDelegate(RowsModel *model)
        : QStyledItemDelegate(model)
        , m_model(model)
    {}

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        const Theme &theme = themeOf(option.palette);
        const TableRow &row = m_model->rowAt(index.row());
        const TableCell &cell = row.cells[index.column()];
        const TableColumn::Kind kind = m_model->columns()[index.column()].kind;
        painter->fillRect(option.rect, option.state.testFlag(QStyle::State_Selected) ? theme.raised : theme.panel);
        painter->fillRect(QRect(option.rect.bottomLeft(), option.rect.bottomRight()), theme.line);

        QRectF box = option.rect.adjusted(cellPadding + indentOf(*m_model, index.column()), 0, -cellPadding, -1);
        if (!cell.secondLine.isEmpty()) {
            const QRectF below(box.left(), box.center().y(), box.width(), secondLineHeight);
            drawLabel(*painter, below, cell.secondLine, Type::Small, theme.muted,
                      kind == TableColumn::Kind::Number ? Qt::AlignRight : Qt::AlignLeft);
            box = below.translated(0, -secondLineHeight);
        }
        if (kind == TableColumn::Kind::Chart) {
            const QRectF label(box.left(), box.top() + 2, box.width(), 14);
            drawLabel(*painter, label, cell.text, Type::Tiny, theme.muted);
            drawSparkline(*painter, box.adjusted(0, label.height() + 3, 0, -3), cell.chart, theme);
        } else if (kind == TableColumn::Kind::Share && cell.value > 0) {
            const qreal longest = box.width() - textWidth(QStringLiteral("100%"), Type::Small) - 8;
            const QRectF bar(box.left(), box.center().y() - 4.5, std::max(2.0, longest * *cell.value), 9);
            drawBox(*painter, bar, theme.colourOf(row.ink), theme.colourOf(row.ink), 2);
            box.setLeft(bar.right() + 8);
            drawLabel(*painter, box, cell.text, Type::Small, theme.muted);
        } else if (cell.tone != Tone::Neutral) {
            if (kind == TableColumn::Kind::Number) {
                box.setLeft(std::max(box.left(), box.right() - textWidth(cell.text, Type::Body) - toneMarkWidth));
            }
            drawBadge(*painter, box, cell.text, cell.tone, Type::Body, theme);
        } else if (kind == TableColumn::Kind::Number) {
            drawLabel(*painter, box, cell.text, Type::Body, theme.text, Qt::AlignRight);
        } else {
            // Names and GTIDs differ at their ends. Sentences and statements are in the last column, or on two lines.
            const bool isProse = index.column() + 1 == m_model->columnCount() || !cell.secondLine.isEmpty();
            const auto elision = isProse ? Qt::ElideRight : Qt::ElideMiddle;
            drawLabel(*painter, box, cell.text, Type::Body, theme.text, Qt::AlignLeft, elision);
        }
    }

private:
    const RowsModel *m_model;
};

} // namespace

RowsView::RowsView(const DetailLayout &layout, QWidget *parent)
    : QTableView(parent)
    , m_model(new RowsModel(layout.columns, this))
    , m_textWhenEmpty(layout.textWhenEmpty)
{
    setAccessibleName(layout.title);
    setHorizontalHeader(new RowsHeader(m_model));
    setModel(m_model);
    setItemDelegate(new CellDelegate(m_model));
    setFrameShape(QFrame::NoFrame);
    setShowGrid(false);
    setSelectionBehavior(SelectRows);
    setTabKeyNavigation(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumHeight(2 * rowHeight);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(rowHeight);
    verticalHeader()->setDefaultSectionSize(rowHeight + (layout.lines - 1) * secondLineHeight);
    horizontalHeader()->setFixedHeight(rowHeight);
    horizontalHeader()->setSectionsClickable(true);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setSortIndicator(layout.sortColumn, Qt::DescendingOrder);
    setSortingEnabled(true);

    auto *copy = new QAction(tr("Copy as text"), this);
    connect(copy, &QAction::triggered, this, &RowsView::copyRows);
    addAction(copy);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(this, &QTableView::activated, this, [this](const QModelIndex &index) {
        if (const std::optional<Time> time = m_model->rowAt(index.row()).time) {
            emit momentChosen(*time);
        }
    });
}

void RowsView::setRows(std::vector<TableRow> rows)
{
    m_model->setRows(std::move(rows));
}

void RowsView::copyRows() const
{
    QList<int> rows;
    for (int row = 0; row < m_model->rowCount(); ++row) {
        if (!selectionModel()->hasSelection() || selectionModel()->isRowSelected(row)) {
            rows << row;
        }
    }
    QApplication::clipboard()->setText(m_model->toText(rows));
}

bool RowsView::event(QEvent *event)
{
    if (event->type() == QEvent::Enter || event->type() == QEvent::Leave) {
        m_model->setHeld(event->type() == QEvent::Enter);
    }
    return QTableView::event(event);
}

void RowsView::keyPressEvent(QKeyEvent *event)
{
    if (event->matches(QKeySequence::Copy)) {
        copyRows();
    } else {
        QTableView::keyPressEvent(event);
    }
}

void RowsView::resizeEvent(QResizeEvent *event)
{
    int totalWeight = 0;
    for (const TableColumn &column : m_model->columns()) {
        totalWeight += column.weight;
    }
    for (int column = 0; column < m_model->columnCount(); ++column) {
        setColumnWidth(column, viewport()->width() * m_model->columns()[column].weight / totalWeight);
    }
    QTableView::resizeEvent(event);
}

void RowsView::paintEvent(QPaintEvent *event)
{
    QTableView::paintEvent(event);
    if (m_model->rowCount() == 0) {
        QPainter painter(viewport());
        drawLabel(painter, viewport()->rect(), m_textWhenEmpty, Type::Body, themeOf(palette()).muted, Qt::AlignHCenter);
    }
}

} // namespace joinwatch
