#pragma once

#include "app/recording/recording.h"
#include "app/source.h"

#include <QTimer>

namespace joinwatch {

/// Reports a recording that has been read, one block in each turn of the event loop, and then finishes.
class Playback : public Source
{
    Q_OBJECT

public:
    explicit Playback(Recording recording, QObject *parent = nullptr);

    void start() override;
    void finish() override;

signals:
    /// A block is damaged. Nothing follows, not even finished().
    void failed(const QString &message);

private:
    void reportNextBlock();

    Recording m_recording;
    qsizetype m_nextBlock = 0;
    QTimer m_turns{this};
};

} // namespace joinwatch
