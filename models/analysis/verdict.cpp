#include "models/analysis/verdict.h"

#include "models/analysis/advice.h"
#include "models/analysis/diagnosis.h"
#include "models/analysis/rates.h"
#include "models/analysis/search_figures.h"
#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

struct Action
{
    QString text;
    Verdict::Tool tool = Verdict::Tool::None;
};

struct Words
{
    QStringList headline;
    QStringList detail;
    Action action;
};

QString sentenceOn(const RateFigure &rate)
{
    const QString value = formatAgainst(rate.kind, *rate.value);
    const QString limit = formatAgainst(rate.kind, rate.limit);
    if (*rate.value > rate.limit) {
        return Text::tr("%1: %2, above the limit of %3.").arg(labelOf(rate.kind), value, limit);
    }
    if (rate.status == Status::Critical || *rate.value < warningShare * rate.limit) {
        return Text::tr("%1: back down to %2 against the limit of %3, but only for a few seconds so far.")
            .arg(labelOf(rate.kind), value, limit);
    }
    return Text::tr("%1: %2, close to the limit of %3.").arg(labelOf(rate.kind), value, limit);
}

class Narrator
{
public:
    Narrator(const Observation &observation, const Moment &moment, const Analysis &analysis, const QTimeZone &zone,
             Masking masking)
        : m_observation(observation)
        , m_moment(moment)
        , m_analysis(analysis)
        , m_backlog(analysis.backlog)
        , m_zone(zone)
        , m_masking(masking)
    {}

    Words words() const
    {
        switch (m_analysis.verdict.diagnosis) {
        case Diagnosis::Healthy:
            return healthy();
        case Diagnosis::NearLimit:
            return nearLimit();
        case Diagnosis::NoData:
            return unknown();
        case Diagnosis::SyncStopped:
            return stopped();
        case Diagnosis::ChangesLost:
            return lost();
        case Diagnosis::ThrottledByFanout:
            return behind(Text::tr("Fan-out is holding up the sync."), LimitKind::Triggered);
        case Diagnosis::OverCombinedLimit:
            return behind(Text::tr("The combined limit is holding up the sync."), LimitKind::Combined);
        case Diagnosis::OverByteLimit:
            return behind(Text::tr("A byte limit is holding up the sync."), byteLimit());
        case Diagnosis::SyncTooSlow:
            return behind(Text::tr("The sync is too slow."), std::nullopt);
        case Diagnosis::StaleForOtherReason:
            break;
        }
        return m_backlog.awaitsStep ? betweenSteps() : behind({}, std::nullopt);
    }

private:
    QString clock(Time time) const { return formatClock(time, m_zone); }
    QString primaryName() const { return m_observation.pipeline.primary().table; }

    LimitKind byteLimit() const
    {
        return m_backlog.heldBy.value_or(m_analysis.sourceVolume.status == Status::Critical ? LimitKind::SourceBytes
                                                                                            : LimitKind::EngineBytes);
    }

    /// Who is how far behind, and with how much queued.
    QString lateness() const
    {
        const bool isBehind = m_backlog.delay.max() > m_moment.lateAfter || m_backlog.wait.max() <= m_moment.lateAfter;
        const BySide<FractionalSeconds> &delay = isBehind ? m_backlog.delay : m_backlog.wait;
        const bool isPrimaryLate = delay.primary > std::min(m_moment.lateAfter, delay.secondary / 2);
        const bool isSecondaryLate = delay.secondary > std::min(m_moment.lateAfter, delay.primary / 2);
        const QString subject = isPrimaryLate && isSecondaryLate ? Text::tr("all tables")
                                : isPrimaryLate                  ? primaryName()
                                                                 : Text::tr("joined tables");
        const bool isLowerBound = m_backlog.inherited || !m_moment.problem.isEmpty();
        const QString time = formatDuration(delay.max());
        const QString howLate = !isBehind      ? Text::tr("Changes to %1 will wait about %2.")
                                : isLowerBound ? Text::tr("Changes to %1 are at least %2 behind.")
                                               : Text::tr("Changes to %1 are %2 behind.");
        const double documents = m_backlog.documents.value_or(0);
        // A doubt that is smaller than the figure's own error does not make it a bound.
        const bool mayBeFarMore = isLowerBound || !m_backlog.atMost || *m_backlog.atMost > 1.15 * documents;
        const bool isExact = m_backlog.basis == Basis::Measured && m_backlog.atMost == m_backlog.documents;
        const QString howMany = mayBeFarMore ? Text::tr("At least %1 documents are queued.")
                                : isExact    ? Text::tr("%1 documents are queued.")
                                             : Text::tr("About %1 documents are queued.");
        return joinSentences(
            {howLate.arg(subject, time), documents >= 2 ? howMany.arg(formatCount(documents)) : QString()});
    }

