#pragma once

#include "models/views/joins.h"

#include <QWidget>

namespace joinwatch {

/// The tables as a tree, with N on each edge: boxes where they fit, else an outline with a table on each line, which
/// leaves room for long names. An edge forks at each end that can have many rows. A click or the arrow keys choose a
/// join.
class JoinMap : public QWidget
{
    Q_OBJECT

public:
    explicit JoinMap(QWidget *parent = nullptr);

    /// The joins are the same each time; only their figures change.
    void setNodes(std::vector<JoinNode> nodes, int chosenRole);
    QRectF boxOf(int role) const;

signals:
    void laidOut(int tables);
    void roleChosen(int role);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    struct Place
    {
        int depth = 0;
        double row = 0; ///< As a box.
        int line = 0;   ///< In the outline.
    };

    void place(int role, int depth);
    bool fitsAsBoxes() const;
    qreal boxWidth() const;
    int roleAt(QPointF position) const;
    QPen edgePen(int role) const;
    qreal drawFigure(QPainter &painter, const QString &text, bool isMarked, const QRectF &room) const;
    void drawFork(QPainter &painter, int role, QPointF stem, qreal length) const;
    void drawAsBox(QPainter &painter, int role) const;
    void drawAsLine(QPainter &painter, int role) const;

    std::vector<JoinNode> m_nodes;
    std::vector<Place> m_places;
    std::vector<int> m_rolesByLine;
    int m_rows = 0;
    int m_columns = 0;
    int m_chosenRole = 0;
};

} // namespace joinwatch
