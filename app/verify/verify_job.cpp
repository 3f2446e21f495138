#include "app/verify/verify_job.h"

#include "app/login/resolve_login.h"
#include "app/verify/verifier.h"
#include "models/core/text.h"

namespace joinwatch {

VerifyJob::VerifyJob(const Pipeline &pipeline, const VerifyRequest &request, std::shared_ptr<Secrets> secrets,
                     QObject *parent)
    : QObject(parent)
    , m_thread([this, pipeline, request, logins = std::move(secrets)](const std::stop_token &stop) {
        try {
            QMetaObject::invokeMethod(
                this, [this, result = run(pipeline, request, *logins, stop)] { emit finished(result); });
        } catch (const std::exception &error) {
            QMetaObject::invokeMethod(this,
                                      [this, message = QString::fromUtf8(error.what())] { emit failed(message); });
        }
    })
{}

Verification VerifyJob::run(const Pipeline &pipeline, const VerifyRequest &request, Secrets &secrets,
                            const std::stop_token &stop)
{
    if (!pipeline.search) {
        throw Error(Text::tr("The pipeline has no [search] section, so there is no index to compare."));
    }
    interruptMysqlOn(stop);
    ServerClock clock;
    Server server([&] { return resolveLogin(pipeline.mysql, secrets); }, clock, [](TimeRange) {}, stop);
    server.connect();
    const std::unique_ptr<SearchBackend> search =
        makeSearchBackend(pipeline, {.lookBack = {}}, clock, searchSecretOf(*pipeline.search, secrets), stop);
    SearchReport report;
    search->poll(report, std::nullopt);

    const auto tell = [this](const VerifyProgress &progress) {
        QMetaObject::invokeMethod(this, [this, progress] { emit progressed(progress); });
    };
    return verify::Verifier(pipeline, request, server, *search, std::move(report), tell).run();
}

} // namespace joinwatch
