#include "app/recording/playback.h"

#include "models/core/error.h"

namespace joinwatch {

Playback::Playback(Recording recording, QObject *parent)
    : Source(parent)
    , m_recording(std::move(recording))
{
    connect(&m_turns, &QTimer::timeout, this, &Playback::reportNextBlock);
}

void Playback::start()
{
    emit updated(replayedStateOf(m_recording));
    m_turns.start(0);
}

void Playback::finish()
{
    m_turns.stop();
    m_recording.blocks.clear();
    emit finished();
}

void Playback::reportNextBlock()
{
    if (m_nextBlock == m_recording.blocks.size()) {
        finish();
        return;
    }
    try {
        emit updated(samplesOf(m_recording, m_nextBlock++));
    } catch (const Error &error) {
        m_turns.stop();
        emit failed(error.message());
    }
}

} // namespace joinwatch
