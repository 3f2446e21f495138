#pragma once

#include <QEventLoop>

#include <stop_token>

namespace joinwatch {

/// Runs the loop until it is told to quit, or another thread requests a stop.
inline void runUntilQuit(QEventLoop &loop, const std::stop_token &stop)
{
    const auto quit = [&loop] {
        QMetaObject::invokeMethod(&loop, &QEventLoop::quit, Qt::QueuedConnection);
    };
    const std::stop_callback onStop(stop, quit);
    loop.exec();
}

} // namespace joinwatch
