#pragma once

#include <QString>

namespace joinwatch {

/// Why N of a change is not exact, from the least doubt to the most.
enum class Inexact : quint8 { No, Unsettled, Broken, Unanchored, Overflowed, Unindexed, Unanswered, Keyless };

/// `lookUpProblem` says why the last look-up failed, if it did.
QString explain(Inexact inexact, const QString &lookUpProblem);

} // namespace joinwatch
