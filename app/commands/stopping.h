#pragma once

#include "app/source.h"

#include <QTimer>

namespace joinwatch {

/// While it lives, the first Ctrl+C or SIGTERM is a request to stop; a second one ends the process.
class StopRequest : public QObject
{
    Q_OBJECT

public:
    StopRequest();
    ~StopRequest() override;

signals:
    void received();

private:
    QTimer m_poll;
};

/// Starts the source, and returns when it has finished. Ctrl+C and SIGTERM finish it early, and it then gets half a
/// second. Gives false if that was not enough.
bool runUntilFinished(Source &source);

/// Ends the process with `exitCode` if it still runs after `grace`. Call it once the work is done and stored: what can
/// hold up the rest is a DNS look-up or a hung mount, which nothing interrupts.
void exitAtTheLatest(int exitCode, Milliseconds grace = Milliseconds(200));

} // namespace joinwatch
