#pragma once

#include <QWidget>

namespace joinwatch {

/// A card that holds other widgets.
class Panel : public QWidget
{
    Q_OBJECT

public:
    using QWidget::QWidget;

protected:
    void paintEvent(QPaintEvent *event) override;
};

} // namespace joinwatch
