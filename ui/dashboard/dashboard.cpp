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
#include "ui/theme/drawing.h"
#include "ui/theme/labels.h"

#include <QBoxLayout>
#include <QEvent>
#include <QScrollArea>
#include <QSplitter>

namespace joinwatch {
namespace {

void showSource(LineLabel *label, const SourceCaption &caption)
{
    label->setText(caption.text, caption.tone);
    label->setToolTip(plainToolTip(caption.explanation));
}

} // namespace

Dashboard::Dashboard(Use use, QWidget *parent)
    : QWidget(parent)
    , m_header(new QHBoxLayout)
    , m_name(new LineLabel(Type::Title, QPalette::WindowText))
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
    m_header->addSpacing(2);
    for (LineLabel *label : {m_name, m_mysql, m_search}) {
        m_header->addWidget(label);
    }
    m_header->addStretch();
    m_header->addWidget(m_present);
    m_present->hide();

    auto *tiles = new QHBoxLayout;
    for (TileView *&tile : m_tiles) {
        tile = new TileView;
        tiles->addWidget(tile, 1);
    }

    auto *middle = new QWidget;
    auto *columns = new QGridLayout(middle);
    columns->setContentsMargins({});
    columns->setSpacing(panelGap);
    // On the tiles' grid: the charts are as wide as four of them.
    constexpr int chartColumns = 4;
    columns->addWidget(m_charts, 0, 0, 1, chartColumns);
    columns->addWidget(newJoinColumn(), 0, chartColumns, 1, tileCount - chartColumns);
    for (int column = 0; column < std::ssize(m_tiles); ++column) {
        columns->setColumnStretch(column, 1);
        columns->setColumnMinimumWidth(column, m_tiles.front()->minimumWidth());
    }

    m_splitter->setHandleWidth(panelGap);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->addWidget(middle);
    m_splitter->addWidget(m_details);
    m_splitter->setStretchFactor(0, 1);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(panelPadding, use == Use::Window ? 4 : panelGap, panelPadding, 0);
    layout->setSpacing(panelGap);
    layout->addLayout(m_header);
    layout->addWidget(m_verdict);
    layout->addWidget(m_notices);
    layout->addLayout(tiles);
    layout->addWidget(m_splitter, 1);

    connect(m_charts, &ChartStack::outdated, this, &Dashboard::outdated);
    connect(m_details, &DetailsPanel::outdated, this, &Dashboard::outdated);
    connect(m_joinMap, &JoinMap::roleChosen, this, &Dashboard::chooseRole);
}

void Dashboard::setScene(const Scene &scene, const std::vector<Notice> &messages)
{
    m_name->setText(scene.observation->pipeline.name);
    showSource(m_mysql, mysqlCaption(scene));
    showSource(m_search, searchCaption(scene));
    m_verdict->setScene(scene);

    std::vector<Notice> notices = messages;
    std::ranges::move(noticesOf(scene), std::back_inserter(notices));
    m_notices->setNotices(std::move(notices));

    const auto tiles = tilesOf(scene);
    for (size_t index = 0; index < tiles.size(); ++index) {
        m_tiles[index]->setTile(tiles[index]);
    }
    const int role = m_chosenRole.value_or(busiestRole(scene));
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

void Dashboard::addToHeader(QWidget *widget)
{
    m_header->addWidget(widget);
}

void Dashboard::chooseRole(std::optional<int> role)
{
    m_chosenRole = role;
    emit outdated();
}

QByteArray Dashboard::saveLayout() const
{
    return m_splitter->saveState();
}

void Dashboard::restoreLayout(const QByteArray &layout)
{
    m_splitter->restoreState(layout);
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
    auto *scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidgetResizable(true);
    scroller->setWidget(m_joinMap);
    auto *panel = new Panel;
    auto *panelLayout = new QVBoxLayout(panel);
    panelLayout->setContentsMargins(panelPadding, 6, panelPadding, 6);
    panelLayout->setSpacing(0);
    panelLayout->addWidget(title);
    panelLayout->addWidget(scroller, 1);

    auto *column = new QWidget;
    column->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto *layout = new QVBoxLayout(column);
    layout->setContentsMargins({});
    layout->setSpacing(panelGap);
    layout->addWidget(panel, 1);
    layout->addWidget(m_histogram, 1);
    // A map of many tables takes room from the histogram before it scrolls.
    connect(m_joinMap, &JoinMap::laidOut, layout, [layout](int rows) {
        constexpr int rowsOfEqualShare = 4;
        layout->setStretch(0, std::max(rows, rowsOfEqualShare));
        layout->setStretch(1, rowsOfEqualShare);
    });
    return column;
}

} // namespace joinwatch
