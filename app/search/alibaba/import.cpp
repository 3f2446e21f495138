#include "app/search/alibaba/import.h"

#include "app/search/alibaba/alibaba_client.h"

namespace joinwatch::alibaba {
namespace {

template <typename Fetch>
auto despiteThrottling(Client &client, const Fetch &fetch)
{
    // Short enough for somebody who is waiting at a prompt, and long enough for a per-second quota.
    constexpr int mostRetries = 3;
    for (int retries = 0;; ++retries) {
        try {
            return fetch();
        } catch (const SearchError &error) {
            if (error.kind != SearchError::Kind::Throttled || retries == mostRetries) {
                throw;
            }
            client.pause(std::clamp<Milliseconds>(error.retryAfter, Seconds(1 << retries), Seconds(10)));
        }
    }
}

} // namespace

QStringList listApplications(const SearchSettings &settings, const SecretProvider &keychain,
                             const std::stop_token &stop)
{
    Client client(settings, keychain, stop);
    return despiteThrottling(client, [&] { return fetchApplicationNames(client); });
}

ImportedLayout importApplication(const SearchSettings &settings, const SecretProvider &keychain,
                                 const std::stop_token &stop)
{
    Client client(settings, keychain, stop);
    const auto fetchLayout = [&] {
        return fetchSchema(client, fetchApplication(client).versionId);
    };
    return importOf(despiteThrottling(client, fetchLayout), settings);
}

} // namespace joinwatch::alibaba
