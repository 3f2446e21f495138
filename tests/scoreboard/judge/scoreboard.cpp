#include "tests/scoreboard/judge/scoreboard.h"

#include <QStringList>

namespace joinwatch::scoreboard {
namespace {

struct Row
{
    const char *tag;
    const char *miss;
    const char *target;
};

constexpr std::array<Row, ruleCount> ruleRows{{
    {"GREEN", "ok while over 60 s behind, or a join dropped that long", "never"},
    {"ALARM", "critical or unknown on a healthy pipeline", "under 0.1%"},
    {"BLAME", "a fault is named on a healthy pipeline, in any status", "none set"},
    {"STORY", "wrong diagnosis or table, while clearly in trouble", "under 2%"},
    {"BACKLOG", "backlog missing or over 15% off", "under 10%"},
    {"CLEARS", "time to clear missing or over 15% off", "under 10%"},
    {"PROMISE", "a time to clear, although the fault goes on", "none set"},
    {"STOP", "start of a stop missing or over 5 s off", "under 10%"},
    {"FLAP", "back to a story given up within 30 s", "none set"},
    {"CHECK", "a fresh 5 s check tells another story than the window", "none set"},
}};

double percentMissed(Scoreboard::Count count)
{
    return count.judged == 0 ? 0 : 100.0 * count.missed / count.judged;
}

QString figureText(std::optional<double> figure)
{
    return figure && *figure != never ? QString::number(*figure, 'f', 0) : "-";
}

QString storyText(const Answer &answer)
{
    return answer.diagnosis + (answer.table ? u':' + nameOf(static_cast<Table>(*answer.table)) : QString());
}

} // namespace

void Scoreboard::add(const Outcome &outcome)
{
    ++m_scenarios;
    Cell &cell = m_cells[{outcome.scenario.fault.kind, outcome.scenario.sync}];
    for (int rule = 0; rule < ruleCount; ++rule) {
        Count count;
        for (const JudgedAnswer &judged : outcome.answers) {
            count.judged += judged.marks[rule].has_value();
            count.missed += judged.marks[rule] == false;
        }
        for (Count *sum : {&m_totals[rule], &cell.counts[rule]}) {
            sum->judged += count.judged;
            sum->missed += count.missed;
        }
        if (count.missed > 0) {
            cell.seedsByMisses[rule].emplace(count.missed, outcome.scenario.seed);
        }
    }
    for (const JudgedAnswer &judged : outcome.answers) {
        if (judged.marks[RightDiagnosis] == false) {
            ++cell.wrongDiagnoses[judged.answer.diagnosis];
        }
    }
}

QString Scoreboard::text() const
{
    QString text;
    for (int rule = 0; rule < ruleCount; ++rule) {
        if (m_totals[rule].missed > 0) {
            text += gridText(static_cast<Rule>(rule)) + u'\n';
        }
    }
    return text + wrongDiagnosesText() + u'\n' + totalsText();
}

QString Scoreboard::totalsText() const
{
    QString text = QString("%1 scenarios, judged each second as docs/scoreboard.md defines\n").arg(m_scenarios);
    for (int rule = 0; rule < ruleCount; ++rule) {
        const Count count = m_totals[rule];
        text +=
            QString::asprintf("%-8s %-56s %6d of %6d %7.3f%%  (target: %s)\n", ruleRows[rule].tag, ruleRows[rule].miss,
                              count.missed, count.judged, percentMissed(count), ruleRows[rule].target);
    }
    return text;
}

QString Scoreboard::gridText(Rule rule) const
{
    constexpr int width = 21;
    QString text = QString("%1: %2. Share missed (worst seed)\n").arg(ruleRows[rule].tag, ruleRows[rule].miss);
    text += QString(13, u' ');
    for (int sync = 0; sync < syncKindCount; ++sync) {
        text += nameOf(static_cast<SyncKind>(sync)).rightJustified(width);
    }
    for (int fault = 0; fault < faultKindCount; ++fault) {
        QString line = nameOf(static_cast<FaultKind>(fault)).leftJustified(13);
        bool hasMisses = false;
        for (int sync = 0; sync < syncKindCount; ++sync) {
            const auto cell = m_cells.find({static_cast<FaultKind>(fault), static_cast<SyncKind>(sync)});
            const Count count = cell == m_cells.end() ? Count() : cell->second.counts[rule];
            QString entry = count.judged == 0 ? "-" : "0";
            if (count.missed > 0) {
                const quint64 worstSeed = cell->second.seedsByMisses[rule].begin()->second;
                entry = QString::asprintf("%.1f%% (%llu)", percentMissed(count), worstSeed);
                hasMisses = true;
            }
            line += entry.rightJustified(width);
        }
        if (hasMisses) {
            text += u'\n' + line;
        }
    }
    return text + u'\n';
}

QString Scoreboard::wrongDiagnosesText() const
{
    QString text = "Seconds of each wrong diagnosis. The right one stands here when it named the wrong table\n";
    for (const auto &[kinds, cell] : m_cells) {
        QStringList parts;
        for (const auto &[diagnosis, seconds] : cell.wrongDiagnoses) {
            parts << QString("%1 %2").arg(diagnosis).arg(seconds);
        }
        if (!parts.isEmpty()) {
            text += QString("  %1, %2: %3\n").arg(nameOf(kinds.first), nameOf(kinds.second), parts.join(", "));
        }
    }
    return text;
}

QString traceOf(const Outcome &outcome)
{
    QString text = describe(outcome.scenario) + u'\n';
    for (const auto &[answer, truth, clearsIn, marks] : outcome.answers) {
        QString backlog = QString::number(truth.queue.fewestDocuments);
        if (truth.queue.mostDocuments != truth.queue.fewestDocuments) {
            backlog += ".." + QString::number(truth.queue.mostDocuments);
        }
        text += QString::asprintf("%4d truth: behind %.0f queued %.0f backlog %s clears %s lost %d%s%s", answer.second,
                                  truth.behind, truth.queuedFor, qPrintable(backlog), qPrintable(figureText(clearsIn)),
                                  truth.lostForLong, truth.isStopped ? " stopped" : "",
                                  truth.isRepeating ? " repeating" : "");
        text += QString(" | said: %1 %2 backlog %3 clears %4 stop %5 |")
                    .arg(answer.status, storyText(answer), figureText(answer.backlog), figureText(answer.clearsIn),
                         figureText(answer.stoppedSince));
        for (int rule = 0; rule < ruleCount; ++rule) {
            if (marks[rule] == false) {
                text += QString(" !%1").arg(ruleRows[rule].tag);
            }
        }
        text += u' ' + answer.remarks + u'\n';
    }
    return text;
}

} // namespace joinwatch::scoreboard
