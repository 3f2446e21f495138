#include "models/plan/plan_report.h"

#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

QString delayText(const Outlook &outlook)
{
    const QString delay = formatDuration(outlook.delay);
    return outlook.isCutShort ? Text::tr("more than %1").arg(delay) : delay;
}

QString assumedSpeedText(const ChangePlan &plan)
{
    return formatExact(plan.price->work.triggered > 0 ? plan.limits.triggeredTps : plan.limits.combinedTps);
}

QString planHeadline(const ChangePlan &plan)
{
    using enum ChangePlan::Answer;
    switch (plan.answer) {
    case Fine:
        return plan.asItIs.delay.count() > plan.limits.delayWarningSeconds
                   ? Text::tr("Fine as it is. Search is behind already, and no pace would improve on this.")
                   : Text::tr("Fine as it is.");
    case Pace:
        if (!plan.isSpeedKnown()) {
            return Text::tr("Pace it. If the sync does %1 documents a second, search would fall %2 behind. Its real "
                            "speed is not known.")
                .arg(assumedSpeedText(plan), delayText(plan.asItIs));
        }
        return plan.asItIs.delay.count() > plan.limits.delayWarningSeconds
                   ? Text::tr("Pace it. As it is, search would fall %1 behind.").arg(delayText(plan.asItIs))
                   : Text::tr("Pace it. As it is, it would breach the sync's limits.");
    case Wait:
        return plan.isSyncStopped ? Text::tr("Not now. The sync has stopped.")
                                  : Text::tr("Not now. The present load leaves the sync no room.");
    case Unknown:
        break;
    }
    if (plan.doubt.isEmpty()) {
        return Text::tr("Cannot tell. It is fine if the sync does %1 documents a second, but its speed is not known.")
            .arg(assumedSpeedText(plan));
    }
    return Text::tr("Cannot tell. It would be fine on a sync that keeps up, but that is not known.");
}

QString priceParagraph(const Price &price)
{
    const QString counts = Text::tr("Rows changed in %1: %2. Documents rewritten: %3.")
                               .arg(price.tables.join(", "), formatExact(static_cast<double>(price.rows)),
                                    formatExact(documentsOf(price.work)));
    const qint64 unchanged = price.matchedRows - price.rows;
    return joinSentences(
        {counts, price.basis == Basis::Measured ? QString() : Text::tr("These are estimates."),
         price.work.bytes >= 1e5 ? Text::tr("Binlog: about %1 MB.").arg(formatMegabytes(price.work.bytes)) : QString(),
         unchanged > 0 ? Text::tr("Rows that match but hold those values already: %1.")
                             .arg(formatExact(static_cast<double>(unchanged)))
                       : QString(),
         price.setsNoSyncedColumn ? Text::tr("It sets no synced column. The documents still count, since the sync may "
                                             "not skip such updates.")
                                  : QString()});
}

QString outlookParagraph(const ChangePlan &plan)
{
    const Outlook &outlook = plan.asItIs;
    if (plan.isSyncStopped) {
        return Text::tr("If the sync were restarted now, changes would wait up to %1.").arg(delayText(outlook));
    }
    if (!outlook.clearsIn) {
        return Text::tr("As it is, changes would wait %1, and at this load the backlog would not clear within %2.")
            .arg(delayText(outlook), formatDuration(Outlook::longest));
    }
    if (outlook.lateFor > Seconds(0)) {
        return Text::tr("As it is, search would be more than %1 behind for %2, and would catch up after %3.")
            .arg(formatDuration(FractionalSeconds(plan.limits.delayWarningSeconds)), formatDuration(outlook.lateFor),
                 formatDuration(*outlook.clearsIn));
    }
    return Text::tr("As it is, no new change would wait more than %1.").arg(delayText(outlook));
}

