#include "ui/dashboard/notice_bar.h"

#include "ui/theme/drawing.h"
#include "ui/theme/labels.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QProgressBar>
#include <QPushButton>

namespace joinwatch {
namespace {

constexpr int noticeHeight = 22;

QPushButton *newNoticeButton()
{
    auto *button = new QPushButton;
    button->setFont(fontOf(Type::Small));
    button->setFixedHeight(noticeHeight);
    return button;
}

} // namespace

NoticeRow::NoticeRow()
    : m_text(newParagraph(Type::Small, QPalette::WindowText))
    , m_progress(new QProgressBar)
    , m_button(newNoticeButton())
{
    m_text->setContentsMargins(0, 3, 0, 4);
    m_progress->setAccessibleName(tr("History read"));
    m_progress->setTextVisible(false);
    m_progress->setFixedSize(220, 6);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(toneMarkWidth + 2, 0, 0, 0);
    layout->setSpacing(panelPadding);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_progress);
    layout->addWidget(m_button, 0, Qt::AlignTop);
    // A copy, since acting may replace the notice.
    connect(m_button, &QPushButton::clicked, this, [this] { emit actedOn(DashboardNotice(m_notice)); });
}

void NoticeRow::setNotice(const DashboardNotice &notice, bool offersAction)
{
    m_notice = notice;
    m_text->setText(notice.text);
    m_progress->setVisible(notice.progress.has_value());
    m_progress->setValue(qRound(notice.progress.value_or(0) * 100));
    m_button->setText(labelOf(notice.action));
    m_button->setVisible(offersAction && notice.action != DashboardNotice::Action::None);
    update();
}

void NoticeRow::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    drawToneMark(painter, QPointF(6, noticeHeight / 2.0), m_notice.tone, themeOf(palette()).colourOf(m_notice.tone));
}

NoticeBar::NoticeBar(bool hasButtons, QWidget *parent)
    : Panel(parent)
    , m_hasButtons(hasButtons)
    , m_rowLayout(new QVBoxLayout)
    , m_more(newNoticeButton())
{
    setAccessibleName(tr("Notices"));
    m_more->setCheckable(true);
    m_more->hide();
    m_rowLayout->setSpacing(2);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(panelPadding + 2, 3, 4, 3);
    layout->addLayout(m_rowLayout, 1);
    layout->addWidget(m_more, 0, Qt::AlignTop);
    connect(m_more, &QPushButton::toggled, this, &NoticeBar::showNotices);
    hide();
}

void NoticeBar::setNotices(std::vector<DashboardNotice> notices)
{
    std::erase_if(notices,
                  [this](const DashboardNotice &notice) { return std::ranges::count(m_dismissed, notice) > 0; });
    if (notices != m_notices) {
        m_notices = std::move(notices);
        showNotices();
    }
}

QWidget *NoticeBar::unfoldButton() const
{
    return m_more;
}

void NoticeBar::actOn(const DashboardNotice &notice)
{
    if (notice.action == DashboardNotice::Action::Dismiss && notice.tone == Tone::Neutral) {
        m_dismissed.push_back(notice);
    }
    emit actedOn(notice);
}

void NoticeBar::showNotices()
{
    constexpr size_t mostInPicture = 2;
    const bool isPressing = !m_notices.empty() && m_notices.front().isPressing();
    const size_t whenFolded = !m_hasButtons ? mostInPicture : isPressing ? 1 : 0;
    const size_t shown = m_more->isChecked() ? m_notices.size() : std::min(m_notices.size(), whenFolded);
    while (m_rows.size() < shown) {
        NoticeRow *row = m_rows.emplace_back(new NoticeRow);
        m_rowLayout->addWidget(row);
        connect(row, &NoticeRow::actedOn, this, &NoticeBar::actOn);
    }
    for (size_t index = 0; index < m_rows.size(); ++index) {
        m_rows[index]->setVisible(index < shown);
        if (index < shown) {
            m_rows[index]->setNotice(m_notices[index], m_hasButtons);
        }
    }
    const size_t folded = m_notices.size() - shown;
    m_more->setText(m_more->isChecked() ? tr("Hide notes") : folded == 1 ? tr("1 note") : tr("%1 notes").arg(folded));
    m_more->setVisible(m_notices.size() > whenFolded);
    setVisible(shown > 0);
}

} // namespace joinwatch
