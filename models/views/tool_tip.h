#pragma once

#include <QString>

namespace joinwatch {

/// Qt guesses whether a tool tip is HTML. This makes it so, which wraps long lines and keeps markup in names as text.
inline QString plainToolTip(const QString &text)
{
    return text.isEmpty() ? QString() : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace joinwatch
