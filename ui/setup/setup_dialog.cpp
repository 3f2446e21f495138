#include "ui/setup/setup_dialog.h"

#include "ui/setup/check_page.h"
#include "ui/setup/notice.h"
#include "ui/setup/search_page.h"
#include "ui/setup/settings_form.h"
#include "ui/setup/settings_pages.h"
#include "ui/setup/tables_page.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>

// The dialog's frame and its steps. What it requests, and does with the answers, is in setup_dialog_jobs.cpp.
namespace joinwatch {

SetupDialog::SetupDialog(SetupDraft draft, QWidget *parent)
    : QDialog(parent)
    , m_draft(std::move(draft))
    , m_steps(new QTabBar)
    , m_pages(new QStackedWidget)
    , m_tables(new TablesPage(m_draft))
    , m_search(new SearchPage(m_draft))
    , m_check(new CheckPage(m_draft))
    , m_notice(new Notice)
    , m_back(newSideButton(tr("Back")))
    , m_next(newSideButton({}))
    , m_save(newSideButton(m_draft.originalPath.isEmpty() ? tr("Save and watch") : tr("Save")))
{
    setWindowTitle(m_draft.originalPath.isEmpty() ? tr("New pipeline") : tr("Edit %1").arg(m_draft.name));
    addPages();

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(panelPadding, panelPadding, panelPadding, panelPadding);
    layout->setSpacing(panelGap);
    layout->addWidget(m_steps);
    layout->addWidget(m_pages, 1);
    layout->addWidget(m_notice);
    layout->addLayout(newButtonRow());
    resize(1180, 680);
    showStep(SetupStep::Connect);
}

SetupDialog::~SetupDialog()
{
    // A field that loses the focus as it goes would call its form, which is half gone by then.
    for (QLineEdit *field : findChildren<QLineEdit *>()) {
        field->blockSignals(true);
    }
    // The pages refer to the draft, so they go first.
    for (QObject *child : findChildren<QObject *>()) {
        child->disconnect(this);
    }
    delete m_pages;
}

void SetupDialog::addPages()
{
    const std::pair<QString, QWidget *> pages[] = {{tr("1  Connect"), newConnectPage(m_draft)},
                                                   {tr("2  Tables"), m_tables},
                                                   {tr("3  Search"), m_search},
                                                   {tr("4  Limits"), newLimitsPage(m_draft)},
                                                   {tr("5  Check"), m_check}};
    for (const auto &[title, page] : pages) {
        m_steps->addTab(title);
        m_pages->addWidget(page);
    }
    m_steps->setAccessibleName(tr("Steps"));
    m_steps->setExpanding(false);
    m_steps->setDrawBase(false);
    connect(m_steps, &QTabBar::currentChanged, this, [this](int index) { goTo(static_cast<SetupStep>(index)); });

    for (const SettingsForm *form : m_pages->findChildren<SettingsForm *>()) {
        connect(form, &SettingsForm::edited, this, &SetupDialog::noteEdit);
    }
    connect(m_tables, &TablesPage::edited, this, &SetupDialog::noteEdit);
    connect(m_search, &SearchPage::edited, this, &SetupDialog::noteEdit);
    const auto requestJob = [this](SetupJob job) {
        request(job);
    };
    connect(m_tables, &TablesPage::jobWanted, this, requestJob);
    connect(m_search, &SearchPage::jobWanted, this, requestJob);
    connect(m_check, &CheckPage::jobWanted, this, requestJob);
    connect(m_check, &CheckPage::chooseFileRequested, this, [this] { chooseFile([] {}); });
    connect(m_search, &SearchPage::layoutTaken, this, [this] {
        forgetServer();
        m_tables->reload();
        m_notice->setText(tr("The pipeline has this layout now. The Tables step shows its ratios and indexes."),
                          Tone::Good);
    });
}

QLayout *SetupDialog::newButtonRow()
{
    QPushButton *cancel = newSideButton(tr("Cancel"));
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_back, &QPushButton::clicked, this, [this] { goTo(static_cast<SetupStep>(m_pages->currentIndex() - 1)); });
    connect(m_next, &QPushButton::clicked, this, &SetupDialog::advance);
    connect(m_save, &QPushButton::clicked, this, [this] { request(SetupJob::Save); });

