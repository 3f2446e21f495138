#include "app/commands/commands.h"

#include "app/commands/ask_secrets.h"
#include "app/commands/stopping.h"
#include "app/commands/terminal.h"
#include "app/files.h"
#include "app/verify/verify_job.h"
#include "models/core/error.h"
#include "models/core/text.h"
#include "models/verify/verify_report.h"

#include <QDeadlineTimer>
#include <QEventLoop>
#include <QSaveFile>

namespace joinwatch {
namespace {

/// Before the work, which may take hours.
void requireIdsCanBeWritten(const Invocation &invocation)
{
    QStringList taken{resolvedPathOf(invocation.source())};
    for (const QString &path : {invocation.idsFile, invocation.undecidedIdsFile}) {
        if (path.isEmpty()) {
            continue;
        }
        if (taken.contains(resolvedPathOf(path))) {
            throw Error(Text::tr("The ids would overwrite %1. Choose another file.").arg(path));
        }
        if (QSaveFile trial(path); !trial.open(QIODevice::WriteOnly)) {
            throw Error(Text::tr("Cannot write %1: %2.").arg(path, trial.errorString()));
        }
        taken.append(resolvedPathOf(path));
    }
}

Verification awaitVerification(VerifyJob &job)
{
    constexpr Seconds longestSilence{120};
    Seconds progressInterval{10}; // It grows, so that a long run does not fill a log.
    QEventLoop loop;
    const StopRequest stop;
    Verification result;
    QString failure;
    QString quota;
    bool isYielding = false;
    QDeadlineTimer progressDue(progressInterval);
    QObject::connect(&stop, &StopRequest::received, &job, &VerifyJob::cancel);
    QObject::connect(&job, &VerifyJob::progressed, &loop, [&](const VerifyProgress &progress) {
        if (std::exchange(quota, progress.quota) != progress.quota) {
            printMessage(quota);
        }
        const bool wasYielding = std::exchange(isYielding, progress.isYielding);
        if (progressDue.hasExpired() || (isYielding && !wasYielding)) {
            printMessage(progressText(progress));
            progressInterval = std::min(2 * progressInterval, longestSilence);
            progressDue.setRemainingTime(progressInterval);
        }
    });
    QObject::connect(&job, &VerifyJob::finished, &loop, [&](const Verification &found) {
        result = found;
        loop.exit(EXIT_SUCCESS);
    });
    QObject::connect(&job, &VerifyJob::failed, &loop, [&](const QString &message) {
        failure = message;
        loop.exit(EXIT_FAILURE);
    });
    if (loop.exec() != EXIT_SUCCESS) {
        throw Error(failure);
    }
    return result;
}

} // namespace

ExitCode runVerify(const Invocation &invocation)
{
    const Pipeline pipeline = pipelineIn(invocation.source());
    requireIdsCanBeWritten(invocation);
    VerifyJob job(pipeline, {invocation.changedSince, invocation.sample, invocation.fullSpeed}, secretsFor(pipeline));
    const Verification result = awaitVerification(job);

    if (!invocation.idsFile.isEmpty()) {
        replaceFile(invocation.idsFile, result.ids, Readers::OwnerOnly);
    }
    if (!invocation.undecidedIdsFile.isEmpty()) {
        replaceFile(invocation.undecidedIdsFile, result.undecidedIds, Readers::OwnerOnly);
    }
    const bool isJson = invocation.format == OutputFormat::Json;
    printResult(isJson ? verifyJson(result, invocation.masking)
                       : verifyText(result, invocation.zone(), invocation.masking));
    switch (result.verdict()) {
    case Verification::Verdict::Same:
        return ExitOk;
    case Verification::Verdict::Differs:
        return ExitCritical;
    case Verification::Verdict::CannotTell:
        break;
    }
    if (isJson) { // A script that reads JSON may show only stderr.
        printMessage(result.cutShort.isEmpty() ? headlineOf(result) : result.cutShort);
    }
    return ExitUnknown;
}

} // namespace joinwatch
