#include "ui/window/overview_page.h"

#include "ui/export/exporter.h"
#include "ui/overview/overview_table.h"
#include "ui/overview/overview_view.h"
#include "ui/setup/notice.h"
#include "ui/window/status_line.h"

#include <QAction>
#include <QPushButton>

namespace joinwatch {

OverviewPage::OverviewPage(Source source, QWidget *parent)
    : QMainWindow(parent)
    , m_source(std::move(source))
    , m_actions(this)
    , m_view(new OverviewView)
    , m_notice(new Notice)
    , m_statusLine(new StatusLine)
    , m_exporter(new Exporter(this))
{
    auto *exportButton = new QPushButton(tr("Export"));
    exportButton->setMenu(m_actions.exportMenu);
    m_view->addToHeader(exportButton);
    m_view->addBelowHeader(m_notice);
    setCentralWidget(m_view);
    setStatusBar(m_statusLine);
    setFocusProxy(m_view);

    OverviewTable *table = m_view->table();
    table->addAction(m_actions.stopWatching);
    m_actions.stopWatching->setEnabled(false);
    connect(table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this, table] { m_actions.stopWatching->setEnabled(table->selectionModel()->hasSelection()); });
    connect(m_actions.stopWatching, &QAction::triggered, this,
            [this, table] { emit stopWatchingRequested(table->selectedId()); });
    connect(table, &OverviewTable::chosen, this, &OverviewPage::chosen);
    connectExports();
}

void OverviewPage::setOverview(const Overview &overview)
{
    m_view->setOverview(overview);
    m_statusLine->setCaption(overview.caption(m_actions.zone()));
}

void OverviewPage::showMessage(const QString &text, Tone tone)
{
    if (tone == Tone::Good || tone == Tone::Neutral) {
        m_statusLine->showBriefly(text, tone);
        return;
    }
    m_notice->setText(text, tone);
    m_notice->addButton(tr("Dismiss"), [this] { m_notice->setText({}); });
}

void OverviewPage::connectExports()
{
    const auto picture = [this] {
        return overviewPicture(m_source(Masking::Shown), m_source(Masking::Masked));
    };
    const auto options = [this] {
        return m_exporter->pictureOptions(m_actions.zone(), m_actions.masking());
    };
    const auto name = [this] {
        return exportNameOf(Overview::layout().title, secondOf(localNow()), m_actions.zone());
    };
    connect(m_actions.copyPicture, &QAction::triggered, this,
            [this, picture, options] { m_exporter->copyPicture(picture(), options()); });
    connect(m_actions.savePicture, &QAction::triggered, this,
            [this, picture, options, name] { m_exporter->choosePicture(picture(), options(), name()); });
    connect(m_actions.saveCsv, &QAction::triggered, this, [this, name] {
        m_exporter->saveCsv(name(), [overview = m_source(m_actions.masking())] { return overview.csv(); });
    });
    connect(m_exporter, &Exporter::reported, this, &OverviewPage::showMessage);
}

} // namespace joinwatch
