#pragma once

#include "models/analysis/status.h"
#include "models/core/masking.h"
#include "models/views/details.h"

#include <QTimeZone>

namespace joinwatch {

/// One pipeline, as the overview and the desktop's notifications tell of it.
struct PipelineSummary
{
    /// How far back its charts reach.
    static constexpr std::chrono::minutes span{15};

    /// Anything but Watched keeps the status from being OK, and is shown in place of Unknown.
    enum class State { Watched, Connecting, NeedsPassword, Broken };

    struct Figure
    {
        double value = 0;
        bool atLeast = false;
        Basis basis = Basis::Measured;
    };

    QString id; ///< Its file. Names need not be unique.
    QString name;
    State state = State::Watched;
    Status status = Status::Unknown;
    Diagnosis diagnosis = Diagnosis::NoData;
    /// While history is read, the status passes through states that are no news.
    bool isReadingHistory = false;
    std::optional<Time> judgedAt;
    QString moment; ///< The same in words, unless it is the present.

    QString headline;
    QString cause;
    QString action;

    std::optional<Figure> delay; ///< In seconds, of the side that is further behind.
    std::optional<Figure> backlog;
    Sparkline delayChart;
    Sparkline demandChart;
};

/// Of the end of the scene.
PipelineSummary summaryOf(const QString &id, const Scene &scene);
/// Of a pipeline whose file could not be read. The problem can quote the file and its path, so masking leaves it out.
PipelineSummary summaryOfBroken(const QString &path, const QString &problem, Masking masking);

/// "Critical", "Needs a password"
QString statusLabelOf(const PipelineSummary &summary);

/// All pipelines at one moment.
class Overview
{
public:
    explicit Overview(std::vector<PipelineSummary> pipelines = {});

    /// Worst first: by status, then by delay where that is not OK, then by name.
    const std::vector<PipelineSummary> &pipelines() const { return m_pipelines; }
    /// The worst, or Unknown of none.
    Status status() const;
    /// "1 critical · 2 unknown · 17 OK"
    QString tally() const;
    /// The time of the latest judgement, with its zone, and what the charts cover.
    QString caption(const QTimeZone &zone) const;

    static DetailLayout layout();
    std::vector<TableRow> rows() const;
    /// One row for each pipeline. The cell of an unknown figure is empty.
    QByteArray csv() const;

private:
    std::vector<PipelineSummary> m_pipelines;
};

} // namespace joinwatch
