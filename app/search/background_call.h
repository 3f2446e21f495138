#pragma once

#include "app/search/search_error.h"

#include <QObject>

#include <stop_token>
#include <thread>

namespace joinwatch {

/// Runs something that may block, such as asking the keychain, on a thread of its own. Destruction stops it.
class BackgroundCall : public QObject
{
public:
    /// May block until `stop`. Returns what to do next, on this object's thread.
    using Work = std::function<OnDone(const std::stop_token &stop)>;

    using QObject::QObject;

    /// What either step throws goes to `onFailure`.
    void run(const Work &work, const OnFailure &onFailure);
    /// Drops the outcome of the call under way.
    void cancel() { m_thread.request_stop(); }

private:
    std::jthread m_thread;
};

} // namespace joinwatch
