#include "app/login/terminal_prompt.h"

#include "app/login/secrets.h"
#include "models/core/text.h"

#include <QScopeGuard>

#ifdef Q_OS_WIN
#include <qt_windows.h>
#else
#include <termios.h>
#include <unistd.h>
#endif

#include <iostream>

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

} // namespace

std::optional<QString> askOnTerminal(const QString &account)
{
    if (!setTerminalEcho(false)) {
        return std::nullopt;
    }
    const auto restoreEcho = qScopeGuard([] { setTerminalEcho(true); });
    if (isAlibabaAccount(account)) {
        const QString form = Text::tr("Enter the Alibaba Cloud AccessKey as its id, a colon and its secret.");
        std::cerr << form.toLocal8Bit().constData() << '\n';
    }
    std::cerr << Text::tr("Password for %1: ").arg(account).toLocal8Bit().constData();
    std::string line;
    std::getline(std::cin, line);
    std::cerr << '\n';
    return QString::fromLocal8Bit(line);
}

} // namespace joinwatch
