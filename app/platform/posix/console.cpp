#include "app/platform/console.h"

#include <termios.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <map>

namespace joinwatch::platform {
namespace {

using SignalHandler = void (*)(int);

std::atomic<bool> stopWasRequested;

void noteStopRequest(int)
{
    stopWasRequested = true;
    catchStopRequest(false);
}

/// False when standard input is not a terminal.
bool setTerminalEcho(bool on)
{
    termios mode{};
    if (tcgetattr(STDIN_FILENO, &mode) != 0) {
        return false;
    }
    mode.c_lflag = on ? mode.c_lflag | ECHO : mode.c_lflag & ~ECHO;
    return tcsetattr(STDIN_FILENO, TCSANOW, &mode) == 0;
}

void restoreEchoAndEnd(int signalNumber)
{
    setTerminalEcho(true);
    std::signal(signalNumber, SIG_DFL);
    std::raise(signalNumber);
}

/// While it lives, a signal that ends the process first turns the terminal's echo back on.
class EchoRestorer
{
public:
    EchoRestorer()
    {
        handle(SIGINT, restoreEchoAndEnd);
        handle(SIGTERM, restoreEchoAndEnd);
        handle(SIGQUIT, restoreEchoAndEnd);
        handle(SIGTSTP, SIG_IGN); // After Ctrl+Z and fg, the shell would leave the echo on.
    }

    ~EchoRestorer()
    {
        setTerminalEcho(true);
        for (const auto &[signalNumber, handler] : m_earlier) {
            std::signal(signalNumber, handler);
        }
    }

    Q_DISABLE_COPY_MOVE(EchoRestorer)

private:
    void handle(int signalNumber, SignalHandler handler)
    {
        m_earlier[signalNumber] = std::signal(signalNumber, handler);
    }

    std::map<int, SignalHandler> m_earlier;
};

} // namespace

std::optional<QString> writeOutput(const QByteArray &utf8)
{
    const auto size = static_cast<std::size_t>(utf8.size());
    if (std::fwrite(utf8.constData(), 1, size, stdout) != size || std::fflush(stdout) != 0) {
        return qt_error_string(errno);
    }
    return std::nullopt;
}

void writeMessage(const QString &text)
{
    std::fputs(qPrintable(text), stderr);
}

bool canShowMessages()
{
    return true;
}

bool isInputATerminal()
{
    return isatty(STDIN_FILENO) != 0;
}

std::optional<QString> readUnseen(const QString &prompt)
{
    const EchoRestorer restorer;
    if (!setTerminalEcho(false)) {
        return std::nullopt;
    }
    writeMessage(prompt);
    std::string line;
    std::getline(std::cin, line);
    writeMessage(QStringLiteral("\n"));
    return QString::fromLocal8Bit(line);
}

void reportFailedWrites()
{
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

void catchStopRequest(bool on)
{
    const SignalHandler handler = on ? noteStopRequest : SIG_DFL;
    std::signal(SIGINT, handler);
    std::signal(SIGTERM, handler);
}

bool takeStopRequest()
{
    return stopWasRequested.exchange(false);
}

} // namespace joinwatch::platform
