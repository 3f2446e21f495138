#pragma once

#include "models/views/joins.h"

#include <QWidget>

namespace joinwatch {

/// The tables as a tree, with N on each edge. A click or the arrow keys choose a join.
class JoinMap : public QWidget
{
    Q_OBJECT

public:
    explicit JoinMap(QWidget *parent = nullptr);

    /// The joins are the same each time; only their figures change.
    void setNodes(std::vector<JoinNode> nodes, int chosenRole);
    QRectF boxOf(int role) const;

signals:
    void roleChosen(int role);
    void laidOut(int rows);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    struct Place
    {
        int depth = 0;
        double row = 0;
    };

    void place(int role, int depth);
    int roleAt(QPointF position) const;
    qreal edgeWidth() const;
    void drawEdge(QPainter &painter, int role) const;
    void drawNode(QPainter &painter, int role) const;

    std::vector<JoinNode> m_nodes;
    std::vector<Place> m_places;
    int m_rows = 0;
    int m_columns = 0;
    int m_chosenRole = 0;
};

} // namespace joinwatch
