#pragma once

#include "tests/scoreboard/judge/judge.h"

#include <map>

namespace joinwatch::scoreboard {

/// Sums up the marks of many scenarios.
class Scoreboard
{
public:
    struct Count
    {
        int judged = 0;
        int missed = 0;
    };

    void add(const Outcome &outcome);

    Count total(Rule rule) const { return m_totals[rule]; }
    /// The totals, each sync against each fault, and the worst seeds.
    QString text() const;

private:
    struct Cell
    {
        std::array<Count, ruleCount> counts;
        std::array<std::multimap<int, quint64, std::greater<>>, ruleCount> seedsByMisses;
        std::map<QString, int> wrongDiagnoses;
    };

    QString totalsText() const;
    QString gridText(Rule rule) const;
    QString wrongDiagnosesText() const;

    int m_scenarios = 0;
    std::array<Count, ruleCount> m_totals;
    std::map<std::pair<FaultKind, SyncKind>, Cell> m_cells;
};

/// One line for each second: the truth, the answer, and the rules that it broke.
QString traceOf(const Outcome &outcome);

} // namespace joinwatch::scoreboard
