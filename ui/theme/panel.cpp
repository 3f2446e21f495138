#include "ui/theme/panel.h"

#include "ui/theme/drawing.h"

#include <QPainter>

namespace joinwatch {

void Panel::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    drawPanel(painter, rect(), themeOf(palette()));
}

} // namespace joinwatch
