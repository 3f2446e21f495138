#include "ui/setup/paste_panel.h"

#include "ui/setup/layout_offer.h"
#include "ui/setup/list_panel.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"

#include <QBoxLayout>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QPushButton>

namespace joinwatch {

PastePanel::PastePanel(SetupDraft &draft, QWidget *parent)
    : QWidget(parent)
    , m_offer(new LayoutOffer(draft, tr("Its tables, joins and filters show here. Nothing changes until you confirm.")))
{
    auto *text = new QPlainTextEdit;
    text->setAccessibleName(tr("The sync's SQL"));
    text->setPlaceholderText(tr("It is never run, and no password in it is kept."));
    text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    text->setLineWrapMode(QPlainTextEdit::NoWrap);
    text->setTabChangesFocus(true);
    setFocusProxy(text);
    QPushButton *read = newSideButton(tr("Read it"));

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(panelGap);
    layout->addWidget(
        newListPanel(tr("Paste a SELECT, a Canal adapter mapping or a Logstash pipeline"), nullptr, {text}), 1);
    layout->addWidget(newListPanel(tr("Join layout"), read, {m_offer}), 1);

    connect(text, &QPlainTextEdit::textChanged, this, [this, text, &draft] {
        draft.pasted = text->toPlainText();
        m_offer->withdraw();
        emit edited();
    });
    connect(read, &QPushButton::clicked, this, &PastePanel::readWanted);
    connect(m_offer, &LayoutOffer::taken, this, &PastePanel::taken);
}

void PastePanel::offer(const ImportedLayout &layout)
{
    m_offer->offer(layout);
}

} // namespace joinwatch
