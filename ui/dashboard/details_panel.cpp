#include "ui/dashboard/details_panel.h"

#include "models/views/scene.h"
#include "ui/dashboard/rows_view.h"
#include "ui/theme/drawing.h"

#include <QBoxLayout>
#include <QStackedLayout>
#include <QTabBar>

namespace joinwatch {

DetailsPanel::DetailsPanel(QWidget *parent)
    : Panel(parent)
    , m_tabs(new QTabBar)
    , m_views(new QStackedLayout)
{
    auto *tabRow = new QHBoxLayout;
    tabRow->addSpacing(cellPadding);
    tabRow->addWidget(m_tabs);
    tabRow->addStretch();
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(panelPadding - cellPadding, 4, panelPadding - cellPadding, 4);
    layout->setSpacing(2);
    layout->addLayout(tabRow);
    layout->addLayout(m_views);

    m_tabs->setAccessibleName(tr("Details"));
    m_tabs->setUsesScrollButtons(false);
    for (const DetailKind kind : detailKinds) {
        auto *view = new RowsView(layoutOf(kind));
        m_tabs->addTab(view->accessibleName());
        m_views->addWidget(view);
        connect(view, &RowsView::momentChosen, this, &DetailsPanel::momentChosen);
    }
    connect(m_tabs, &QTabBar::currentChanged, m_views, &QStackedLayout::setCurrentIndex);
    connect(m_tabs, &QTabBar::currentChanged, this, &DetailsPanel::outdated);
}

void DetailsPanel::setScene(const Scene &scene)
{
    const size_t open = scene.isLatest() ? scene.observation->openTransactions.size() : 0;
    const QString title = open > 0 ? tr("Transactions (%1 open)").arg(open) : layoutOf(DetailKind::Transactions).title;
    if (const int tab = static_cast<int>(DetailKind::Transactions); m_tabs->tabText(tab) != title) {
        m_tabs->setTabText(tab, title);
    }
    static_cast<RowsView *>(m_views->currentWidget())->setRows(rowsOf(scene, current()));
}

DetailKind DetailsPanel::current() const
{
    return detailKinds.at(m_tabs->currentIndex());
}

void DetailsPanel::setCurrent(DetailKind kind)
{
    m_tabs->setCurrentIndex(static_cast<int>(kind));
}

int DetailsPanel::heightForRows(int rows) const
{
    return minimumSizeHint().height() + (rows - 1) * RowsView::rowHeight;
}

} // namespace joinwatch