    QString cause(const Suspect &suspect) const
    {
        const TableFigures &table = m_analysis.table(suspect.table);
        const QString documents = formatCount(static_cast<double>(suspect.documents));
        const QString key = onOneLine(suspect.keyText(m_masking));
        const QString rows = formatCount(static_cast<double>(suspect.rows));
        if (const std::optional<Transaction> &transaction = suspect.transaction) {
            const QString pattern =
                suspect.rows == 1
                    ? Text::tr("At %1 one transaction changed %2 row of %3 and caused %4 document writes.")
                    : Text::tr("At %1 one transaction changed %2 rows of %3 and caused %4 document writes.");
            const QString author = describe(AuthorMask(m_masking)(transaction->author));
            const QString columns = joinFirstFew(columnsOf(*transaction, suspect.table));
            return joinSentences({pattern.arg(clock(transaction->time), rows, table.name, documents),
                                  author.isEmpty() ? QString() : Text::tr("It came from %1.").arg(author),
                                  columns.isEmpty() ? QString() : Text::tr("It updated %1.").arg(columns),
                                  suspect.key ? Text::tr("Most came from one key, %1.").arg(key) : QString()});
        }
        if (suspect.key) {
            return Text::tr("Since %1 one key of %2, %3, has caused %4 document writes, about %5 each time it changed.")
                .arg(clock(suspect.since), table.name, key, documents,
                     formatCount(static_cast<double>(suspect.key->documents)
                                 / static_cast<double>(std::max<qint64>(suspect.key->changes, 1))));
        }
        return Text::tr("Since %1, %2 changed rows of %3 have caused %4 document writes.")
            .arg(clock(suspect.since), rows, table.name, documents);
    }

    /// For a queue that no table explains.
    QString otherCause(std::optional<LimitKind> limit) const
    {
        if (limit == LimitKind::SourceBytes) {
            const Time end = m_moment.counted.to;
            const Peak peak = m_observation.timeline.peak(
                {Metric::BinlogBytes}, {std::min(m_backlog.began.value_or(end), end - neededHistory), end});
            return Text::tr("The source database wrote up to %1 at %2, against a limit of %3.")
                .arg(formatAgainst(*limit, peak.value), clock(peak.time),
                     formatAgainst(*limit, m_analysis.sourceVolume.limit));
        }
        if (limit) {
            return Text::tr("%1 went above the limit of %2.")
                .arg(labelOf(*limit), formatAgainst(*limit, m_analysis.engineVolume.limit));
        }
        if (m_backlog.inherited) {
            return Text::tr("The backlog began before %1, where the history starts.").arg(clock(m_backlog.since));
        }
        if (m_backlog.followsAStop()) {
            return Text::tr("Sync was stopped from %1 to %2, and has not caught up yet.")
                .arg(clock(m_backlog.lastStop->from), clock(m_backlog.lastStop->to));
        }
        return m_backlog.began
                   ? Text::tr("It had begun by %1, with no burst of changes in MySQL.").arg(clock(*m_backlog.began))
                   : QString();
    }

