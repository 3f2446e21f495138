#pragma once

#include "models/core/error.h"
#include "models/core/text.h"

namespace joinwatch {

/// Runs a worker thread's job, and hands whatever it throws to `onFailure` as an Error, since an exception that leaves
/// a thread ends the program. Returns whether the job succeeded.
template <typename Job, typename Handler>
bool attempt(const Job &job, const Handler &onFailure)
{
    try {
        job();
        return true;
    } catch (const Error &error) {
        onFailure(error);
    } catch (const std::exception &exception) {
        onFailure(Error(Text::tr("JoinWatch failed unexpectedly: %1").arg(QString::fromUtf8(exception.what()))));
    }
    return false;
}

/// For a job whose failure is reported elsewhere.
template <typename Job>
bool attempt(const Job &job)
{
    return attempt(job, [](const Error &) {});
}

} // namespace joinwatch
