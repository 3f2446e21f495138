#pragma once

#include <QStringList>

#include <variant>

namespace joinwatch {

// Each is defined beside its wording, so that a new code rebuilds only its users. Recordings store them by number.
enum class CountingCause : quint16;
enum class ServerCause : quint16;
enum class SearchCause : quint16;
enum class BlindSpotCause : quint16;

/// Why something is so: a code and its arguments. It is worded only when shown, in the reader's language.
struct Cause
{
    /// With no code, the one argument is the whole text: an error's own words, or a cause in a format 1 recording.
    using Code = std::variant<std::monostate, CountingCause, ServerCause, SearchCause, BlindSpotCause>;

    Cause() = default;
    Cause(const Code &causeCode, QStringList causeArguments = {})
        : code(causeCode)
        , arguments(std::move(causeArguments))
    {}
    Cause(const QString &text)
        : arguments(text.isEmpty() ? QStringList() : QStringList{text})
    {}
    Cause(const char *text)
        : Cause(QString::fromUtf8(text))
    {}

    bool isEmpty() const { return code.index() == 0 && arguments.isEmpty(); }
    bool is(const Code &other) const { return code == other; }
    bool operator==(const Cause &) const = default;

    Code code;
    QStringList arguments; ///< Names, numbers and servers' messages; never key values or SQL literals.
};

/// As whole sentences. Empty for an empty cause.
QString describe(const Cause &cause);

} // namespace joinwatch
