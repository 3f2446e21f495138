#pragma once

#include <QString>

namespace joinwatch {

/// Puts an apostrophe before a text that a spreadsheet would run as a formula.
QString withoutFormula(const QString &text);

/// Any text as one cell of a CSV file, on one line and in UTF-8.
QByteArray csvCell(const QString &text);

} // namespace joinwatch
