#pragma once

#include "models/setup/setup_job.h"
#include "models/views/tone.h"

#include <QWidget>

class QScrollArea;

namespace joinwatch {

/// The pipeline's name and file, above doctor's findings.
class CheckPage : public QWidget
{
    Q_OBJECT

public:
    explicit CheckPage(SetupDraft &draft, QWidget *parent = nullptr);

    /// The worst come first.
    void setFindings(Findings findings);

signals:
    void jobWanted(joinwatch::SetupJob job);
    void chooseFileRequested();

private:
    Findings m_findings;
    QScrollArea *m_area;
};

Tone toneOf(Finding::Level level);

} // namespace joinwatch
