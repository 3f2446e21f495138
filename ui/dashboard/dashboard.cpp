#include "ui/dashboard/dashboard.h"

#include "models/views/captions.h"
#include "models/views/scene.h"
#include "models/views/tool_tip.h"
#include "ui/charts/chart_stack.h"
#include "ui/dashboard/details_panel.h"
#include "ui/dashboard/histogram_view.h"
#include "ui/dashboard/join_map.h"
#include "ui/dashboard/notice_bar.h"
#include "ui/dashboard/tile_view.h"
#include "ui/dashboard/verdict_banner.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"
#include "ui/theme/labels.h"

#include <QBoxLayout>
#include <QEvent>
#include <QScrollArea>
#include <QSplitter>

namespace joinwatch {
namespace {

constexpr size_t tilesAboveCharts = 4;
constexpr int narrowestTile = 146;

void showSource(LineLabel *label, const SourceCaption &caption)
{
    label->setText(caption.text, caption.tone);
    label->setToolTip(plainToolTip(caption.explanation));
}

/// Side by side, in the widths that all rows of the dashboard share.
QWidget *newColumns(QWidget *left, QWidget *right)
{
    auto *row = new QWidget;
    auto *layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(panelGap);
    for (const auto &[column, tiles] : {std::pair{left, tilesAboveCharts}, {right, tileCount - tilesAboveCharts}}) {
        column->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        column->setMinimumWidth(static_cast<int>(tiles) * narrowestTile);
        layout->addWidget(column, static_cast<int>(tiles));
    }
    return row;
}

} // namespace

Dashboard::Dashboard(Use use, QWidget *parent)
    : QWidget(parent)
    , m_use(use)
    , m_layout(new QVBoxLayout(this))
    , m_header(new QHBoxLayout)
    , m_name(new LineLabel(Type::Title, QPalette::WindowText))
    , m_sources(new QWidget)
    , m_mysql(new LineLabel(Type::Small, QPalette::PlaceholderText))
    , m_search(new LineLabel(Type::Small, QPalette::PlaceholderText))
    , m_present(new LineLabel(Type::SmallStrong, QPalette::WindowText))
    , m_verdict(new VerdictBanner)
    , m_notices(new NoticeBar(use == Use::Window))
    , m_splitter(new QSplitter(Qt::Vertical))
    , m_charts(new ChartStack)
    , m_joinMap(new JoinMap)
    , m_histogram(new HistogramView)
    , m_details(new DetailsPanel)
{
    auto *sources = new QHBoxLayout(m_sources);
    sources->setContentsMargins({});
    sources->setSpacing(panelGap);
    sources->addWidget(m_mysql);
    sources->addWidget(m_search);
    sources->addStretch();
    m_header->addSpacing(2);
    m_header->addWidget(m_name);
    m_header->addWidget(m_sources);
    m_header->addStretch();
    m_header->addWidget(m_present);
    m_present->hide();
    if (use == Use::Window) {
        m_header->addWidget(m_notices->unfoldButton());
    }

    std::array tileGroups{new QWidget, new QWidget};
    for (QWidget *group : tileGroups) {
        auto *row = new QHBoxLayout(group);
        row->setContentsMargins({});
        row->setSpacing(panelGap);
    }
    for (size_t index = 0; index < m_tiles.size(); ++index) {
        m_tiles[index] = new TileView;
        tileGroups.at(index / tilesAboveCharts)->layout()->addWidget(m_tiles[index]);
    }
    QWidget *tiles = newColumns(tileGroups[0], tileGroups[1]);
    QWidget *middle = newColumns(m_charts, newJoinColumn());

    m_splitter->setHandleWidth(panelGap);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->addWidget(middle);
    m_splitter->addWidget(m_details);
    m_splitter->setStretchFactor(0, 1);
    // With wrapping text above it, a scroll area would scroll as soon as its preferred height did not fit.
    m_splitter->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    m_splitter->setMinimumHeight(m_charts->minimumHeight() + panelGap + m_details->heightForRows(1));

    m_layout->setContentsMargins(panelPadding, use == Use::Window ? 4 : panelGap, panelPadding, 0);
    m_layout->setSpacing(panelGap);
    m_layout->addLayout(m_header);
    m_layout->addWidget(m_verdict);
    m_layout->addWidget(m_notices);
    m_layout->addWidget(tiles);
    m_layout->addWidget(m_splitter, 1);

    connect(m_charts, &ChartStack::outdated, this, &Dashboard::outdated);
    connect(m_details, &DetailsPanel::outdated, this, &Dashboard::outdated);
    connect(m_splitter, &QSplitter::splitterMoved, this, [this] { m_detailsHeight = m_details->height(); });
    connect(m_joinMap, &JoinMap::roleChosen, this, &Dashboard::chooseRole);
}

void Dashboard::setScene(const Scene &scene, const std::vector<DashboardNotice> &messages)
{
    m_name->setText(scene.observation->pipeline.name);
    showSource(m_mysql, mysqlCaption(scene));
    showSource(m_search, searchCaption(scene));
    m_verdict->setScene(scene);

    std::vector<DashboardNotice> notices = messages;
    std::ranges::move(noticesOf(scene), std::back_inserter(notices));
    m_notices->setNotices(std::move(notices));

    const auto tiles = tilesOf(scene);
    for (size_t index = 0; index < tiles.size(); ++index) {
        m_tiles[index]->setTile(tiles[index]);
    }
    const int role = m_chosenRole.value_or(roleOfInterest(scene));
    m_joinMap->setNodes(joinNodesOf(scene), role);
    m_histogram->setHistogram(histogramOf(scene, role));
    m_charts->setScene(scene);
    m_details->setScene(scene);
}

void Dashboard::setPresentStatus(std::optional<Status> status)
{
    m_present->setVisible(status.has_value());
    if (status) {
        m_present->setText(tr("Now: %1").arg(labelOf(*status)), toneOf(*status));
    }
}

void Dashboard::addBeforeName(QWidget *widget)
{
    m_header->insertWidget(0, widget);
}

void Dashboard::addToHeader(QWidget *widget)
{
    m_header->addWidget(widget);
}

void Dashboard::addBelowHeader(QWidget *widget)
{
    m_layout->insertWidget(m_layout->indexOf(m_verdict), widget);
}

void Dashboard::chooseRole(std::optional<int> role)
{
    m_chosenRole = role;
    emit outdated();
}

void Dashboard::setDetailsHeight(int height)
{
    m_detailsHeight = height;
}

void Dashboard::resizeEvent(QResizeEvent * /*event*/)
{
    // The age of the data must not be what gives way to the buttons.
    constexpr int roomyHeader = 1240;
    const bool sourcesBelow = m_use == Use::Window && width() < roomyHeader;
    if (sourcesBelow != (m_header->indexOf(m_sources) < 0)) {
        m_header->removeWidget(m_sources);
        m_layout->removeWidget(m_sources);
        if (sourcesBelow) {
            m_layout->insertWidget(1, m_sources);
        } else {
            m_header->insertWidget(m_header->indexOf(m_name) + 1, m_sources);
        }
    }

    // The tables get their five rows before a taller window's room goes to more charts.
    constexpr int heightWithoutRows = 430;
    constexpr int heightForEachRow = 60;
    const int rows = std::clamp((height() - heightWithoutRows) / heightForEachRow, 2, std::max(5, height() / 200));
    const int details = m_detailsHeight > 0 ? m_detailsHeight : m_details->heightForRows(rows);
    m_splitter->setSizes({m_splitter->height() - panelGap - details, details});
}

void Dashboard::changeEvent(QEvent *event)
{
    if (event->type() == QEvent::PaletteChange) {
        emit outdated();
    }
    QWidget::changeEvent(event);
}

QWidget *Dashboard::newJoinColumn()
{
    auto *title = new LineLabel(Type::Strong, QPalette::WindowText);
    title->setText(tr("Join map"));
    QScrollArea *scroller = newScroller(m_joinMap);
    scroller->setFocusPolicy(Qt::NoFocus);

    auto *panel = new Panel;
    auto *panelLayout = new QVBoxLayout(panel);
    panelLayout->setContentsMargins(panelPadding, 6, panelPadding, 6);
    panelLayout->setSpacing(0);
    panelLayout->addWidget(title);
    panelLayout->addWidget(scroller, 1);

    auto *column = new QWidget;
    auto *layout = new QVBoxLayout(column);
    layout->setContentsMargins({});
    layout->setSpacing(panelGap);
    layout->addWidget(panel, 1);
    layout->addWidget(m_histogram, 1);
    // A map of many tables takes room from the histogram before it scrolls.
    connect(m_joinMap, &JoinMap::laidOut, layout, [layout](int tables) {
        constexpr int tablesOfEqualShare = 6;
        layout->setStretch(0, std::max(tables, tablesOfEqualShare));
        layout->setStretch(1, tablesOfEqualShare);
    });
    return column;
}

} // namespace joinwatch
