#pragma once

#include "models/incidents/post_mortem.h"

namespace joinwatch {

/// By the file's extension: true for .pdf, false for .md or no name at all. Throws Error for any other.
bool isPdfName(const QString &path);

/// The text on A4 pages, followed by the charts. It needs a QApplication, for which the offscreen platform will do.
QByteArray renderPostMortem(const Observation &observation, const PostMortem &postMortem, const TicketStyle &style);

} // namespace joinwatch
