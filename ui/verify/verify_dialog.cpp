#include "ui/verify/verify_dialog.h"

#include "models/core/format.h"
#include "models/verify/verify_report.h"
#include "ui/dashboard/rows_view.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"
#include "ui/theme/labels.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QCheckBox>
#include <QFileDialog>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>
#include <QSpinBox>

namespace joinwatch {
namespace {

enum VerifyScope { Everything, Changed, Sample };

constexpr int progressSteps = 1000;

QSpinBox *newCountBox(const QString &name, int value, int most)
{
    auto *box = new QSpinBox;
    box->setAccessibleName(name);
    box->setRange(1, most);
    box->setValue(value);
    box->setGroupSeparatorShown(true);
    box->hide();
    return box;
}

} // namespace

VerifyDialog::VerifyDialog(const QString &pipeline, const QTimeZone &zone, QWidget *parent)
    : QDialog(parent)
    , m_zone(zone)
    , m_scope(new QButtonGroup(this))
    , m_minutes(newCountBox(tr("Minutes of changes"), 60, 1'000'000))
    , m_sample(newCountBox(tr("Size of the sample"), 5000, 10'000'000))
    , m_fullSpeed(new QCheckBox(tr("&Full speed")))
    , m_choices(newChoices())
    , m_start(new QPushButton)
    , m_bar(new QProgressBar)
    , m_headline(new LineLabel(Type::Headline, QPalette::WindowText))
    , m_details(newParagraph(Type::Body, QPalette::WindowText))
    , m_documents(new RowsView(wrongDocumentsLayout()))
    , m_message(new LineLabel(Type::Small, QPalette::PlaceholderText))
    , m_save(newSideButton(tr("Save the &ids…")))
    , m_saveUndecided(newSideButton(tr("Save the &undecided ids…")))
{
    setWindowTitle(tr("Find the wrong documents of %1").arg(pipeline));
    auto *top = new QHBoxLayout;
    top->addWidget(m_choices, 1);
    top->addWidget(m_start);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(panelPadding, panelPadding, panelPadding, panelPadding);
    layout->setSpacing(panelPadding);
    layout->addLayout(top);
    layout->addWidget(m_headline);
    layout->addWidget(m_bar);
    layout->addWidget(newScroller(m_details), 2);
    layout->addWidget(m_documents, 5);
    layout->addLayout(newButtonRow());
    resize(QSize(960, 640).boundedTo(screen()->availableSize() * 0.95));

    m_start->setDefault(true);
    m_bar->setTextVisible(false);
    m_bar->setFixedHeight(6);
    m_details->setAlignment(Qt::AlignTop);
    m_headline->setText(tr("Compare the index with MySQL"));
    m_details->setText(
        tr("JoinWatch only reads, and pauses to spare both servers. A document that differs is checked "
           "again once the sync has passed its change, so one that is merely late is never called wrong."));
    setRunning(false);
    connect(m_start, &QPushButton::clicked, this, &VerifyDialog::startOrCancel);
    connect(m_save, &QPushButton::clicked, this, [this] { chooseIdsFile("wrong-documents.tsv", m_ids); });
    connect(m_saveUndecided, &QPushButton::clicked, this,
            [this] { chooseIdsFile("undecided-documents.tsv", m_undecidedIds); });
}

QWidget *VerifyDialog::newChoices()
{
    auto *choices = new QWidget;
    auto *row = new QHBoxLayout(choices);
    row->setContentsMargins({});
    row->addWidget(newSegments(m_scope, {tr("Everything"), tr("Changed in the last"), tr("A sample of")}));
    row->addWidget(m_minutes);
    row->addWidget(m_sample);
    row->addStretch();
    row->addWidget(m_fullSpeed);
    m_minutes->setSuffix(tr(" min"));
    m_fullSpeed->setToolTip(tr("Do not pause to spare the servers."));
    m_scope->button(Everything)->setChecked(true);
    connect(m_scope->button(Changed), &QAbstractButton::toggled, m_minutes, &QWidget::setVisible);
    connect(m_scope->button(Sample), &QAbstractButton::toggled, m_sample, &QWidget::setVisible);
    return choices;
}

QLayout *VerifyDialog::newButtonRow()
{
    QPushButton *close = newSideButton(tr("Close"));
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    auto *row = new QHBoxLayout;
    row->addWidget(m_message, 1);
    row->addWidget(m_saveUndecided);
    row->addWidget(m_save);
    row->addWidget(close);
    return row;
}

VerifyRequest VerifyDialog::request() const
{
    VerifyRequest chosen{.isFullSpeed = m_fullSpeed->isChecked()};
    if (m_scope->checkedId() == Changed) {
        chosen.changedSince = std::chrono::minutes(m_minutes->value());
    } else if (m_scope->checkedId() == Sample) {
        chosen.sample = m_sample->value();
    }
    return chosen;
}

void VerifyDialog::startOnChanges(Seconds since)
{
    if (!m_isRunning) {
        m_scope->button(Changed)->setChecked(true);
        m_minutes->setValue(static_cast<int>(std::chrono::ceil<std::chrono::minutes>(since).count()));
        startOrCancel();
    }
}

void VerifyDialog::startOrCancel()
{
    if (m_isRunning) {
        emit cancelRequested();
        return;
    }
    m_ids.clear();
    m_undecidedIds.clear();
    m_documents->setRows({});
    m_message->setText({});
    setRunning(true);
    showProgress({});
    emit startRequested(request());
}

void VerifyDialog::setRunning(bool isRunning)
{
    m_isRunning = isRunning;
    m_start->setText(isRunning ? tr("&Cancel") : tr("&Start"));
    m_choices->setEnabled(!isRunning);
    m_bar->setVisible(isRunning);
    m_save->setEnabled(!m_ids.isEmpty());
    m_saveUndecided->setVisible(!m_undecidedIds.isEmpty());
}

void VerifyDialog::showProgress(const VerifyProgress &progress)
{
    const bool isMeasured = progress.stage == VerifyProgress::Stage::Comparing && progress.checked < progress.expected;
    m_bar->setRange(0, isMeasured ? progressSteps : 0);
    m_bar->setValue(isMeasured ? static_cast<int>(progress.checked * progressSteps / progress.expected) : 0);
    m_headline->setText(progressText(progress));
    m_details->setText(progress.quota);
}

void VerifyDialog::showResult(const Verification &result)
{
    m_ids = result.ids;
    m_undecidedIds = result.undecidedIds;
    setRunning(false);
    m_headline->setText(headlineOf(result), toneOf(result));
    m_details->setText(paragraphsOf(result, m_zone).join(u'\n'));
    m_documents->setRows(wrongDocumentRows(result, m_zone));
    if (const size_t shown = result.listed.size() + result.listedUndecided.size();
        result.wrong() + result.unsettled > static_cast<qint64>(shown)) {
        m_message->setText(
            tr("The first %1 are shown. The file of ids has them all.").arg(formatExact(static_cast<double>(shown))));
    }
}

void VerifyDialog::showFailure(const QString &message)
{
    setRunning(false);
    m_headline->setText(tr("Nothing was compared."), Tone::Unknown);
    m_details->setText(message);
}

void VerifyDialog::showMessage(const QString &text, Tone tone)
{
    m_message->setText(text, tone);
}

void VerifyDialog::chooseIdsFile(const QString &name, const QByteArray &ids)
{
    auto *chooser = new QFileDialog(this, tr("Save the ids"), name);
    chooser->setAcceptMode(QFileDialog::AcceptSave);
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    connect(chooser, &QFileDialog::fileSelected, this,
            [this, ids](const QString &path) { emit saveRequested(path, ids); });
    chooser->open();
}

} // namespace joinwatch
