#include "app/commands/stopping.h"

#include "app/platform/console.h"

#include <QCoreApplication>
#include <QEventLoop>

#include <cstdlib>
#include <thread>

namespace joinwatch {
namespace {

/// Leaves time to write the result within a second of the signal.
constexpr Milliseconds patienceWhenStopped{500};
constexpr Milliseconds stopPollInterval{50};

} // namespace

StopRequest::StopRequest()
{
    // A handler may not call into Qt, and polling its flag works on every platform.
    platform::catchStopRequest(true);
    connect(&m_poll, &QTimer::timeout, this, [this] {
        if (platform::takeStopRequest()) {
            emit received();
        }
    });
    m_poll.start(stopPollInterval);
}

StopRequest::~StopRequest()
{
    platform::catchStopRequest(false);
}

bool runUntilFinished(Source &source)
{
    QEventLoop loop;
    const StopRequest stop;
    QObject::connect(&source, &Source::finished, &loop, &QEventLoop::quit, Qt::QueuedConnection);
    QObject::connect(&stop, &StopRequest::received, &loop, [&] {
        source.finish();
        QTimer::singleShot(patienceWhenStopped, &loop, [&loop] { loop.exit(EXIT_FAILURE); });
    });
    source.start();
    const bool hasFinished = loop.exec() == EXIT_SUCCESS;
    QCoreApplication::sendPostedEvents(); // Reports that were on their way when patience ran out.
    return hasFinished;
}

void exitAtTheLatest(int exitCode, Milliseconds grace)
{
    std::thread([exitCode, grace] {
        std::this_thread::sleep_for(grace);
        std::_Exit(exitCode);
    }).detach();
}

} // namespace joinwatch
