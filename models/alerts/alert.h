#pragma once

#include "models/analysis/analysis.h"

#include <deque>

namespace joinwatch {

/// News of a pipeline. Keys and authors are masked as in its analysis, and error messages always.
struct Alert
{
    QString pipeline;
    Time time;
    Status status = Status::Ok;
    Status previous = Status::Ok;
    Diagnosis diagnosis = Diagnosis::Healthy;
    QString verdict;
    QString action;
    bool isTest = false;
};

Alert alertOf(const Observation &observation, const Analysis &analysis, Status previous, Time now);
Alert testAlert(const QString &pipeline, Time now);

/// Its first line names JoinWatch, the pipeline and the status.
QString describe(const Alert &alert);

/// Some readers take angle brackets for tags or mentions and others do not, so they can be neither passed nor escaped.
QString withoutMarkup(QString text);

/// Decides when a status is worth waking somebody for. Nobody has been told of trouble at first.
class AlertGate
{
public:
    static constexpr Seconds holdToWorsen{15};
    static constexpr Seconds holdToEase{60};

    /// Takes each judgement in turn. If this one is to be posted, gives the status that was posted last.
    std::optional<Status> follow(Status status, Diagnosis diagnosis, Time now);

private:
    struct Judgement
    {
        Time time;
        Status status = Status::Ok;
        Diagnosis diagnosis = Diagnosis::Healthy;
    };

    template <typename Predicate>
    bool hasHeld(Seconds length, Predicate holds) const;

    std::deque<Judgement> m_recent;
    Judgement m_posted;
};

} // namespace joinwatch
