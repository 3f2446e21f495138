#include "app/commands/ask_secrets.h"

#include "app/login/resolve_login.h"
#include "app/platform/console.h"
#include "app/search/alibaba/credentials.h"
#include "models/core/error.h"
#include "models/core/text.h"

#include <QThread>

namespace joinwatch {
namespace {

std::optional<QString> askOnTerminal(const QString &account)
{
    const QString prompt = isAlibabaAccount(account) ? Text::tr("AccessKey for %1, as its id, a colon and its secret: ")
                                                     : Text::tr("Password for %1: ");
    return platform::readUnseen(prompt.arg(account));
}

/// Only the calling thread asks, so that no source stands still at a prompt.
std::unique_ptr<Secrets> secretsWithPrompt()
{
    return std::make_unique<Secrets>([mainThread = QThread::currentThread()](const QString &account) {
        return QThread::currentThread() == mainThread ? askOnTerminal(account) : std::nullopt;
    });
}

void askAhead(const std::function<void()> &findSecret)
{
    if (!platform::isInputATerminal()) {
        return;
    }
    try {
        findSecret();
    } catch (const Error &) {
        return; // The source meets the same failure, and reports it.
    }
}

void findSearchSecret(const SearchSettings &search, Secrets &secrets)
{
    const SecretProvider secret = searchSecretOf(search, secrets);
    if (search.kind == SearchKind::Alibaba) {
        alibaba::findCredentials(search.profile, alibaba::CredentialPlaces::ofUser(), secret);
    } else if (!search.user.isEmpty()) {
        secret({});
    }
}

} // namespace

std::unique_ptr<Secrets> secretsFor(const Pipeline &pipeline)
{
    return secretsFor(std::span(&pipeline, 1));
}

std::unique_ptr<Secrets> secretsFor(std::span<const Pipeline> pipelines)
{
    std::unique_ptr<Secrets> secrets = secretsWithPrompt();
    for (const Pipeline &pipeline : pipelines) {
        askAhead([&] { resolveLogin(pipeline.mysql, *secrets); });
        if (pipeline.search) {
            askAhead([&] { findSearchSecret(*pipeline.search, *secrets); });
        }
    }
    return secrets;
}

std::unique_ptr<Secrets> secretsFor(const SearchSettings &search)
{
    std::unique_ptr<Secrets> secrets = secretsWithPrompt();
    askAhead([&] { findSearchSecret(search, *secrets); });
    return secrets;
}

} // namespace joinwatch
