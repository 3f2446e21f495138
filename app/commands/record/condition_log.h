#pragma once

#include "app/commands/terminal.h"

#include <utility>

namespace joinwatch {

/// Logs a condition when it begins, changes or ends, and not each time that it is seen.
class ConditionLog
{
public:
    explicit ConditionLog(QString allClear, QString prefix = {})
        : m_allClear(std::move(allClear))
        , m_prefix(std::move(prefix))
    {}

    void note(const QString &problem)
    {
        if (std::exchange(m_problem, problem) != problem) {
            printMessage(m_prefix + (problem.isEmpty() ? m_allClear : problem));
        }
    }

    const QString &problem() const { return m_problem; }

private:
    QString m_allClear;
    QString m_prefix;
    QString m_problem;
};

} // namespace joinwatch
