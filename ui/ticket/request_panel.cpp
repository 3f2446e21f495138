#include "ui/ticket/request_panel.h"

#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/views/scene.h"
#include "ui/charts/what_if_chart.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"
#include "ui/theme/labels.h"
#include "ui/theme/panel.h"

#include <QButtonGroup>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSlider>
#include <QSpinBox>

namespace joinwatch {
namespace {

constexpr int limitStep = 50;

int roundLimit(double limit)
{
    return std::max(qRound(limit / limitStep), 1) * limitStep;
}

QString delaySpan(FractionalSeconds best, FractionalSeconds worst)
{
    const QString from = formatDuration(best);
    const QString to = formatDuration(worst);
    return from == to ? from : RequestPanel::tr("%1 to %2").arg(from, to);
}

QString bulleted(const QString &heading, const std::vector<Remedy> &remedies)
{
    QStringList lines{heading};
    for (const Remedy &remedy : remedies) {
        lines << "• " + describe(remedy);
    }
    return remedies.empty() ? QString() : lines.join(u'\n');
}

/// The safe paces of the tables that have least room.
QString precautions(const Analysis &analysis)
{
    constexpr std::size_t mostTables = 4;
    std::vector<Remedy> paces;
    for (const TableFigures &table : analysis.tables) {
        if (table.safePace.value_or(0) > 0) {
            paces.push_back({Remedy::Kind::PaceJob, table.name, *table.safePace});
        }
    }
    std::ranges::stable_sort(paces, {}, &Remedy::figure);
    paces.resize(std::min(paces.size(), mostTables));
    const QString hint =
        RequestPanel::tr("For an earlier incident, select its range on the charts and refresh the figures.");
    return (bulleted(RequestPanel::tr("To stay within the limits:"), paces) + "\n\n" + hint).trimmed();
}

QString outcomeOf(const Scene &scene, double limit)
{
    if (!scene.analysis.hasData) {
        return {};
    }
    const WhatIf outcome = whatIf(*scene.observation, scene.analysis, limit);
    const Capacity &capacity = scene.analysis.capacity;
    const QString delays =
        RequestPanel::tr("Under %1 TPS, this range's primary changes wait at worst %2, and secondary ones %3.")
            .arg(formatExact(limit), delaySpan(outcome.atHighCapacity.primary, outcome.atLowCapacity.primary),
                 delaySpan(outcome.atHighCapacity.secondary, outcome.atLowCapacity.secondary));
    const QString assumption =
        capacity.low == capacity.high
            ? RequestPanel::tr("The writer's capacity is taken as %1 TPS.").arg(formatExact(capacity.high))
            : RequestPanel::tr("The writer's capacity is assumed to be %1 (dashed) to %2 TPS.")
                  .arg(formatExact(capacity.low), formatExact(capacity.high));
    return joinSentences({delays, assumption});
}

} // namespace

RequestPanel::RequestPanel(QWidget *parent)
    : QWidget(parent)
    , m_preference(new QButtonGroup(this))
    , m_option(new QButtonGroup(this))
    , m_summary(newParagraph(Type::Headline, QPalette::WindowText))
    , m_price(newParagraph(Type::Body, QPalette::WindowText))
    , m_remedies(newParagraph(Type::Small, QPalette::PlaceholderText))
    , m_outcome(newParagraph(Type::Small, QPalette::PlaceholderText))
    , m_chart(new WhatIfChart)
    , m_slider(new QSlider(Qt::Horizontal))
    , m_limit(new QSpinBox)
{
    auto *form = new QFormLayout;
    form->setLabelAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    form->addRow(tr("Keep fresh"), newSegments(m_preference, {tr("Primary changes"), tr("Secondary changes")}));
    form->addRow(tr("Ask for"), newSegments(m_option, {tr("What JoinWatch recommends"), tr("A raise"), tr("A cap")}));

    m_summary->setObjectName("summary");

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(panelGap);
    layout->addLayout(form);
    for (QLabel *paragraph : {m_summary, m_price, m_remedies}) {
        layout->addWidget(paragraph);
    }
    // The chart gives way as the advice grows, so that the slider below it stays under the pointer.
    layout->addWidget(newWhatIfPanel(), 1);

    connect(m_preference, &QButtonGroup::idClicked, this, [this](int id) {
        m_choice = {.prefer = static_cast<Side>(id)};
        emit choiceChanged();
    });
    connect(m_option, &QButtonGroup::idClicked, this, [this](int id) {
        const auto option = static_cast<TicketOption>(id);
        m_choice = {m_choice.prefer, option == TicketOption::None ? std::nullopt : std::optional(option)};
        emit choiceChanged();
    });
    connect(m_chart, &WhatIfChart::limitChosen, this, [this](double limit) { chooseLimit(roundLimit(limit)); });
    connect(m_slider, &QSlider::valueChanged, this, [this](int limit) { chooseLimit(roundLimit(limit)); });
    connect(m_limit, &QSpinBox::valueChanged, this, &RequestPanel::chooseLimit);
}

void RequestPanel::setScene(const Scene &scene)
{
    const std::vector<WhatIf> curve = whatIfCurve(*scene.observation, scene.analysis);
    const QSignalBlocker quiet(m_slider);
    m_slider->setEnabled(!curve.empty());
    if (!curve.empty()) {
        m_slider->setRange(qRound(curve.front().triggeredTps), qRound(curve.back().triggeredTps));
    }
    m_chart->setCurve(curve, scene.analysis.limits.triggeredTps);
}

void RequestPanel::setAdvice(const Scene &scene, const Advice &advice)
{
    const bool overruled = m_choice.option || m_choice.triggeredTps;
    m_preference->button(static_cast<int>(advice.prefer))->setChecked(true);
    m_option->button(static_cast<int>(overruled ? advice.option : TicketOption::None))->setChecked(true);

    m_summary->setText(advice.summary);
    m_price->setText(advice.price);
    m_price->setVisible(!advice.price.isEmpty());
    m_remedies->setText(advice.obstacle == Advice::Obstacle::WithinLimits
                            ? precautions(scene.analysis)
                            : bulleted(tr("On your side:"), advice.remedies));
    m_remedies->setVisible(!m_remedies->text().isEmpty());

    const double limit = advice.proposedTps.value_or(scene.analysis.limits.triggeredTps);
    const QSignalBlocker quietSlider(m_slider);
    const QSignalBlocker quietLimit(m_limit);
    m_slider->setValue(qRound(limit));
    m_limit->setValue(qRound(limit));
    m_chart->setChosenLimit(advice.proposedTps);
    m_outcome->setText(outcomeOf(scene, limit));
}

QWidget *RequestPanel::newWhatIfPanel()
{
    m_slider->setAccessibleName(tr("Triggered limit"));
    m_slider->setSingleStep(limitStep);
    m_slider->setPageStep(5 * limitStep);
    m_limit->setRange(1, 10'000'000);
    m_limit->setSingleStep(limitStep);
    m_limit->setSuffix(tr(" TPS"));
    m_limit->setKeyboardTracking(false);
    m_limit->setGroupSeparatorShown(true);
    m_outcome->setObjectName("outcome");
    m_outcome->setAlignment(Qt::AlignTop);
    m_outcome->setFixedHeight(3 * QFontMetrics(m_outcome->font()).lineSpacing());
    auto *limitLabel = new QLabel(tr("Triggered &limit"));
    limitLabel->setBuddy(m_limit);

    auto *panel = new Panel;
    auto *layout = new QVBoxLayout(panel);
    layout->setContentsMargins(2, 6, 2, 6);
    layout->addWidget(m_chart, 1);
    // The handle's centre lines up with the chart's rule.
    auto *sliderRow = new QHBoxLayout;
    sliderRow->setContentsMargins(45, 0, 15, 0);
    sliderRow->addWidget(m_slider);
    layout->addLayout(sliderRow);
    auto *below = new QGridLayout;
    below->setContentsMargins(panelPadding - 2, 0, panelPadding - 2, 0);
    below->addWidget(limitLabel, 0, 0);
    below->addWidget(m_limit, 0, 1);
    below->addWidget(m_outcome, 1, 0, 1, 3);
    below->setColumnStretch(2, 1);
    layout->addLayout(below);
    return panel;
}

void RequestPanel::chooseLimit(int limit)
{
    m_choice = {.prefer = m_choice.prefer, .triggeredTps = limit};
    emit choiceChanged();
}

} // namespace joinwatch
