#include "app/search/alibaba/import.h"

#include "app/search/alibaba/alibaba_client.h"
#include "app/search/run_until_quit.h"
#include "models/core/text.h"

namespace joinwatch::alibaba {
namespace {

template <typename Result>
using Fetch = void (*)(Client &, const std::function<void(const Result &)> &, const OnFailure &);

template <typename Result>
Result waitFor(Fetch<Result> fetch, const SearchSettings &settings, const SecretProvider &keychain,
               const std::stop_token &stop)
{
    // Short enough for somebody who is waiting at a prompt, and long enough for a per-second quota.
    constexpr int mostRetries = 3;

    QEventLoop loop;
    Client client(settings, keychain);
    std::optional<Result> result;
    SearchError failure(Text::tr("The import was cancelled."));

    QTimer nextTry;
    nextTry.setSingleShot(true);
    int retries = 0;
    const auto onResult = [&](const Result &fetched) {
        result = fetched;
        loop.quit();
    };
    const OnFailure onFailure = [&](const SearchError &error) {
        if (error.kind == SearchError::Kind::Throttled && retries < mostRetries) {
            nextTry.start(std::clamp<Milliseconds>(error.retryAfter, Seconds(1 << retries++), Seconds(10)));
        } else {
            failure = error;
            loop.quit();
        }
    };
    QObject::connect(&nextTry, &QTimer::timeout, &loop,
                     [&] { attempt([&] { fetch(client, onResult, onFailure); }, onFailure); });
    nextTry.start(0);
    runUntilQuit(loop, stop);

    if (!result) {
        throw SearchError(failure);
    }
    return *result;
}

void fetchImport(Client &client, const std::function<void(const Import &)> &onImport, const OnFailure &onFailure)
{
    const auto onApplication = [=, &client](const Application &application) {
        const auto onSchema = [=, &client](const Schema &schema) {
            onImport(importOf(schema, client.settings()));
        };
        fetchSchema(client, application.versionId, onSchema, onFailure);
    };
    fetchApplication(client, onApplication, onFailure);
}

} // namespace

QStringList listApplications(const SearchSettings &settings, const SecretProvider &keychain,
                             const std::stop_token &stop)
{
    return waitFor<QStringList>(fetchApplicationNames, settings, keychain, stop);
}

Import importApplication(const SearchSettings &settings, const SecretProvider &keychain, const std::stop_token &stop)
{
    return waitFor<Import>(fetchImport, settings, keychain, stop);
}

} // namespace joinwatch::alibaba
