#pragma once

#include "models/analysis/advice.h"

#include <QWidget>

class QButtonGroup;
class QLabel;
class QSlider;
class QSpinBox;

namespace joinwatch {

class WhatIfChart;
struct Scene;

/// Where the DBA decides what to ask for, and sees what that would do.
class RequestPanel : public QWidget
{
    Q_OBJECT

public:
    explicit RequestPanel(QWidget *parent = nullptr);

    const Choice &choice() const { return m_choice; }
    /// Replays the scene, which takes longer than the rest.
    void setScene(const Scene &scene);
    void setAdvice(const Scene &scene, const Advice &advice);

signals:
    void choiceChanged();

private:
    QWidget *newWhatIfPanel();
    void chooseLimit(int limit);

    Choice m_choice;
    QButtonGroup *m_preference;
    QButtonGroup *m_option;
    QLabel *m_summary;
    QLabel *m_price;
    QLabel *m_remedies;
    QLabel *m_outcome;
    WhatIfChart *m_chart;
    QSlider *m_slider;
    QSpinBox *m_limit;
};

} // namespace joinwatch
