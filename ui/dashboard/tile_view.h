#pragma once

#include "models/views/tiles.h"

#include <QWidget>

namespace joinwatch {

class TileView : public QWidget
{
    Q_OBJECT

public:
    explicit TileView(QWidget *parent = nullptr);

    void setTile(const Tile &tile);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    Tile m_tile;
};

} // namespace joinwatch
