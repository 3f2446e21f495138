#pragma once

#include "models/analysis/analysis.h"

#include <QTimer>

#include <functional>

namespace joinwatch {

/// Judges the last hour every two seconds, for as long as a recording runs.
class LiveStatus
{
public:
    using Listener = std::function<void(const Observation &, const Analysis &)>;

    LiveStatus(const Pipeline &pipeline, Listener listener);

    void apply(const Update &update) { m_observation.apply(update); }
    void judge();

private:
    void forgetOldHistory();

    Observation m_observation;
    Listener m_listener;
    QTimer m_timer;
};

} // namespace joinwatch
