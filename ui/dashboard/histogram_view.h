#pragma once

#include "models/views/joins.h"

#include <QWidget>

namespace joinwatch {

/// How many keys have each N. Heights are logarithmic, since the one key that matters is among a hundred thousand.
class HistogramView : public QWidget
{
    Q_OBJECT

public:
    explicit HistogramView(QWidget *parent = nullptr);

    void setHistogram(const Histogram &histogram);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    void drawBars(QPainter &painter, const QRectF &area) const;

    Histogram m_histogram;
};

} // namespace joinwatch
