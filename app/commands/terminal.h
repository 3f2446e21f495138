#pragma once

#include <QByteArray>
#include <QString>

namespace joinwatch {

/// Writes a command's result to stdout. Throws Error if not all of it arrives.
void printResult(const QByteArray &result);

/// Writes a line to stderr, after the program's name.
void printMessage(const QString &message);

} // namespace joinwatch
