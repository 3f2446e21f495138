#pragma once

#include <QString>

#include <optional>

namespace joinwatch::platform {

/// Writes UTF-8 to stdout, unchanged if that is a file or a pipe. Gives the cause if not all of it arrives.
std::optional<QString> writeOutput(const QByteArray &utf8);

/// Writes to stderr.
void writeMessage(const QString &text);

/// False when there is no stderr, as in a program that Explorer has started.
bool canShowMessages();

/// Whether somebody could type an answer.
bool isInputATerminal();

/// Asks on stderr, and reads a line without showing it. Yields nothing, at once, unless stdin is a terminal.
/// Ctrl+C ends the process, and leaves the terminal as it was.
std::optional<QString> readUnseen(const QString &prompt);

/// Makes a closed pipe or a file size limit fail the write that met it, where it would end the process in silence.
void reportFailedWrites();

/// While this is on, the next Ctrl+C, SIGTERM or closing of a Windows console is only noted. A second ends the process.
void catchStopRequest(bool on);

/// True once for each request that was noted.
bool takeStopRequest();

} // namespace joinwatch::platform
