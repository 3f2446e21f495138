#pragma once

#include "models/analysis/analysis.h"

#include <QSet>

#include <map>

namespace joinwatch {

/// The gauges of any number of pipelines in Prometheus's text format. Unknown values are left out.
class Metrics
{
public:
    /// The pipeline's name is its label, so each must have its own.
    void add(const Observation &observation, const Analysis &analysis);
    /// For a pipeline that is not being watched.
    void addUnknownUnlessAdded(const QString &pipeline, Time now);
    QByteArray text() const;

private:
    /// By name, since the format wants all samples of one together under one HELP line.
    std::map<QByteArray, QByteArray> m_families;
    QSet<QString> m_pipelines;
};

} // namespace joinwatch