    auto *row = new QHBoxLayout;
    row->addWidget(cancel);
    row->addStretch();
    for (QPushButton *button : {m_back, m_next, m_save}) {
        button->setMinimumWidth(std::max(84, button->sizeHint().width()));
        row->addWidget(button);
    }
    return row;
}

SetupStep SetupDialog::step() const
{
    return static_cast<SetupStep>(m_pages->currentIndex());
}

void SetupDialog::goTo(SetupStep step)
{
    if (refuse(mistakeOnPage())) {
        const QSignalBlocker staying(m_steps);
        m_steps->setCurrentIndex(m_pages->currentIndex());
        return;
    }
    showStep(step);
    if (step == SetupStep::Tables && !m_isConnected && !m_awaited.contains(SetupJob::Connect)) {
        request(SetupJob::Connect);
    } else if (step == SetupStep::Search && m_draft.search().value_or(SearchSettings{.probe = false}).probe
               && m_draft.mistake().isEmpty()) {
        request(SetupJob::LearnFields);
    } else if (step == SetupStep::Check) {
        request(SetupJob::Check);
    }
}

void SetupDialog::showStep(SetupStep step)
{
    // Who steps through the tabs with the arrow keys keeps the focus there.
    const bool staysOnSteps = m_steps->hasFocus();
    const QSignalBlocker alreadyThere(m_steps);
    m_steps->setCurrentIndex(static_cast<int>(step));
    m_pages->setCurrentIndex(static_cast<int>(step));
    m_notice->setText({});
    refreshPage();
    updateButtons();

    QWidget *page = m_pages->currentWidget();
    const QList<QWidget *> widgets = page->findChildren<QWidget *>();
    const auto first = std::ranges::find_if(widgets, [page](const QWidget *widget) {
        return widget->isVisibleTo(page) && widget->isEnabled() && (widget->focusPolicy() & Qt::TabFocus) != 0;
    });
    if (first != widgets.end() && !staysOnSteps) {
        (*first)->setFocus();
    }
}

void SetupDialog::refreshPage()
{
    for (SettingsForm *form : m_pages->currentWidget()->findChildren<SettingsForm *>()) {
        form->refresh();
    }
}

void SetupDialog::updateButtons()
{
    const bool isLast = step() == SetupStep::Check;
    m_back->setEnabled(step() != SetupStep::Connect);
    m_next->setText(step() == SetupStep::Connect ? tr("Connect") : tr("Next"));
    m_next->setEnabled(!isLast);
    m_next->setDefault(!isLast);
    m_save->setDefault(isLast);
    m_save->setEnabled(!m_draft.joins.empty());
}

bool SetupDialog::refuse(const QString &mistake)
{
    if (!mistake.isEmpty()) {
        m_notice->setText(mistake, Tone::Critical);
    }
    return !mistake.isEmpty();
}

QString SetupDialog::mistakeOnPage() const
{
    for (const SettingsForm *form : m_pages->currentWidget()->findChildren<SettingsForm *>()) {
        if (!form->mistake().isEmpty()) {
            return form->mistake();
        }
    }
    return {};
}

void SetupDialog::advance()
{
    if (step() != SetupStep::Connect) {
        goTo(static_cast<SetupStep>(m_pages->currentIndex() + 1));
    } else {
        request(SetupJob::Connect);
    }
}

void SetupDialog::chooseAuthority()
{
    auto *chooser =
        new QFileDialog(this, tr("The authority's certificate"), {}, tr("Certificates (*.pem *.crt);;All files (*)"));
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setFileMode(QFileDialog::ExistingFile);
    connect(chooser, &QFileDialog::fileSelected, this, [this](const QString &path) {
        m_draft.mysql.tlsCa = path;
        connectWith(TlsMode::Verify);
    });
    chooser->open();
}

void SetupDialog::chooseFile(const std::function<void()> &then)
{
    auto *chooser = new QFileDialog(this, tr("Save the pipeline as"), m_draft.filePath(), tr("Pipelines (*.toml)"));
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setAcceptMode(QFileDialog::AcceptSave);
    chooser->setDefaultSuffix(QStringLiteral("toml"));
    chooser->setOption(QFileDialog::DontConfirmOverwrite); // Saving asks, and knows what would be lost.
    connect(chooser, &QFileDialog::fileSelected, this, [this, then](const QString &path) {
        m_draft.path = path;
        refreshPage();
        then();
    });
    chooser->open();
}

} // namespace joinwatch
