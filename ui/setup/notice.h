#pragma once

#include "models/views/tone.h"

#include <QWidget>

#include <functional>

class QBoxLayout;
class QLabel;

namespace joinwatch {

/// An inline message with buttons for what can be done about it. It takes no room while it has no text.
class Notice : public QWidget
{
    Q_OBJECT

public:
    explicit Notice(QWidget *parent = nullptr);

    /// Also removes the buttons.
    void setText(const QString &text, Tone tone = Tone::Neutral);
    void addButton(const QString &text, const std::function<void()> &action);
    QString text() const;

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    QBoxLayout *m_layout;
    QLabel *m_label;
    Tone m_tone = Tone::Neutral;
};

} // namespace joinwatch
