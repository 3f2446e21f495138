#pragma once

#include "models/analysis/what_if.h"
#include "ui/charts/series_view.h"

namespace joinwatch {

/// The worst primary and secondary delay against the triggered limit. A click or drag chooses a limit.
class WhatIfChart : public SeriesView
{
    Q_OBJECT

public:
    explicit WhatIfChart(QWidget *parent = nullptr);

    void setCurve(std::vector<WhatIf> curve, double limitInForce);
    void setChosenLimit(std::optional<double> limit);

signals:
    void limitChosen(double limit);

protected:
    void changeEvent(QEvent *event) override;
    void drawForeground(QPainter *painter, const QRectF &exposed) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;

private:
    void showCurve();
    double across(double limit) const;
    bool dependsOnCapacity() const;

    std::vector<WhatIf> m_curve;
    double m_limitInForce = 0;
    std::optional<double> m_chosenLimit;
    double m_top = 1;
};

} // namespace joinwatch
