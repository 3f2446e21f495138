#include "app/search/background_call.h"

namespace joinwatch {

void BackgroundCall::run(const Work &work, const OnFailure &onFailure)
{
    m_thread = std::jthread([this, work, onFailure](const std::stop_token &stop) {
        OnDone next;
        attempt([&] { next = work(stop); },
                [&](const SearchError &error) {
                    next = [=] {
                        onFailure(error);
                    };
                });
        const auto deliver = [next, onFailure, stop] {
            if (!stop.stop_requested()) {
                attempt(next, onFailure);
            }
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    });
}

} // namespace joinwatch
