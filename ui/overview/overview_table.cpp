#include "ui/overview/overview_table.h"

#include "models/views/overview.h"

#include <QKeyEvent>

namespace joinwatch {

OverviewTable::OverviewTable(QWidget *parent)
    : RowsView(Overview::layout(), parent)
{
    setSelectionMode(SingleSelection);
    setMouseTracking(true);
    viewport()->setCursor(Qt::PointingHandCursor);
    m_pointerRests.setSingleShot(true);
    m_pointerRests.setInterval(std::chrono::seconds(2));
    connect(&m_pointerRests, &QTimer::timeout, this, [this] { rows().setHeld(false); });
    connect(this, &QTableView::clicked, this,
            [this](const QModelIndex &index) { emit chosen(QString(rows().rowAt(index.row()).id)); });
}

QString OverviewTable::selectedId() const
{
    const QModelIndexList selected = selectedIndexes();
    return selected.isEmpty() ? QString() : rows().rowAt(selected.front().row()).id;
}

bool OverviewTable::viewportEvent(QEvent *event)
{
    if (event->type() == QEvent::Enter || event->type() == QEvent::MouseMove) {
        rows().setHeld(true);
        m_pointerRests.start();
    }
    return RowsView::viewportEvent(event);
}

/// With nothing selected, the keys start from the worst pipeline.
void OverviewTable::keyPressEvent(QKeyEvent *event)
{
    const bool opens = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (!selectionModel()->hasSelection() && (opens || event->key() == Qt::Key_Down)) {
        selectRow(0);
    } else if (!opens) {
        RowsView::keyPressEvent(event);
    }
    if (opens && selectionModel()->hasSelection()) {
        emit chosen(selectedId());
    }
}

} // namespace joinwatch
