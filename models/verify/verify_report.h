#pragma once

#include "models/core/masking.h"
#include "models/verify/verification.h"
#include "models/views/details.h"

#include <QTimeZone>

namespace joinwatch {

QString progressText(const VerifyProgress &progress);

/// One sentence that says how it came out.
QString headlineOf(const Verification &result);
Tone toneOf(const Verification &result);
/// What follows the headline, a paragraph each. None holds a key.
QStringList paragraphsOf(const Verification &result, const QTimeZone &zone);

DetailLayout wrongDocumentsLayout();
std::vector<TableRow> wrongDocumentRows(const Verification &result, const QTimeZone &zone);

QByteArray verifyText(const Verification &result, const QTimeZone &zone, Masking masking);
QByteArray verifyJson(const Verification &result, Masking masking);

} // namespace joinwatch
