#include "app/doctor/doctor.h"

#include "app/doctor/checks.h"
#include "app/login/resolve_login.h"
#include "app/mysql/connection.h"
#include "models/core/text.h"

#include <QScopeGuard>

namespace joinwatch {
namespace {

Findings examineMysql(const Pipeline &pipeline, Secrets &secrets)
{
    Login login;
    std::optional<Connection> connection;
    ServerSettings settings;
    try {
        login = resolveLogin(pipeline.mysql, secrets);
        settings = readSettings(connection.emplace(login));
    } catch (const Error &) {
        return {doctor::explainFailedLogin(login)};
    }

    Findings findings;
    const auto run = [&findings](const QString &topic, const std::function<Findings()> &check) {
        try {
            doctor::append(findings, check());
        } catch (const Error &error) {
            findings.push_back({Finding::Level::Problem, topic, error.message()});
        }
    };
    run(Text::tr("Connection"), [&] { return doctor::checkConnection(*connection, login); });
    run(Text::tr("Binlog"), [&] {
        return doctor::checkCounting({*connection, login, settings, doctor::readHosting(*connection, login)}, pipeline);
    });
    run(Text::tr("Tables"), [&] { return doctor::checkTables(*connection, pipeline, settings); });
    run(Text::tr("Clock"), [&] { return doctor::checkClock(*connection); });
    return findings;
}

} // namespace

Findings runDoctor(const Pipeline &pipeline, Secrets &secrets, const std::stop_token &stop)
{
    const auto restore = qScopeGuard([earlier = mysqlInterruption()] { interruptMysqlOn(earlier); });
    interruptMysqlOn(stop);
    Findings findings = examineMysql(pipeline, secrets);
    doctor::append(findings,
                   doctor::checkSearch(pipeline, secrets, worstOf(findings) != Finding::Level::Problem, stop));
    return findings;
}

} // namespace joinwatch