QString pacedParagraph(const ChangePlan &plan)
{
    if (!plan.paced) {
        return Text::tr("There can be no script. %1").arg(plan.whyNotPaced);
    }
    if (plan.answer != ChangePlan::Answer::Pace) {
        return {};
    }
    const PacedChange &paced = *plan.paced;
    const FractionalSeconds wait = paced.chunks.front().after;
    return joinSentences({Text::tr("Paced, it takes about %1 (chunks: %2), and no new change waits more than %3.")
                              .arg(formatDuration(paced.duration),
                                   formatExact(static_cast<double>(paced.chunks.size())), delayText(paced.outlook)),
                          wait > Seconds(0)
                              ? Text::tr("The first %1 are a wait for the present backlog.").arg(formatDuration(wait))
                              : QString(),
                          plan.isSpeedKnown() ? QString() : Text::tr("A slower sync would fall behind all the same."),
                          Text::tr("It is then no longer one transaction.")});
}

QString basisParagraph(const ChangePlan &plan)
{
    QString speed = Text::tr("Modelled at the limits.");
    if (plan.capacity.origin == Capacity::Origin::Observed) {
        speed =
            Text::tr("Modelled at the sync's measured speed, %1 documents/s.").arg(formatNumber(plan.capacity.high));
    } else if (plan.capacity.origin == Capacity::Origin::Configured) {
        speed = Text::tr("Modelled at the pipeline's capacity, %1 documents/s.").arg(formatNumber(plan.capacity.high));
    } else if (!plan.limits.enforced) {
        speed = Text::tr("Modelled at the limits, since the sync's own speed shows only while it has a backlog. If you "
                         "know it, set capacity_tps.");
    }
    const QString load = plan.load
                             ? Text::tr("Present load: %1 documents/s.").arg(formatNumber(documentsOf(*plan.load)))
                             : Text::tr("The present load is not known, and is left out.");
    const QString backlog = plan.backlog ? Text::tr("Present backlog: %1.").arg(formatCount(*plan.backlog))
                                         : Text::tr("The present backlog is not known, and is left out.");
    return joinSentences({speed, load, backlog, plan.doubt});
}

QStringList keyParagraphs(const ChangePlan &plan, Masking masking)
{
    constexpr size_t mostListed = 5;
    const std::vector<HeavyKey> &heaviest = plan.price->heaviest;
    const auto nameOfKey = [&](size_t index) -> QString {
        return heaviest[index].table + u' ' + shownKey(*plan.price, index, masking);
    };
    QStringList listed;
    for (size_t index = 0; index < std::min(heaviest.size(), mostListed); ++index) {
        listed.append(QStringLiteral("%1 (%2)").arg(nameOfKey(index), formatExact(documentsOf(heaviest[index].work))));
    }
    QStringList paragraphs;
    if (!listed.isEmpty()) {
        paragraphs.append(
            joinSentences({Text::tr("Heaviest keys, with their documents: %1.").arg(listed.join(", ")),
                           masking == Masking::Masked ? Text::tr("--unmask shows their values.") : QString()}));
    }
    for (const OversizedKey &key : plan.oversized) {
        paragraphs.append(Text::tr("No pace helps %1: its %2 documents alone put search %3 behind.")
                              .arg(nameOfKey(key.index), formatExact(documentsOf(heaviest[key.index].work)),
                                   formatDuration(key.delay)));
    }
    if (plan.oversized.size() == Price::mostHeavyKeys) {
        paragraphs.append(Text::tr("Lighter keys may be too large as well."));
    }
    return paragraphs;
}

} // namespace

QString shownKey(const Price &price, size_t index, Masking masking)
{
    return masking == Masking::Shown ? price.heaviest[index].key : u'#' + QString::number(index + 1);
}

PlanWording wordingOf(const ChangePlan &plan, Masking masking)
{
    constexpr std::array tones{Tone::Good, Tone::Warning, Tone::Critical, Tone::Unknown};
    PlanWording wording{tones.at(static_cast<size_t>(plan.answer)), planHeadline(plan),
                        QStringList{priceParagraph(*plan.price), outlookParagraph(plan), pacedParagraph(plan)}
                            + keyParagraphs(plan, masking) + plan.price->notes + QStringList{basisParagraph(plan)}};
    wording.details.removeAll(QString());
    std::ranges::transform(wording.details, wording.details.begin(), onOneLine);
    return wording;
}

QByteArray planText(const ChangePlan &plan, Masking masking)
{
    const PlanWording wording = wordingOf(plan, masking);
    return QString(wording.headline + "\n\n" + wording.details.join(u'\n') + u'\n').toUtf8();
}

} // namespace joinwatch
