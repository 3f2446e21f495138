#pragma once

#include <QCoreApplication>
#include <QPointer>
#include <QThreadPool>

namespace joinwatch {

/// Does `work` on the pool. Then, on the GUI thread and only if `receiver` still exists, gives its result to `onDone`
/// or the message of what it threw to `onError`.
template <typename Work, typename OnDone, typename OnError>
void inBackground(QThreadPool &pool, QObject *receiver, const Work &work, const OnDone &onDone, const OnError &onError)
{
    pool.start([=, receiver = QPointer(receiver)] {
        const auto answer = [&receiver](const auto &handle, const auto &outcome) {
            QMetaObject::invokeMethod(QCoreApplication::instance(), [=] {
                if (receiver) {
                    handle(outcome);
                }
            });
        };
        try {
            answer(onDone, work());
        } catch (const std::exception &error) {
            answer(onError, QString::fromUtf8(error.what()));
        }
    });
}

} // namespace joinwatch
