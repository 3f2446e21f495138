#pragma once

#include <QString>

namespace joinwatch {

/// What a word before an opening parenthesis does.
enum class FunctionKind {
    Pure,    ///< A keyword, a type, or a built-in function of its arguments alone.
    Varying, ///< Harmless, but it depends on the clock, on chance or on the order in which rows are read.
    Unknown, ///< It may wait, lock, write, or depend on the session.
};

FunctionKind kindOfFunction(const QString &name);

} // namespace joinwatch
