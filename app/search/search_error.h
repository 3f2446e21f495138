#pragma once

#include "models/core/error.h"
#include "models/core/time.h"

#include <functional>

namespace joinwatch {

/// A failed request to the search side, with what the caller should do about it.
class SearchError : public Error
{
public:
    enum class Kind {
        Passing,      ///< Try again soon.
        UnknownHost,  ///< Try again soon, but the name may be wrong.
        Rejected,     ///< The server is well, and will never accept this request.
        Throttled,    ///< Send nothing for a while.
        Denied,       ///< Needs a permission, or a change in a file.
        LoginRefused, ///< Needs a secret that the user can type.
    };

    explicit SearchError(const QString &message, Kind errorKind = Kind::Passing, Milliseconds wait = {})
        : Error(message)
        , kind(errorKind)
        , retryAfter(wait)
    {}

    Kind kind;
    Milliseconds retryAfter; ///< The wait that the server asked for, if any.
};

using OnDone = std::function<void()>;
using OnFailure = std::function<void(const SearchError &)>;

/// Runs one step of an asynchronous job, and hands what it throws to `onFailure`.
inline void attempt(const OnDone &step, const OnFailure &onFailure)
{
    try {
        step();
    } catch (const SearchError &error) {
        onFailure(error);
    } catch (const Error &error) {
        onFailure(SearchError(error.message()));
    }
}

} // namespace joinwatch
