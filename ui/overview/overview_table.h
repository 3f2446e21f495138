#pragma once

#include "ui/dashboard/rows_view.h"

#include <QTimer>

namespace joinwatch {

/// The pipelines' rows. They keep still only while the pointer moves, since it can rest on them all night.
class OverviewTable : public RowsView
{
    Q_OBJECT

public:
    explicit OverviewTable(QWidget *parent = nullptr);

    /// Empty while no row is selected.
    QString selectedId() const;

signals:
    void chosen(const QString &id);

protected:
    bool viewportEvent(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    QTimer m_pointerRests;
};

} // namespace joinwatch
