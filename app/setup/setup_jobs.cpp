#include "app/setup/setup_jobs.h"

#include "app/doctor/doctor.h"
#include "app/login/resolve_login.h"
#include "app/mysql/tls.h"
#include "app/search/alibaba/import.h"
#include "app/setup/discovery.h"
#include "app/setup/draft_file.h"
#include "app/setup/search_discovery.h"
#include "app/setup/sql_import.h"
#include "models/core/text.h"

#include <QDir>

namespace joinwatch {
namespace {

Pipeline withEveryJoin(SetupDraft draft)
{
    for (JoinChoice &choice : draft.joins) {
        choice.chosen = true;
    }
    return draft.pipeline();
}

SetupAnswer::Result askMysql(SetupJob job, const SetupDraft &draft, Secrets &secrets)
{
    const Login login = resolveLogin(draft.mysql, secrets);
    Connection connection(login);
    if (job == SetupJob::ReadSchema) {
        return outlineSchema(connection, draft.mysql.database);
    }
    if (job == SetupJob::MeasureJoins) {
        return measureJoins(connection, withEveryJoin(draft));
    }
    if (job == SetupJob::ReadPasted) {
        return importConfig(connection, readSyncConfig(draft.pasted.toUtf8(), QDir::homePath()), draft.mysql);
    }
    return ServerOutline{Text::tr("%1 at %2").arg(connection.version().text(), login.address()),
                         listDatabases(connection)};
}

SetupAnswer::Result askAlibaba(SetupJob job, const SearchSettings &search, Secrets &secrets,
                               const std::stop_token &stop)
{
    const SecretProvider secret = searchSecretOf(search, secrets);
    if (job == SetupJob::Import) {
        return alibaba::importApplication(search, secret, stop);
    }
    return ApplicationList{alibaba::listApplications(search, secret, stop)};
}

SetupAnswer::Result resultOfJob(const SetupRequest &request, const Secrets &known, const std::stop_token &stop)
{
    if (request.job == SetupJob::Save) {
        return saveDraft(request.draft, request.mayReplace);
    }
    const SetupDraft draft = withAbsolutePaths(request.draft);
    const std::unique_ptr<Secrets> secrets = known.fork();
    for (const auto &[account, secret] : typedSecretsOf(draft)) {
        secrets->remember(account, secret);
    }
    switch (request.job) {
    case SetupJob::Check:
        return runDoctor(draft.pipeline(), *secrets, stop);
    case SetupJob::ListIndexes:
        return listIndexes(draft.openSearch, *secrets, stop);
    case SetupJob::LearnFields:
        return discoverFields(draft.pipeline(), *secrets, stop);
    case SetupJob::ListApplications:
    case SetupJob::Import:
        return askAlibaba(request.job, draft.alibaba, *secrets, stop);
    default:
        return askMysql(request.job, draft, *secrets);
    }
}

/// Given that the job has succeeded. Doctor succeeds whatever it finds, and saving logs in nowhere.
std::map<QString, QString> secretsProvenBy(const SetupRequest &request)
{
    if (request.job == SetupJob::Check || request.job == SetupJob::Save) {
        return {};
    }
    const bool askedSearch = request.job == SetupJob::ListApplications || request.job == SetupJob::Import
                             || request.job == SetupJob::ListIndexes;
    SetupDraft used = request.draft;
    if (askedSearch) {
        used.secrets.mysqlPassword.clear();
    } else {
        used.searchKind.reset();
    }
    return typedSecretsOf(used);
}

SetupFailure failureOf(const TlsError &error)
{
    if (needsPlainText(error)) {
        return {.message = plainTextWarning(), .needsPlainText = true};
    }
    return {.message = error.message(),
            .fingerprint = error.remedy().fingerprint,
            .needsAuthority = error.remedy().kind == TlsRemedy::Kind::Authority};
}

} // namespace

SetupAnswer runSetupJob(const SetupRequest &request, const Secrets &secrets, const std::stop_token &stop)
{
    interruptMysqlOn(stop);
    SetupAnswer answer{request.job, request.ticket};
    try {
        answer.result = resultOfJob(request, secrets, stop);
        answer.acceptedSecrets = secretsProvenBy(request);
    } catch (const TlsError &error) {
        answer.result = failureOf(error);
    } catch (const MysqlError &error) {
        answer.result = SetupFailure{.message = error.message(), .loginRefused = error.isLoginRefused()};
    } catch (const Error &error) {
        answer.result = SetupFailure{error.message()};
    }
    return answer;
}

std::map<QString, QString> typedSecretsOf(const SetupDraft &draft)
{
    std::map<QString, QString> typed;
    if (!draft.secrets.mysqlPassword.isEmpty()) {
        typed[resolveAccount(withAbsolutePaths(draft).mysql)] = draft.secrets.mysqlPassword;
    }
    if (const QString secret = draft.typedSearchSecret(); !secret.isEmpty()) {
        typed[accountOf(*draft.search())] = secret;
    }
    return typed;
}

} // namespace joinwatch
