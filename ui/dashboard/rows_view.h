#pragma once

#include "models/views/details.h"

#include <QTableView>

namespace joinwatch {

/// One table of the details. Its rows keep still under the pointer, and copy as text.
class RowsView : public QTableView
{
    Q_OBJECT

public:
    static constexpr int rowHeight = 25;

    explicit RowsView(const DetailLayout &layout, QWidget *parent = nullptr);

    void setRows(std::vector<TableRow> rows);

signals:
    void momentChosen(joinwatch::Time time);

protected:
    RowsModel &rows() const { return *m_model; }

    bool event(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    /// The selected rows, or all when none is selected.
    void copyRows() const;

    RowsModel *m_model;
    QString m_textWhenEmpty;
};

} // namespace joinwatch
