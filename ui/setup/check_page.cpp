#include "ui/setup/check_page.h"

#include "ui/setup/list_panel.h"
#include "ui/setup/settings_form.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"
#include "ui/theme/labels.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>

namespace joinwatch {
namespace {

QLayout *newFixRow(const QString &fix)
{
    constexpr int mostLines = 6;
    const qsizetype hidden = fix.count(u'\n') + 1 - mostLines;
    QLabel *text = newParagraph(Type::Small, QPalette::WindowText);
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPixelSize(fontOf(Type::Small).pixelSize());
    text->setFont(font);
    text->setText(
        hidden <= 0 ? fix : fix.section(u'\n', 0, mostLines - 1) + u'\n' + CheckPage::tr("… and %1 more").arg(hidden));
    text->setBackgroundRole(QPalette::Window);
    text->setAutoFillBackground(true);
    text->setMargin(cellPadding);

    QPushButton *copy = newSideButton(CheckPage::tr("Copy"));
    QObject::connect(copy, &QPushButton::clicked, copy, [fix] { QGuiApplication::clipboard()->setText(fix); });
    auto *row = new QHBoxLayout;
    row->addWidget(text, 1);
    row->addWidget(copy, 0, Qt::AlignTop);
    return row;
}

QLayout *newFindingRow(const Finding &finding)
{
    auto *topic = new LineLabel(Type::Strong, QPalette::WindowText);
    topic->setText(finding.topic, toneOf(finding.level));
    topic->setAccessibleDescription(nameOf(finding.level));
    topic->setFixedWidth(110);

    auto *body = new QVBoxLayout;
    body->setSpacing(3);
    QLabel *text = newParagraph(Type::Body, QPalette::WindowText);
    text->setText(finding.text);
    body->addWidget(text);
    if (!finding.advice.isEmpty()) {
        QLabel *advice = newParagraph(Type::Small, QPalette::PlaceholderText);
        advice->setText(finding.advice);
        body->addWidget(advice);
    }
    if (!finding.fix.isEmpty()) {
        body->addLayout(newFixRow(finding.fix));
    }
    auto *row = new QHBoxLayout;
    row->addWidget(topic, 0, Qt::AlignTop);
    row->addLayout(body, 1);
    return row;
}

} // namespace

Tone toneOf(Finding::Level level)
{
    switch (level) {
    case Finding::Level::Ok:
        return Tone::Good;
    case Finding::Level::Note:
        return Tone::Neutral;
    case Finding::Level::Warning:
        return Tone::Warning;
    case Finding::Level::Problem:
        break;
    }
    return Tone::Critical;
}

CheckPage::CheckPage(SetupDraft &draft, QWidget *parent)
    : QWidget(parent)
    , m_area(newScroller(new QWidget))
{
    auto *form = new SettingsForm({});
    form->addField(
        tr("Name"), {}, [&draft] { return draft.pipeline().name; },
        [&draft](const QString &text) { draft.name = text; });
    auto *file = new QLineEdit;
    file->setReadOnly(true);
    QPushButton *choose = newSideButton(tr("Change…"));
    form->addRow(tr("File"), file, choose);
    form->onRefresh([file, &draft] { file->setText(draft.filePath()); });
    connect(form, &SettingsForm::edited, file, [file, &draft] { file->setText(draft.filePath()); });
    connect(choose, &QPushButton::clicked, this, &CheckPage::chooseFileRequested);

    QPushButton *copy = newSideButton(tr("Copy all"));
    connect(copy, &QPushButton::clicked, this, [this] {
        if (!m_findings.empty()) {
            QGuiApplication::clipboard()->setText(findingsText(m_findings));
        }
    });
    QPushButton *again = newSideButton(tr("Check again"));
    connect(again, &QPushButton::clicked, this, [this] { emit jobWanted(SetupJob::Check); });
    auto *buttons = new QWidget;
    auto *buttonRow = new QHBoxLayout(buttons);
    buttonRow->setContentsMargins({});
    buttonRow->addWidget(copy);
    buttonRow->addWidget(again);

    m_area->setAccessibleName(tr("Findings"));
    m_area->setBackgroundRole(QPalette::Base);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(panelGap);
    layout->addWidget(form);
    layout->addWidget(newListPanel(tr("Doctor"), buttons, {m_area}), 1);
}

void CheckPage::setFindings(Findings findings)
{
    m_findings = std::move(findings);
    std::ranges::stable_sort(m_findings, std::greater(), &Finding::level);
    auto *list = new QWidget;
    list->setBackgroundRole(QPalette::Base);
    auto *layout = new QVBoxLayout(list);
    layout->setContentsMargins(0, 0, panelGap, 0);
    layout->setSpacing(panelGap);
    for (const Finding &finding : m_findings) {
        layout->addLayout(newFindingRow(finding));
    }
    layout->addStretch(1);
    m_area->setWidget(list);
}

} // namespace joinwatch
