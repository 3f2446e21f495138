#pragma once

#include "models/core/error.h"
#include "models/core/time.h"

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

    /// What is wrong with the set-up, where doctor has a fix for it.
    enum class Fault {
        Other,
        Certificate, ///< `subject` is its fingerprint.
        PlainHttp,
        NoUser,
        Secret,
        Permission, ///< With Alibaba Cloud, `subject` is the policy that grants it.
        ElasticsearchPrivilege,
        AwsPolicy,
        NoIndex,
        ClosedIndex,
        Clock,
    };

    explicit SearchError(const QString &message, Kind errorKind = Kind::Passing, Milliseconds wait = {})
        : Error(message)
        , kind(errorKind)
        , retryAfter(wait)
    {}

    SearchError(const QString &message, Kind errorKind, Fault errorFault, QString faultSubject = {})
        : Error(message)
        , kind(errorKind)
        , fault(errorFault)
        , subject(std::move(faultSubject))
    {}

    Kind kind;
    Milliseconds retryAfter{}; ///< The wait that the server asked for, if any.
    Fault fault = Fault::Other;
    QString subject;
};

/// A failure of any kind, as one that the search side can act on.
inline SearchError asSearchError(const std::exception &exception)
{
    const auto *error = dynamic_cast<const SearchError *>(&exception);
    return error ? *error : SearchError(QString::fromUtf8(exception.what()));
}

} // namespace joinwatch
