#pragma once

#include "models/verify/verification.h"
#include "models/views/tone.h"

#include <QDialog>
#include <QTimeZone>

class QButtonGroup;
class QCheckBox;
class QLabel;
class QProgressBar;
class QPushButton;
class QSpinBox;

namespace joinwatch {

class LineLabel;
class RowsView;

/// Asks which documents to compare with MySQL, and shows the progress and then the wrong ones.
class VerifyDialog : public QDialog
{
    Q_OBJECT

public:
    VerifyDialog(const QString &pipeline, const QTimeZone &zone, QWidget *parent = nullptr);

    /// As if the user had chosen that and pressed Start. It does nothing while a comparison runs.
    void startOnChanges(Seconds since);

public slots:
    void showProgress(const joinwatch::VerifyProgress &progress);
    void showResult(const joinwatch::Verification &result);
    void showFailure(const QString &message);
    void showMessage(const QString &text, joinwatch::Tone tone);

signals:
    void startRequested(const joinwatch::VerifyRequest &request);
    void cancelRequested();
    /// The user has chosen the file, and has agreed to replace it if it exists.
    void saveRequested(const QString &path, const QByteArray &ids);

private:
    QWidget *newChoices();
    QLayout *newButtonRow();
    VerifyRequest request() const;
    void startOrCancel();
    void setRunning(bool isRunning);
    void chooseIdsFile(const QString &name, const QByteArray &ids);

    QTimeZone m_zone;
    bool m_isRunning = false;
    QByteArray m_ids;
    QByteArray m_undecidedIds;
    QButtonGroup *m_scope;
    QSpinBox *m_minutes;
    QSpinBox *m_sample;
    QCheckBox *m_fullSpeed;
    QWidget *m_choices;
    QPushButton *m_start;
    QProgressBar *m_bar;
    LineLabel *m_headline;
    QLabel *m_details;
    RowsView *m_documents;
    LineLabel *m_message;
    QPushButton *m_save;
    QPushButton *m_saveUndecided;
};

} // namespace joinwatch