    QString outlook() const
    {
        if (!m_backlog.isLate() || !m_moment.problem.isEmpty() || !m_backlog.documents) {
            return {};
        }
        const double demand = m_analysis.load.primary + m_analysis.load.triggered;
        const QString pattern = m_backlog.willRecur
                                    ? Text::tr("The sync does %1 documents a second, and %2 are asked on average.")
                                    : Text::tr("The sync does %1 documents a second, and %2 are asked.");
        const QString rates =
            m_backlog.speed ? pattern.arg(formatNumber(*m_backlog.speed), formatNumber(demand)) : QString();
        if (!m_backlog.clearsIn) {
            return joinSentences({rates, Text::tr("It will not catch up at this load.")});
        }
        // Otherwise the action gives the time.
        const bool givesTime = !m_backlog.clearsSoon() && !m_backlog.inherited;
        return joinSentences(
            {rates, givesTime ? Text::tr("It should catch up in about %1.").arg(formatDuration(*m_backlog.clearsIn))
                              : QString()});
    }

    QString throttling() const
    {
        const double pushes = m_analysis.delivery.throttledPerSecond.value_or(0);
        return pushes > 0 ? Text::tr("Alibaba Cloud is throttling %1 pushes a second.").arg(formatNumber(pushes))
                          : QString();
    }

    Words behind(const QString &whatIsWrong, std::optional<LimitKind> limit) const
    {
        const RateFigure *breached = worstRate(m_analysis, Status::Critical);
        const std::optional<Suspect> &suspect = m_analysis.verdict.suspect;
        const bool isOnlyABreach = !m_backlog.isLate();
        return {isOnlyABreach ? QStringList{sentenceOn(*breached)} : QStringList{whatIsWrong, lateness()},
                {suspect ? cause(*suspect) : otherCause(limit), outlook(),
                 limit && breached != nullptr ? effectOf(*limit) : QString(), throttling(), m_moment.problem},
                actionOnAQueue()};
    }

    Action actionOnAQueue() const
    {
        const Diagnosis diagnosis = m_analysis.verdict.diagnosis;
        const std::vector<Remedy> remedies = remediesFor(m_analysis);
        if (!remedies.empty() && remedies.front().isTheRealFix()) {
            return {describe(remedies.front())};
        }
        if (m_backlog.clearsSoon() && m_moment.problem.isEmpty()) {
            const Seconds wait = std::max(std::chrono::round<Seconds>(*m_backlog.clearsIn), Seconds(1));
            return {m_backlog.queued.sum() < 1 && !m_backlog.isLate()
                        ? Text::tr("Wait: nothing is queued.")
                        : Text::tr("Wait: it clears in about %1.").arg(formatDuration(wait))};
        }
        // Once the job is over, only a faster sync shortens the wait.
        const bool isJobOver = m_backlog.clearsIn && !m_backlog.willRecur;
        if (isJobOver && diagnosis == Diagnosis::ThrottledByFanout && m_analysis.limits.enforced
            && m_analysis.capacity.origin != Capacity::Origin::Observed) {
            return {Text::tr("Send the ticket that raises the triggered limit."), Verdict::Tool::Ticket};
        }
        if (isJobOver && m_analysis.verdict.suspect) {
            return {Text::tr("Hold back other batch jobs until it has cleared, and speed up the sync if you can.")};
        }
        return {describe(remedies.empty() ? Remedy{Remedy::Kind::CheckSync} : remedies.front())};
    }

    Words betweenSteps() const
    {
        return {{lateness()},
                {Text::tr("The sync writes in steps, about %1 apart.").arg(formatDuration(*m_backlog.awaitsStep)),
                 m_moment.problem},
                {Text::tr("If that is as intended, allow search to be that far behind in the pipeline's limits.")}};
    }

