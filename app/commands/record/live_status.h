#pragma once

#include "models/analysis/analysis.h"

namespace joinwatch {

/// Judges the last hour for as long as a recording runs, and keeps only the history that this needs.
class LiveStatus
{
public:
    explicit LiveStatus(const Pipeline &pipeline)
        : m_observation(pipeline)
    {}

    void apply(const Update &update) { m_observation.apply(update); }
    const Observation &observation() const { return m_observation; }
    Analysis judge(PreciseTime localTime, Masking masking);

private:
    void forgetOldHistory(bool isCalm);

    Observation m_observation;
};

} // namespace joinwatch
