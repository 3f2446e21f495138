#include "app/commands/commands.h"

#include "app/commands/ask_secrets.h"
#include "app/commands/terminal.h"
#include "app/doctor/doctor.h"
#include "app/search/alibaba/import.h"
#include "models/core/text.h"
#include "models/pipeline/pipeline_file.h"

namespace joinwatch {

ExitCode runDoctorCommand(const Invocation &invocation)
{
    const Pipeline pipeline = pipelineFor(invocation);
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

    const alibaba::Import imported = alibaba::importApplication(settings, keychain);
    printResult(alibaba::fileOf(imported));
    std::ranges::for_each(imported.notes, printMessage);
    return ExitOk;
}

} // namespace joinwatch
