#pragma once

#include "models/plan/change_plan.h"
#include "models/views/tone.h"

#include <QDialog>

class QLabel;
class QPlainTextEdit;
class QProgressBar;

namespace joinwatch {

class Notice;
class TimeChart;
struct Scene;

/// Takes an UPDATE or DELETE, and shows what it would do to search. The application does the pricing.
class PlanDialog : public QDialog
{
    Q_OBJECT

public:
    explicit PlanDialog(QWidget *parent = nullptr);

    void showProgress(double share, qint64 rows);
    /// The scene is that of rangeToPlot().
    void showPlan(const ChangePlan &plan, const Scene &scene);
    void showFailure(const QString &message);
    /// Below the plan, which stays.
    void showScriptState(const QString &message, Tone tone);

signals:
    void priceRequested(const QString &statement);
    void cancelRequested();
    /// The user has agreed to replace the file if it exists.
    void scriptFileChosen(const QString &path);

private:
    enum class State { Editing, Pricing, Priced };

    QLayout *newPriceRow();
    QLayout *newButtonRow();
    void setState(State state);
    void price();
    void cancel();
    void chooseScriptFile();

    QPlainTextEdit *m_editor;
    QPushButton *m_price;
    QPushButton *m_cancel;
    QProgressBar *m_progress;
    QLabel *m_hint;
    Notice *m_headline;
    QLabel *m_details;
    TimeChart *m_chart;
    QWidget *m_chartPanel;
    Notice *m_scriptState;
    QPushButton *m_saveScript;
};

} // namespace joinwatch
