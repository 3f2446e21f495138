#pragma once

#include "app/commands/terminal.h"

#include <utility>

namespace joinwatch {

/// Logs a condition when it begins, changes or ends, and not each time that it is seen.
class ConditionLog
{
public:
    explicit ConditionLog(QString allClear)
        : m_allClear(std::move(allClear))
    {}

    void note(const QString &problem)
    {
        if (std::exchange(m_problem, problem) != problem) {
            printMessage(problem.isEmpty() ? m_allClear : problem);
        }
    }

    const QString &problem() const { return m_problem; }

private:
    QString m_allClear;
    QString m_problem;
};

} // namespace joinwatch
