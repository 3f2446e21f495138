#pragma once

#include "models/views/plot.h"
#include "ui/charts/series_view.h"

#include <QTimeZone>

namespace joinwatch {

/// One Plot against time. It reports what the pointer does, and is told what to show.
class TimeChart : public SeriesView
{
    Q_OBJECT

public:
    static constexpr int timeAxisHeight = 22;
    static constexpr int bareAxisHeight = 9;

    /// What the charts on one time axis show alike.
    struct Marks
    {
        std::optional<Time> crosshair;
        std::optional<TimeRange> selection;
        std::optional<Time> opened;
    };

    explicit TimeChart(QWidget *parent = nullptr);

    void setPlot(Plot plot, const QTimeZone &zone);
    const Plot &plot() const { return m_plot; }
    void setMarks(const Marks &marks);
    const Marks &marks() const { return m_marks; }
    void setTimeAxisVisible(bool visible);
    /// Stands in the place of the title.
    void setHeading(QWidget *heading);
    int bucketsThatFit() const;

signals:
    void hovered(std::optional<joinwatch::Time> time);
    void selecting(std::optional<joinwatch::TimeRange> range);
    void selected(joinwatch::TimeRange range);
    void zoomed(double factor, double anchor);
    void panned(joinwatch::Seconds distance);

protected:
    void drawBackground(QPainter *painter, const QRectF &exposed) override;
    void drawForeground(QPainter *painter, const QRectF &exposed) override;
    bool viewportEvent(QEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;

private:
    struct Drag
    {
        qreal x = 0;
        Time time;
        bool pans = false;
    };

    qreal xOf(Time time) const;
    qreal xOfBucket(int bucket) const;
    double fractionAt(qreal x) const;
    Time timeAt(qreal x) const;
    QRectF bandOf(TimeRange range) const;
    std::optional<TimeRange> draggedRange(qreal x) const;
    std::optional<int> hoveredBucket() const;

    void drawHeading(QPainter &painter) const;
    void drawLimit(QPainter &painter) const;
    void drawClippedPeaks(QPainter &painter) const;
    void drawTimeAxis(QPainter &painter) const;
    void drawMarks(QPainter &painter) const;

    Plot m_plot;
    QTimeZone m_zone;
    Marks m_marks;
    bool m_timeAxisVisible = true;
    QWidget *m_heading = nullptr;
    std::optional<Drag> m_drag;
};

} // namespace joinwatch
