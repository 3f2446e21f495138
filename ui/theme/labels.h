#pragma once

#include "ui/theme/theme.h"

#include <QWidget>

#include <optional>

class QLabel;

namespace joinwatch {

/// One line that is always plain text, and that is elided rather than widen its window.
class LineLabel : public QWidget
{
    Q_OBJECT

public:
    LineLabel(Type type, QPalette::ColorRole role, QWidget *parent = nullptr);

    /// With a tone, its mark comes first.
    void setText(const QString &text, std::optional<Tone> tone = {});
    QString text() const { return m_text; }

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    Type m_type;
    QString m_text;
    std::optional<Tone> m_tone;
};

/// A label that wraps, can be selected, and is never taken for HTML.
QLabel *newParagraph(Type type, QPalette::ColorRole role);

} // namespace joinwatch
