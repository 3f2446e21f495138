#include "ui/ticket/ticket_dialog.h"

#include "models/core/format.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"
#include "ui/theme/labels.h"
#include "ui/ticket/request_panel.h"

#include <QApplication>
#include <QBoxLayout>
#include <QButtonGroup>
#include <QCheckBox>
#include <QClipboard>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScreen>
#include <QScrollBar>
#include <QTimer>

namespace joinwatch {

TicketDialog::TicketDialog(QWidget *parent)
    : QDialog(parent)
    , m_request(new RequestPanel)
    , m_language(new QButtonGroup(this))
    , m_markup(new QButtonGroup(this))
    , m_masked(new QCheckBox(tr("&Mask key values")))
    , m_editor(new QPlainTextEdit)
    , m_editState(new LineLabel(Type::Small, QPalette::WindowText))
    , m_replace(newSideButton(tr("Replace with the new draft")))
    , m_range(new LineLabel(Type::Small, QPalette::PlaceholderText))
    , m_copy(newSideButton(tr("&Copy ticket")))
{
    setWindowTitle(tr("Draft a ticket"));
    auto *layout = new QGridLayout(this);
    layout->setContentsMargins(panelPadding, panelPadding, panelPadding, panelPadding);
    layout->setSpacing(panelPadding);
    layout->addWidget(m_request, 0, 0);
    layout->addLayout(newTextColumn(), 0, 1);
    layout->addLayout(newButtonRow(), 1, 0, 1, 2);
    layout->setColumnStretch(0, 4);
    layout->setColumnStretch(1, 5);
    resize(QSize(1160, 680).boundedTo(screen()->availableSize() * 0.95));

    connect(m_request, &RequestPanel::choiceChanged, this, &TicketDialog::redraft);
    connect(m_language, &QButtonGroup::idClicked, this, &TicketDialog::redraft);
    connect(m_markup, &QButtonGroup::idClicked, this, &TicketDialog::redraft);
    connect(m_masked, &QCheckBox::clicked, this, &TicketDialog::maskingChosen);
    connect(m_replace, &QPushButton::clicked, this, &TicketDialog::showDraft);
    connect(m_copy, &QPushButton::clicked, this, &TicketDialog::copyText);
}

void TicketDialog::setScene(const Scene &scene)
{
    m_scene = scene;
    m_masked->setChecked(scene.masking == Masking::Masked);
    m_range->setText(tr("Figures of %1").arg(formatRange(scene.rangeOfFigures(), scene.zone)));
    m_request->setScene(scene);
    redraft();
}

QString TicketDialog::text() const
{
    return m_editor->toPlainText();
}

Markup TicketDialog::markup() const
{
    return static_cast<Markup>(m_markup->checkedId());
}

void TicketDialog::adoptEdits(const TicketDialog &other)
{
    m_language->button(other.m_language->checkedId())->setChecked(true);
    m_markup->button(other.m_markup->checkedId())->setChecked(true);
    m_shownDraft = other.m_shownDraft;
    m_shownText = other.m_shownText;
    m_editor->setPlainText(other.text());
    redraft();
}

QLayout *TicketDialog::newTextColumn()
{
    auto *styles = new QHBoxLayout;
    styles->addWidget(newSegments(m_language, {"English", "中文"}));
    styles->addWidget(newSegments(m_markup, {tr("Plain text"), tr("Markdown")}));
    styles->addStretch();
    styles->addWidget(m_masked);
    const Language language = localLanguage();
    m_language->button(static_cast<int>(language))->setChecked(true);
    m_markup->button(static_cast<int>(Markup::PlainText))->setChecked(true);

    m_editor->setAccessibleName(tr("Ticket text"));
    m_editor->setTabChangesFocus(true);
    m_editor->document()->setDocumentMargin(10);
    m_editState->setText(tr("Your edits are kept, so the text lacks the latest figures and choices."), Tone::Warning);
    auto *editState = new QHBoxLayout;
    editState->addWidget(m_editState, 1);
    editState->addWidget(m_replace);

    auto *column = new QVBoxLayout;
    column->setSpacing(panelGap);
    column->addLayout(styles);
    column->addWidget(m_editor, 1);
    column->addLayout(editState);
    return column;
}

QLayout *TicketDialog::newButtonRow()
{
    QPushButton *refresh = newSideButton(tr("&Refresh figures"));
    QPushButton *saveAll = newSideButton(tr("&Save with picture and CSV…"));
    QPushButton *close = newSideButton(tr("Close"));
    setAccented(m_copy, true);
    m_copy->setMinimumWidth(m_copy->sizeHint().width() + 24);
    connect(refresh, &QPushButton::clicked, this, &TicketDialog::refreshRequested);
    connect(saveAll, &QPushButton::clicked, this, &TicketDialog::saveAllRequested);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);

    auto *row = new QHBoxLayout;
    row->setSpacing(panelGap);
    row->addWidget(refresh);
    row->addWidget(m_range, 1);
    for (QPushButton *button : {close, saveAll, m_copy}) {
        row->addWidget(button);
    }
    return row;
}

void TicketDialog::redraft()
{
    const Scene &scene = *m_scene;
    const Advice advice = advise(*scene.observation, scene.analysis, m_request->choice());
    m_request->setAdvice(scene, advice);
    const TicketStyle style{static_cast<Language>(m_language->checkedId()), markup(), scene.zone, scene.masking};
    m_draft = draftTicket(*scene.observation, scene.analysis, advice, style).text;
    if (!isEdited()) {
        showDraft();
    }
    showEditState();
}

void TicketDialog::showDraft()
{
    const int scrolled = m_editor->verticalScrollBar()->value();
    if (!isEdited()) {
        m_editor->setPlainText(m_draft);
    } else {
        // Through the cursor, so that Undo brings the edits back.
        QTextCursor everything(m_editor->document());
        everything.select(QTextCursor::Document);
        everything.insertText(m_draft);
        m_editor->moveCursor(QTextCursor::Start);
    }
    m_editor->verticalScrollBar()->setValue(scrolled);
    m_shownDraft = m_draft;
    m_shownText = text();
    showEditState();
}

void TicketDialog::showEditState()
{
    m_editState->setVisible(isBehindDraft());
    m_replace->setVisible(isBehindDraft());
}

void TicketDialog::copyText()
{
    QApplication::clipboard()->setText(text());
    m_copy->setText(tr("Copied"));
    QTimer::singleShot(Seconds(2), m_copy, [this] { m_copy->setText(tr("&Copy ticket")); });
}

} // namespace joinwatch
