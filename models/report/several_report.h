#pragma once

#include "models/analysis/status.h"

#include <QByteArray>

#include <span>

namespace joinwatch {

/// What `check` says of one source among several.
struct SourceReport
{
    QString source;
    Status status = Status::Unknown;
    QString headline;  ///< The verdict's, or why the source could not be read.
    QByteArray report; ///< As for that source alone; empty if it could not be read.
};

Status worstOf(std::span<const SourceReport> reports);
/// A line for each, worst first, and then their reports in that order.
QByteArray textReportOfSeveral(std::span<const SourceReport> reports);
/// In the order given.
QByteArray jsonReportOfSeveral(std::span<const SourceReport> reports);

} // namespace joinwatch
