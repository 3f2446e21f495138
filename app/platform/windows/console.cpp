#include "app/platform/console.h"

#include <QScopeGuard>

#include <windows.h>

#include <array>
#include <atomic>

namespace joinwatch::platform {
namespace {

std::atomic<bool> catchesStopRequest;
std::atomic<bool> stopWasRequested;
std::atomic<DWORD> modeBeforePrompt;

bool isConsole(HANDLE stream)
{
    DWORD mode = 0;
    return GetConsoleMode(stream, &mode);
}

/// A console takes UTF-16, and then shows Chinese whatever its code page is. Gives false on failure.
bool writeTo(DWORD standardStream, const QByteArray &utf8)
{
    const HANDLE stream = GetStdHandle(standardStream);
    DWORD written = 0;
    if (isConsole(stream)) {
        const QString text = QString::fromUtf8(utf8).replace(u'\n', QStringLiteral("\r\n"));
        return WriteConsoleW(stream, text.utf16(), text.size(), &written, nullptr);
    }
    return WriteFile(stream, utf8.constData(), utf8.size(), &written, nullptr) && written == utf8.size();
}

// Windows calls these two on a thread of their own. After FALSE, it ends the process.

BOOL WINAPI noteStopRequest(DWORD event)
{
    if (!catchesStopRequest.exchange(false)) {
        return FALSE;
    }
    stopWasRequested = true;
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        Sleep(INFINITE); // The console is closing, and the process lives only until this returns, or for five seconds.
    }
    return TRUE;
}

BOOL WINAPI restoreInputModeAndEnd(DWORD)
{
    SetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), modeBeforePrompt);
    ExitProcess(STATUS_CONTROL_C_EXIT);
}

/// Nothing if Ctrl+C broke the line off.
std::optional<QString> readConsoleLine(HANDLE input)
{
    QString line;
    while (!line.endsWith(u'\n')) {
        std::array<QChar, 256> typed;
        DWORD count = 0;
        if (!ReadConsoleW(input, typed.data(), typed.size(), &count, nullptr) || count == 0) {
            return std::nullopt;
        }
        line.append(typed.data(), count);
    }
    return line.remove(u'\r').remove(u'\n');
}

} // namespace

std::optional<QString> writeOutput(const QByteArray &utf8)
{
    if (!writeTo(STD_OUTPUT_HANDLE, utf8)) {
        return qt_error_string().remove(u'.');
    }
    return std::nullopt;
}

void writeMessage(const QString &text)
{
    writeTo(STD_ERROR_HANDLE, text.toUtf8());
}

bool canShowMessages()
{
    return GetFileType(GetStdHandle(STD_ERROR_HANDLE)) != FILE_TYPE_UNKNOWN;
}

// isatty() would also say so of NUL, which a scheduled task reads from.
bool isInputATerminal()
{
    return isConsole(GetStdHandle(STD_INPUT_HANDLE));
}

std::optional<QString> readUnseen(const QString &prompt)
{
    const HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    DWORD mode = 0;
    if (!GetConsoleMode(input, &mode)) {
        return std::nullopt;
    }
    modeBeforePrompt = mode;
    SetConsoleCtrlHandler(restoreInputModeAndEnd, TRUE);
    const auto removeHandler = qScopeGuard([] { SetConsoleCtrlHandler(restoreInputModeAndEnd, FALSE); });
    if (!SetConsoleMode(input, (mode | ENABLE_LINE_INPUT | ENABLE_PROCESSED_INPUT) & ~ENABLE_ECHO_INPUT)) {
        return std::nullopt;
    }
    writeMessage(prompt);
    const std::optional<QString> line = readConsoleLine(input);
    SetConsoleMode(input, mode);
    writeMessage(QStringLiteral("\n"));
    if (!line) {
        ExitProcess(STATUS_CONTROL_C_EXIT); // Waiting for the handler would leave time to try an empty password.
    }
    return line;
}

// Such a write already fails on Windows.
void reportFailedWrites() {}

void catchStopRequest(bool on)
{
    catchesStopRequest = on;
    // Removing the handler would wait for one that is running.
    [[maybe_unused]] static const bool isHandled = SetConsoleCtrlHandler(noteStopRequest, TRUE);
}

bool takeStopRequest()
{
    return stopWasRequested.exchange(false);
}

} // namespace joinwatch::platform
