#include "ui/dashboard/verdict_banner.h"

#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/views/captions.h"
#include "models/views/scene.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"
#include "ui/theme/labels.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace joinwatch {
namespace {

constexpr int statusColumnWidth = 116;

} // namespace

VerdictBanner::VerdictBanner(QWidget *parent)
    : QWidget(parent)
    , m_headline(newParagraph(Type::Headline, QPalette::WindowText))
    , m_detail(newParagraph(Type::Body, QPalette::PlaceholderText))
    , m_action(newParagraph(Type::Strong, QPalette::WindowText))
    , m_button(newSideButton({}))
{
    m_headline->setObjectName("headline");
    m_detail->setObjectName("detail");
    m_action->setObjectName("action");
    setAccented(m_button, true);
    m_button->hide();
    connect(m_button, &QPushButton::clicked, this, &VerdictBanner::buttonClicked);

    auto *sentences = new QVBoxLayout;
    sentences->setSpacing(2);
    sentences->addWidget(m_headline);
    sentences->addWidget(m_detail);
    sentences->addWidget(m_action);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(statusColumnWidth, 8, panelPadding, 7);
    layout->addLayout(sentences, 1);
    layout->addWidget(m_button, 0, Qt::AlignBottom);
    setMinimumHeight(52);
}

void VerdictBanner::setScene(const Scene &scene)
{
    const Analysis &analysis = scene.judged();
    Verdict verdict = analysis.verdict;
    Status status = analysis.status;
    if (const std::optional<StalePeriod> &incident = scene.pastIncident) {
        status = incident->status;
        verdict.detail = joinSentences(
            {tr("At %1:").arg(formatClock(analysis.judgedAt, scene.zone)), verdict.headline, verdict.detail});
        verdict.headline = describe(*incident, scene.zone);
        verdict.action.clear();
    }
    if (const std::optional<DashboardNotice> remedy = remedyOf(scene)) {
        verdict.action = remedy->text;
    }
    m_headline->setText(verdict.headline);
    m_detail->setText(verdict.detail);
    m_action->setText(verdict.action);
    m_action->setVisible(!verdict.action.isEmpty());
    const Time judgedAt = scene.pastIncident ? analysis.judgedAt : scene.range.to;
    const QString moment =
        scene.isPresent() || !analysis.hasData ? QString() : tr("at %1").arg(formatClock(judgedAt, scene.zone));
    // A lone headline is centred, unless the moment takes the second line.
    const bool hasSecondLine = !verdict.detail.isEmpty() || !moment.isEmpty();
    if (m_detail->isHidden() == hasSecondLine) {
        m_detail->setVisible(hasSecondLine);
        update();
    }
    if (m_status != labelOf(status) || m_moment != moment) {
        m_status = labelOf(status);
        m_moment = moment;
        m_tone = toneOf(status);
        setAccessibleName(tr("Status: %1").arg(m_status));
        update();
    }
}

void VerdictBanner::setButton(const QString &text)
{
    m_button->setText(text);
    m_button->setVisible(!text.isEmpty());
}

void VerdictBanner::paintEvent(QPaintEvent * /*event*/)
{
    const Theme &theme = themeOf(palette());
    const QColor colour = theme.colourOf(m_tone);
    const float tint = m_tone == Tone::Good ? 0.05F : 0.12F;
    QPainter painter(this);
    drawBox(painter, rect(), blend(theme.panel, colour, tint), blend(theme.panel, colour, 0.25F + 2 * tint));
    const QRectF status(panelPadding + 2, m_detail->isHidden() && m_action->isHidden() ? (height() - 19) / 2 : 8,
                        statusColumnWidth - panelPadding - 6, 19);
    drawBadge(painter, status, m_status, m_tone, Type::Headline, theme);
    drawLabel(painter, status.adjusted(toneMarkWidth, 20, 0, 20), m_moment, Type::SmallStrong, theme.text);
}

} // namespace joinwatch