    Words stopped() const
    {
        if (const QString &refusal = m_analysis.delivery.refusal; !refusal.isEmpty()) {
            return {{Text::tr("Nothing is being synced."), m_backlog.isLate() ? lateness() : QString()},
                    {refusal},
                    {Text::tr("Put that right, then check that the sync task runs and has loaded every document.")}};
        }
        return {{Text::tr("Sync has stopped."), lateness()},
                {Text::tr("Nothing has arrived in search since %1, although MySQL has changed.")
                     .arg(clock(*m_backlog.stoppedSince)),
                 m_moment.problem},
                {Text::tr("Restart the sync task. A ticket about TPS limits will not help.")}};
    }

    Words lost() const
    {
        const Loss &loss = m_analysis.loss;
        const QString worst =
            loss.roles.empty() ? Text::tr("joined tables") : m_observation.pipeline.namesOf({loss.roles.front()});
        const QString all = loss.roles.empty() ? worst : m_observation.pipeline.namesOf(loss.roles);
        Words words;
        if (loss.isTotal) {
            words.headline = {Text::tr("Changes to %1 are not reaching search.").arg(worst)};
            words.detail = {
                Text::tr(
                    "Most of those sampled since %1 are missing, while later changes to other tables have arrived.")
                    .arg(clock(*loss.since))};
        } else if (loss.changes > 0) {
            words.headline = {Text::tr("Some changes to %1 never reached search.").arg(all)};
            words.detail = {
                loss.changes == 1
                    ? Text::tr("A sampled change made at %1 is missing, while later ones have arrived.")
                          .arg(clock(*loss.since))
                    : Text::tr("%2 sampled changes are missing, the first made at %1, while later ones have arrived.")
                          .arg(clock(*loss.since), formatExact(loss.changes))};
        } else {
            words.headline = {Text::tr("Documents differ from their rows in %1.").arg(all)};
        }
        if (loss.differing > 0) {
            words.detail.append(
                Text::tr("%1 of %2 documents chosen at random are stale, which no queued change explains.")
                    .arg(loss.differing)
                    .arg(loss.compared));
        }
        words.action.tool = Verdict::Tool::Verify;
        words.action.text =
            Text::tr("List the wrong documents with “joinwatch verify”, and find why the sync drops changes "
                     "to %1. Waiting will not help.")
                .arg(all);
        return words;
    }

    Words unknown() const
    {
        const Action doctor{Text::tr("Check the set-up, with “joinwatch doctor”.")};
        if (!m_moment.problem.isEmpty()) {
            const bool isConnecting = m_observation.mysql.state == ConnectionState::Connecting && m_moment.isLatest;
            return {{Text::tr("No data: changes in MySQL cannot be counted.")},
                    {m_moment.problem},
                    isConnecting ? Action() : doctor};
        }
        const bool isNearLimit =
            worstRate(m_analysis, Status::Warning) != nullptr || m_analysis.fanout.status == Status::Warning;
        const QString rest = m_backlog.delay.max() > m_moment.lateAfter ? lateness()
                             : isNearLimit                              ? nearLimit().headline.front()
                                                                        : QString();
        if (const QString problem = searchProblem(m_observation, m_moment); !problem.isEmpty()) {
            return {{Text::tr("No data from search, so its state is unknown.")}, {problem, rest}, doctor};
        }
        if (m_observation.lookBack.running && m_observation.mysql.state != ConnectionState::Ended
            && !m_backlog.atMost) {
            return {{Text::tr("Reading the history: whether writes are queued is not known yet.")}, {rest}};
        }
        if (m_backlog.doubt.isEmpty()) {
            return {{Text::tr("Search has not been compared with MySQL yet.")}, {rest}};
        }
        return {{Text::tr("Whether search is behind is not known.")},
                {m_backlog.doubt, rest},
                {Text::tr("Look up a row that changed lately in search, to see whether it is there.")}};
    }

