#include "ui/overview/overview_view.h"

#include "models/views/overview.h"
#include "models/views/scene.h"
#include "ui/overview/overview_table.h"
#include "ui/theme/drawing.h"
#include "ui/theme/labels.h"
#include "ui/theme/panel.h"

#include <QBoxLayout>
#include <QHeaderView>

namespace joinwatch {

OverviewView::OverviewView(QWidget *parent)
    : QWidget(parent)
    , m_layout(new QVBoxLayout(this))
    , m_header(new QHBoxLayout)
    , m_tally(new LineLabel(Type::Strong, QPalette::WindowText))
    , m_table(new OverviewTable)
{
    auto *title = new LineLabel(Type::Title, QPalette::WindowText);
    title->setText(m_table->accessibleName());
    m_header->addSpacing(2);
    m_header->addWidget(title);
    m_header->addWidget(m_tally);
    m_header->addStretch();

    auto *panel = new Panel;
    auto *panelLayout = new QVBoxLayout(panel);
    panelLayout->setContentsMargins(panelPadding - cellPadding, 4, panelPadding - cellPadding, 4);
    panelLayout->addWidget(m_table);

    m_layout->setContentsMargins(panelPadding, 4, panelPadding, 0);
    m_layout->setSpacing(panelGap);
    m_layout->addLayout(m_header);
    m_layout->addWidget(panel, 1);
    setFocusProxy(m_table);
}

void OverviewView::setOverview(const Overview &overview)
{
    m_tally->setText(overview.tally(), toneOf(overview.status()));
    m_table->setRows(overview.rows());
}

void OverviewView::showAllRows()
{
    m_table->setMinimumHeight(m_table->horizontalHeader()->height() + m_table->verticalHeader()->length());
}

void OverviewView::addToHeader(QWidget *widget)
{
    m_header->addWidget(widget);
}

void OverviewView::addBelowHeader(QWidget *widget)
{
    m_layout->insertWidget(1, widget);
}

} // namespace joinwatch
