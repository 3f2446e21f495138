#pragma once

#include "models/analysis/status.h"
#include "models/views/tiles.h"

#include <QWidget>

class QBoxLayout;
class QSplitter;

namespace joinwatch {

class ChartStack;
class DetailsPanel;
class HistogramView;
class JoinMap;
class LineLabel;
class NoticeBar;
class TileView;
class VerdictBanner;
struct DashboardNotice;

/// Draws a Scene. The window and exported pictures both use it, and add their own controls and footer.
class Dashboard : public QWidget
{
    Q_OBJECT

public:
    enum class Use { Window, Picture };

    explicit Dashboard(Use use, QWidget *parent = nullptr);

    /// `messages` come before the scene's own notices.
    void setScene(const Scene &scene, const std::vector<DashboardNotice> &messages);
    /// While the scene is a past one, so that trouble now is not missed.
    void setPresentStatus(std::optional<Status> status);
    void addBeforeName(QWidget *widget);
    void addToHeader(QWidget *widget);
    void addBelowHeader(QWidget *widget);

    VerdictBanner *verdict() const { return m_verdict; }
    ChartStack *charts() const { return m_charts; }
    DetailsPanel *details() const { return m_details; }
    NoticeBar *notices() const { return m_notices; }
    /// The role whose histogram was asked for. Unset: roleOfInterest().
    std::optional<int> chosenRole() const { return m_chosenRole; }
    void chooseRole(std::optional<int> role);

    /// As the user dragged it. Zero: it follows the window's height.
    int detailsHeight() const { return m_detailsHeight; }
    void setDetailsHeight(int height);

signals:
    /// It needs setScene() again.
    void outdated();

protected:
    void resizeEvent(QResizeEvent *event) override;
    void changeEvent(QEvent *event) override;

private:
    QWidget *newJoinColumn();

    Use m_use;
    QBoxLayout *m_layout;
    QBoxLayout *m_header;
    LineLabel *m_name;
    QWidget *m_sources;
    LineLabel *m_mysql;
    LineLabel *m_search;
    LineLabel *m_present;
    VerdictBanner *m_verdict;
    NoticeBar *m_notices;
    std::array<TileView *, tileCount> m_tiles{};
    QSplitter *m_splitter;
    ChartStack *m_charts;
    JoinMap *m_joinMap;
    HistogramView *m_histogram;
    DetailsPanel *m_details;
    std::optional<int> m_chosenRole;
    int m_detailsHeight = 0;
};

} // namespace joinwatch