    Words nearLimit() const
    {
        if (m_backlog.hasJustCleared) {
            return {{Text::tr("The backlog should have just cleared.")},
                    {Text::tr("That is by the model, and was not measured.")}};
        }
        if (const RateFigure *rate = worstRate(m_analysis, Status::Warning)) {
            const QString effect = m_analysis.limits.enforced
                                       ? Text::tr("Above it: %1").arg(effectOf(rate->kind))
                                       : Text::tr("This sync is not known to throttle. On Alibaba Cloud, above it: %1")
                                             .arg(effectOf(rate->kind));
            return {{sentenceOn(*rate)}, {effect, throttling(), whatWasNotSeen()}};
        }
        if (m_analysis.fanout.status == Status::Warning) {
            const QString pattern =
                m_analysis.fanout.isAboveLimit(m_analysis.fanout.value)
                    ? Text::tr("In the last minute each secondary change rewrote %1 documents, above the advised %2.")
                    : Text::tr("In the last minute each secondary change rewrote %1 documents, and just before that "
                               "more than the advised %2.");
            return {{pattern.arg(formatNumber(*m_analysis.fanout.value), formatNumber(m_analysis.fanout.limit))},
                    {effectOf(LimitKind::Fanout), throttling(), whatWasNotSeen()}};
        }
        return {{throttling()}, {Text::tr("Rates in MySQL are within the limits.")}};
    }

    /// Search is called up to date only for the tables whose changes were seen to arrive. Empty when that is all.
    QString whatWasNotSeen() const
    {
        std::vector<int> arriving;
        std::vector<int> unseen;
        for (int role = 0; role < std::ssize(m_analysis.freshnessByRole); ++role) {
            (m_analysis.freshnessByRole[role].isArriving ? arriving : unseen).push_back(role);
        }
        if (arriving.empty()) {
            const bool isReported = m_analysis.freshness.primary.delay || m_analysis.freshness.secondary.delay;
            return isReported ? Text::tr("No change was seen to arrive in search.")
                              : Text::tr("Freshness in search is not measured.");
        }
        return unseen.empty()
                   ? QString()
                   : Text::tr("Search is up to date for %1. No change to %2 was seen to arrive.")
                         .arg(m_observation.pipeline.namesOf(arriving), m_observation.pipeline.namesOf(unseen));
    }

    Words healthy() const
    {
        const QString unseen = whatWasNotSeen();
        Words words{{unseen.isEmpty() ? Text::tr("All rates are within their limits, and search is up to date.")
                                      : Text::tr("All rates are within their limits.")}};
        if (m_analysis.triggered.basis == Basis::Estimated) {
            words.detail.append(Text::tr("The rates are estimates."));
        }
        if (!m_analysis.breaches.empty()) {
            const Breach &last = m_analysis.breaches.back();
            words.detail.append(
                Text::tr("The last breach began at %1: %2, peak %3.")
                    .arg(clock(last.range.from), labelOf(last.kind), formatAgainst(last.kind, last.peak.value)));
        }
        words.detail.append(unseen);
        if (m_backlog.basis != Basis::Measured && m_moment.counted.to - m_moment.historyStart < neededHistory) {
            words.detail.append(Text::tr("Nothing is known from before %1.").arg(clock(m_moment.historyStart)));
        }
        return words;
    }

    const Observation &m_observation;
    const Moment &m_moment;
    const Analysis &m_analysis;
    const Backlog &m_backlog;
    const QTimeZone &m_zone;
    Masking m_masking;
};

} // namespace

void wordVerdict(Analysis &analysis, const Observation &observation, const Moment &moment, const QTimeZone &zone,
                 Masking masking)
{
    const Words words = Narrator(observation, moment, analysis, zone, masking).words();
    analysis.verdict.headline = joinSentences(words.headline);
    analysis.verdict.detail = joinSentences(words.detail);
    analysis.verdict.action = words.action.text;
    analysis.verdict.tool = words.action.tool;
}

} // namespace joinwatch
