#include "app/login/keychain.h"

#include "models/core/text.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QThread>

#include <qt6keychain/keychain.h>

#include <functional>

namespace joinwatch::keychain {
namespace {

using Outcome = std::optional<QString>;
using Promise = std::shared_ptr<std::promise<Outcome>>;

/// QtKeychain queues all jobs on the thread that first used it, and that thread needs an event loop.
QObject *jobContext()
{
    static auto *const thread = new QThread;
    static QObject *const context = [] {
        auto *object = new QObject;
        thread->setObjectName(QStringLiteral("keychain"));
        object->moveToThread(thread);
        thread->start();
        // Its loop must end before the application does, but a keychain that hangs must not hold up quitting.
        qAddPostRoutine([] {
            thread->quit();
            thread->wait(std::chrono::milliseconds(100));
        });
        return object;
    }();
    return context;
}

std::future<Outcome> runJob(const Outcome &withoutKeychain, std::function<void(const Promise &)> start)
{
    const auto promise = std::make_shared<std::promise<Outcome>>();
    std::future<Outcome> outcome = promise->get_future();
    if (mayExist()) {
        QMetaObject::invokeMethod(jobContext(), [start = std::move(start), promise] { start(promise); });
    } else {
        promise->set_value(withoutKeychain);
    }
    return outcome;
}

QString serviceName()
{
    return QStringLiteral("JoinWatch");
}

} // namespace

bool mayExist()
{
#if defined(Q_OS_WIN) || defined(Q_OS_MACOS)
    return true;
#else
    // Without a session bus, asking would make D-Bus try to launch one.
    const QString address = qEnvironmentVariable("DBUS_SESSION_BUS_ADDRESS");
    if (!address.isEmpty()) {
        return address != u"disabled:";
    }
    const QString runtimeFolder = qEnvironmentVariable("XDG_RUNTIME_DIR");
    return !runtimeFolder.isEmpty() && QFileInfo::exists(runtimeFolder + QStringLiteral("/bus"));
#endif
}

std::future<Outcome> read(const QString &account)
{
    return runJob(std::nullopt, [account](const Promise &promise) {
        auto *job = new QKeychain::ReadPasswordJob(serviceName());
        job->setKey(account);
        QObject::connect(job, &QKeychain::Job::finished, [job, promise] {
            promise->set_value(job->error() == QKeychain::NoError ? Outcome(job->textData()) : std::nullopt);
        });
        job->start();
    });
}

std::future<Outcome> write(const QString &account, const QString &secret)
{
    return runJob(Text::tr("There is no keychain in this session."), [account, secret](const Promise &promise) {
        auto *job = new QKeychain::WritePasswordJob(serviceName());
        job->setKey(account);
        job->setTextData(secret);
        QObject::connect(job, &QKeychain::Job::finished, [job, promise] {
            promise->set_value(job->error() == QKeychain::NoError ? std::nullopt : Outcome(job->errorString()));
        });
        job->start();
    });
}

} // namespace joinwatch::keychain
