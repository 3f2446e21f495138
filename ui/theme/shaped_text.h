#pragma once

#include "ui/theme/theme.h"

#include <QTextLine>

namespace joinwatch {

/// The text as one line, shortened if it is wider than `room`. Valid until the next call.
/// Shaping takes longer than drawing, and most labels are the same from frame to frame, so recent lines are kept.
QTextLine shapedLine(const QString &text, Type type, qreal room = qInf(), Qt::TextElideMode elision = Qt::ElideRight);

} // namespace joinwatch
