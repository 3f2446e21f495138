#include "ui/plan/plan_dialog.h"

#include "models/core/format.h"
#include "models/plan/plan_report.h"
#include "models/views/scene.h"
#include "ui/charts/time_chart.h"
#include "ui/setup/notice.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"
#include "ui/theme/labels.h"
#include "ui/theme/panel.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QFontDatabase>
#include <QLabel>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>
#include <QShortcut>

namespace joinwatch {
namespace {

QPlainTextEdit *newStatementEditor()
{
    auto *editor = new QPlainTextEdit;
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPixelSize(fontOf(Type::Body).pixelSize());
    editor->setFont(font);
    editor->setAccessibleName(PlanDialog::tr("Statement"));
    editor->setPlaceholderText("UPDATE sellers SET level = 2 WHERE region = 7");
    editor->setTabChangesFocus(true);
    editor->setFixedHeight(6 * editor->fontMetrics().lineSpacing());
    return editor;
}

} // namespace

PlanDialog::PlanDialog(QWidget *parent)
    : QDialog(parent)
    , m_editor(newStatementEditor())
    , m_price(newSideButton(tr("&Price it")))
    , m_cancel(newSideButton(tr("Cancel")))
    , m_progress(new QProgressBar)
    , m_hint(newParagraph(Type::Small, QPalette::PlaceholderText))
    , m_headline(new Notice)
    , m_details(newParagraph(Type::Body, QPalette::WindowText))
    , m_chart(new TimeChart)
    , m_chartPanel(new Panel)
    , m_scriptState(new Notice)
    , m_saveScript(newSideButton(tr("&Save the paced script…")))
{
    setWindowTitle(tr("Plan an UPDATE or DELETE"));
    m_details->setAlignment(Qt::AlignTop);
    m_chart->setMinimumHeight(150);
    (new QVBoxLayout(m_chartPanel))->addWidget(m_chart);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(panelPadding, panelPadding, panelPadding, panelPadding);
    layout->setSpacing(panelGap);
    layout->addWidget(m_editor);
    layout->addLayout(newPriceRow());
    layout->addWidget(m_headline);
    layout->addWidget(newScroller(m_details), 1);
    layout->addWidget(m_chartPanel, 1);
    layout->addWidget(m_scriptState);
    layout->addLayout(newButtonRow());
    resize(QSize(920, 680).boundedTo(screen()->availableSize() * 0.95));

    // A plan never stands beside another statement than its own.
    connect(m_editor, &QPlainTextEdit::textChanged, this, [this] { setState(State::Editing); });
    connect(m_chart, &TimeChart::hovered, this,
            [this](std::optional<Time> time) { m_chart->setMarks({.crosshair = time}); });
    connect(new QShortcut(Qt::CTRL | Qt::Key_Return, this), &QShortcut::activated, m_price, &QPushButton::click);
    setState(State::Editing);
}

QLayout *PlanDialog::newPriceRow()
{
    setAccented(m_price, true);
    m_progress->setTextVisible(false);
    m_progress->setFixedWidth(200);
    connect(m_price, &QPushButton::clicked, this, &PlanDialog::price);
    connect(m_cancel, &QPushButton::clicked, this, &PlanDialog::cancel);

    auto *row = new QHBoxLayout;
    row->addWidget(m_hint, 1);
    row->addWidget(m_progress);
    row->addWidget(m_cancel);
    row->addWidget(m_price);
    return row;
}

QLayout *PlanDialog::newButtonRow()
{
    QPushButton *close = newSideButton(tr("Close"));
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_saveScript, &QPushButton::clicked, this, &PlanDialog::chooseScriptFile);

    auto *row = new QHBoxLayout;
    row->addStretch();
    row->addWidget(close);
    row->addWidget(m_saveScript);
    return row;
}

void PlanDialog::setState(State state)
{
    m_editor->setReadOnly(state == State::Pricing);
    m_price->setEnabled(state != State::Pricing && !m_editor->document()->isEmpty());
    m_cancel->setVisible(state == State::Pricing);
    m_progress->setVisible(state == State::Pricing);
    m_chartPanel->setVisible(state == State::Priced);
    m_hint->setText(tr("The statement is never sent. Only its conditions are, in read-only queries."));
    m_headline->setText({});
    m_details->clear();
    m_scriptState->setText({});
    m_saveScript->setEnabled(false);
}

void PlanDialog::price()
{
    setState(State::Pricing);
    showProgress(0, 0);
    emit priceRequested(m_editor->toPlainText());
}

void PlanDialog::cancel()
{
    emit cancelRequested();
    setState(State::Editing);
    m_headline->setText(tr("Cancelled."));
}

void PlanDialog::showProgress(double share, qint64 rows)
{
    m_progress->setValue(qRound(share * m_progress->maximum()));
    m_hint->setText(tr("Finding its rows: %1 so far.").arg(formatExact(static_cast<double>(rows))));
}

void PlanDialog::showPlan(const ChangePlan &plan, const Scene &scene)
{
    constexpr int buckets = 400;
    setState(State::Priced);
    const PlanWording wording = wordingOf(plan, scene.masking);
    m_headline->setText(wording.headline, wording.tone);
    m_details->setText(wording.details.join("\n\n"));
    m_chart->setPlot(plotOf(plan, scene, buckets), scene.zone);
    m_saveScript->setEnabled(plan.paced.has_value());
}

void PlanDialog::showFailure(const QString &message)
{
    setState(State::Editing);
    m_headline->setText(message, Tone::Critical);
}

void PlanDialog::showScriptState(const QString &message, Tone tone)
{
    m_scriptState->setText(message, tone);
}

void PlanDialog::chooseScriptFile()
{
    auto *dialog = new QFileDialog(this, tr("Save the paced script"), {}, "*.sql");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("sql");
    dialog->selectFile("paced.sql");
    connect(dialog, &QFileDialog::fileSelected, this, &PlanDialog::scriptFileChosen);
    dialog->open();
}

} // namespace joinwatch
