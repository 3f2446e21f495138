#include "app/commands/commands.h"

#include "app/commands/ask_secrets.h"
#include "app/commands/terminal.h"
#include "app/doctor/doctor.h"
#include "app/files.h"
#include "app/login/resolve_login.h"
#include "app/mysql/connection.h"
#include "app/search/alibaba/import.h"
#include "app/setup/sql_import.h"
#include "models/core/text.h"
#include "models/pipeline/pipeline_file.h"

#include <QFileInfo>

namespace joinwatch {
namespace {

/// Says which file the lines in a message belong to.
template <typename Work>
auto aboutFile(const QString &path, const Work &work)
{
    try {
        return work();
    } catch (const MysqlError &) {
        throw;
    } catch (const Error &error) {
        throw Error(Text::tr("%1: %2").arg(path, error.message()));
    }
}

ImportedLayout importFromSql(const Invocation &invocation, const MysqlSettings &mysql)
{
    const auto connect = [&mysql] {
        return Connection(resolveLogin(mysql, *secretsFor(Pipeline{.mysql = mysql})));
    };
    if (!invocation.view.isEmpty()) {
        Connection connection = connect();
        return importView(connection, invocation.view, mysql);
    }
    const QString path = invocation.source();
    const QByteArray file = readPipelineText(path);
    const importing::SyncConfig config =
        aboutFile(path, [&] { return readSyncConfig(file, QFileInfo(path).absolutePath()); });
    Connection connection = connect();
    return aboutFile(config.sqlFile.isEmpty() ? path : config.sqlFile,
                     [&] { return importConfig(connection, config, mysql); });
}

ExitCode printLayout(const ImportedLayout &layout)
{
    printResult(fileOf(layout));
    std::ranges::for_each(layout.notes, printMessage);
    return ExitOk;
}

} // namespace

ExitCode runDoctorCommand(const Invocation &invocation)
{
    const Pipeline pipeline = pipelineIn(invocation.source());
    const Findings findings = runDoctor(pipeline, *secretsFor(pipeline));
    printResult(findingsText(findings).toUtf8());
    switch (worstOf(findings)) {
    case Finding::Level::Problem:
        return ExitCritical;
    case Finding::Level::Warning:
        return ExitWarning;
    default:
        return ExitOk;
    }
}

ExitCode runImport(const Invocation &invocation)
{
    if (const QString &path = invocation.serverPipeline; !path.isEmpty()) {
        const Pipeline servers = parseServers(readPipelineText(path), {path, QFileInfo(path).absolutePath()});
        ImportedLayout layout = importFromSql(invocation, servers.mysql);
        addSearch(layout, servers.search);
        return printLayout(layout);
    }
    const SearchSettings &settings = invocation.alibaba;
    const std::unique_ptr<Secrets> secrets = secretsFor(settings);
    const SecretProvider keychain = searchSecretOf(settings, *secrets);

    if (settings.app.isEmpty()) {
        const QStringList names = alibaba::listApplications(settings, keychain);
        for (const QString &name : names) {
            printResult(name.toUtf8() + '\n');
        }
        printMessage(names.isEmpty() ? Text::tr("There are no applications in %1.").arg(settings.region)
                                     : Text::tr("Choose one of these applications with --app."));
        return ExitOk;
    }

    return printLayout(alibaba::importApplication(settings, keychain));
}

} // namespace joinwatch
