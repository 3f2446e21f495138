#include "app/login/terminal_prompt.h"

#include "app/login/secrets.h"
#include "models/core/text.h"

#ifdef Q_OS_WIN
#include <qt_windows.h>
#else
#include <termios.h>
#include <unistd.h>
#endif

#include <csignal>
#include <iostream>
#include <map>

namespace joinwatch {
namespace {

/// False when standard input is not a terminal.
bool setTerminalEcho(bool on)
{
#ifdef Q_OS_WIN
    const HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    DWORD mode = 0;
    return GetConsoleMode(input, &mode)
           && SetConsoleMode(input, on ? mode | ENABLE_ECHO_INPUT : mode & ~ENABLE_ECHO_INPUT);
#else
    termios mode{};
    if (tcgetattr(STDIN_FILENO, &mode) != 0) {
        return false;
    }
    mode.c_lflag = on ? mode.c_lflag | ECHO : mode.c_lflag & ~ECHO;
    return tcsetattr(STDIN_FILENO, TCSANOW, &mode) == 0;
#endif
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
#ifndef Q_OS_WIN
        handle(SIGQUIT, restoreEchoAndEnd);
        handle(SIGTSTP, SIG_IGN); // After Ctrl+Z and fg, the shell would leave the echo on.
#endif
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
    using Handler = void (*)(int);

    void handle(int signalNumber, Handler handler) { m_earlier[signalNumber] = std::signal(signalNumber, handler); }

    std::map<int, Handler> m_earlier;
};

} // namespace

std::optional<QString> askOnTerminal(const QString &account)
{
    const EchoRestorer restorer;
    if (!setTerminalEcho(false)) {
        return std::nullopt;
    }
    const QString prompt = isAlibabaAccount(account) ? Text::tr("AccessKey for %1, as its id, a colon and its secret: ")
                                                     : Text::tr("Password for %1: ");
    std::cerr << qPrintable(prompt.arg(account));
    std::string line;
    std::getline(std::cin, line);
    std::cerr << '\n';
    return QString::fromLocal8Bit(line);
}

} // namespace joinwatch
