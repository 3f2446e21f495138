#pragma once

#include "models/views/tone.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace joinwatch {

struct Scene;

/// The status, and the one or two sentences that explain it.
class VerdictBanner : public QWidget
{
    Q_OBJECT

public:
    explicit VerdictBanner(QWidget *parent = nullptr);

    void setScene(const Scene &scene);
    /// For the thing to do now. It is hidden while `text` is empty.
    void setButton(const QString &text);

signals:
    void buttonClicked();

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    QLabel *m_headline;
    QLabel *m_detail;
    QLabel *m_action;
    QPushButton *m_button;
    Tone m_tone = Tone::Unknown;
    QString m_status;
    QString m_moment; ///< Empty for the present.
};

} // namespace joinwatch
