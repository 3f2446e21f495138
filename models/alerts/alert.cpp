#include "models/alerts/alert.h"

#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"
#include "models/timeline/message_mask.h"

#include <ranges>
#include <utility>

namespace joinwatch {

Alert alertOf(const Observation &observation, const Analysis &analysis, Status previous, Time now)
{
    const Verdict &verdict = analysis.verdict;
    return {.pipeline = observation.pipeline.name,
            .time = now,
            .status = analysis.status,
            .previous = previous,
            .diagnosis = verdict.diagnosis,
            .verdict = joinSentences({verdict.headline, MessageMask(observation)(verdict.detail)}),
            .action = verdict.action};
}

Alert testAlert(const QString &pipeline, Time now)
{
    return {.pipeline = pipeline,
            .time = now,
            .verdict = Text::tr("Alerts for this pipeline will arrive here. This message says nothing of its status."),
            .isTest = true};
}

QString describe(const Alert &alert)
{
    const QString news = alert.isTest                 ? Text::tr("Test")
                         : alert.status == Status::Ok ? Text::tr("Recovered")
                                                      : labelOf(alert.status);
    const QString when = formatDateTime(alert.time, QTimeZone::utc()) + " UTC";
    QStringList lines{joinWithDots({QStringLiteral("JoinWatch"), alert.pipeline, news, when}), alert.verdict,
                      alert.action};
    lines.removeAll(QString());
    std::ranges::transform(lines, lines.begin(), onOneLine);
    return lines.join(u'\n');
}

QString withoutMarkup(QString text)
{
    return text.replace(u'<', u'‹').replace(u'>', u'›');
}

template <typename Predicate>
bool AlertGate::hasHeld(Seconds length, Predicate holds) const
{
    for (const Judgement &judgement : std::views::reverse(m_recent)) {
        if (!holds(judgement)) {
            return false;
        }
        if (m_recent.back().time - judgement.time >= length) {
            return true;
        }
    }
    return false;
}

std::optional<Status> AlertGate::follow(Status status, Diagnosis diagnosis, Time now)
{
    // After the clock has stepped back, nothing says how long the earlier ones held.
    std::erase_if(m_recent, [now](const Judgement &old) { return old.time > now || now - old.time > 2 * holdToEase; });
    m_recent.push_back({now, status, diagnosis});

    bool isNews = false;
    if (status > m_posted.status) {
        isNews = hasHeld(holdToWorsen, [status](const Judgement &each) { return each.status >= status; });
    } else if (status < m_posted.status) {
        isNews = hasHeld(holdToEase, [status](const Judgement &each) { return each.status <= status; });
    } else if (diagnosis != m_posted.diagnosis) {
        // Whoever was told of a high N, or to wait for a backlog, must hear that the sync has stopped since.
        isNews = hasHeld(holdToEase, [diagnosis](const Judgement &each) { return each.diagnosis == diagnosis; });
    }
    return isNews ? std::optional(std::exchange(m_posted, m_recent.back()).status) : std::nullopt;
}

} // namespace joinwatch
