#include "app/commands/terminal.h"

#include "models/core/error.h"
#include "models/core/text.h"

#include <cerrno>
#include <csignal>
#include <cstdio>

#ifdef Q_OS_WIN
#include <io.h>
#else
#include <unistd.h>
#endif

namespace joinwatch {

void printResult(const QByteArray &result)
{
    const auto size = static_cast<std::size_t>(result.size());
    if (std::fwrite(result.constData(), 1, size, stdout) != size || std::fflush(stdout) != 0) {
        const QString cause = qt_error_string(errno);
        throw Error(Text::tr("The result could not be written: %1.").arg(cause));
    }
}

void printMessage(const QString &message)
{
    std::fprintf(stderr, "joinwatch: %s\n", qPrintable(message));
}

bool isInputATerminal()
{
    return isatty(fileno(stdin)) != 0;
}

void reportFailedWrites()
{
#ifndef Q_OS_WIN
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
#endif
}

} // namespace joinwatch
