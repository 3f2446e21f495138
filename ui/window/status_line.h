#pragma once

#include "models/views/tone.h"

#include <QStatusBar>
#include <QTimer>

namespace joinwatch {

class LineLabel;
struct Scene;

/// The range and method on the left; on the right JoinWatch's own load, or for a few seconds a message.
class StatusLine : public QStatusBar
{
    Q_OBJECT

public:
    explicit StatusLine(QWidget *parent = nullptr);

    void setScene(const Scene &scene);
    /// For a page that has no scene.
    void setCaption(const QString &text);
    void setRecordingState(const QString &text);
    void showBriefly(const QString &message, Tone tone);

private:
    void showState();

    LineLabel *m_range;
    LineLabel *m_message;
    LineLabel *m_state;
    QString m_load;
    QString m_recording;
    QTimer m_messageTimer;
};

} // namespace joinwatch
