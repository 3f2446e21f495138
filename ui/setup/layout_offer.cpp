#include "ui/setup/layout_offer.h"

#include "models/pipeline/filter.h"
#include "ui/theme/controls.h"

#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QPushButton>

namespace joinwatch {
namespace {

QString previewOf(const ImportedLayout &layout)
{
    const JoinChoices joins = choicesOf(layout.pipeline.roles);
    QStringList lines{LayoutOffer::tr("Database: %1").arg(layout.pipeline.mysql.database)};
    for (int index = 0; index < std::ssize(joins); ++index) {
        const Role &role = joins[index].role;
        const QString joined =
            role.inner ? LayoutOffer::tr("Inner join: %1, on %2") : LayoutOffer::tr("Joined: %1, on %2");
        lines.append(index == 0 ? LayoutOffer::tr("Primary table: %1").arg(role.table)
                                : joined.arg(role.table, equationText(joins, index)));
        if (!role.filter.empty()) {
            lines.append("    " + LayoutOffer::tr("Filter: %1").arg(writeFilter(role.filter)));
        }
        if (!role.columns.isEmpty()) {
            lines.append("    " + LayoutOffer::tr("Synced columns: %1").arg(role.columns.join(u", ")));
        }
    }
    if (!layout.index.isEmpty()) {
        lines.append(LayoutOffer::tr("Index: %1").arg(layout.index));
    }
    return (layout.notes + QStringList{lines.join(u'\n')}).join(u"\n\n");
}

} // namespace

LayoutOffer::LayoutOffer(SetupDraft &draft, const QString &placeholder, QWidget *parent)
    : QWidget(parent)
    , m_draft(draft)
    , m_preview(new QPlainTextEdit)
    , m_take(newSideButton(tr("Use this layout")))
{
    m_preview->setAccessibleName(tr("Imported layout"));
    m_preview->setReadOnly(true);
    m_preview->setTabChangesFocus(true);
    m_preview->setFrameShape(QFrame::NoFrame);
    m_preview->setPlaceholderText(placeholder);
    connect(m_take, &QPushButton::clicked, this, [this] {
        m_draft.take(m_layout);
        m_take->setEnabled(false);
        emit taken();
    });

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_preview, 1);
    layout->addWidget(m_take);
    withdraw();
}

void LayoutOffer::offer(const ImportedLayout &layout)
{
    m_layout = layout;
    m_preview->setPlainText(previewOf(layout));
    m_take->setText(m_draft.joins.empty() ? tr("Use this layout") : tr("Replace the tables with this layout"));
    m_take->setEnabled(true);
}

void LayoutOffer::withdraw()
{
    m_preview->clear();
    m_take->setEnabled(false);
}

} // namespace joinwatch
