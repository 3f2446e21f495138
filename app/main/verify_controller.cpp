#include "app/main/verify_controller.h"

#include "app/files.h"
#include "app/main/in_background.h"
#include "app/verify/verify_job.h"
#include "models/core/text.h"
#include "ui/verify/verify_dialog.h"
#include "ui/window/main_window.h"

namespace joinwatch {
namespace {

/// The job belongs to the dialog, so closing that stops it.
void startVerifying(VerifyDialog &dialog, const Pipeline &pipeline, const VerifyRequest &request,
                    const std::shared_ptr<Secrets> &secrets)
{
    delete dialog.findChild<VerifyJob *>();
    auto *job = new VerifyJob(pipeline, request, secrets, &dialog);
    QObject::connect(job, &VerifyJob::progressed, &dialog, &VerifyDialog::showProgress);
    QObject::connect(job, &VerifyJob::finished, &dialog, &VerifyDialog::showResult);
    QObject::connect(job, &VerifyJob::failed, &dialog, &VerifyDialog::showFailure);
    QObject::connect(&dialog, &VerifyDialog::cancelRequested, job, &VerifyJob::cancel);
}

void saveIds(VerifyDialog &dialog, const QString &path, const QByteArray &ids)
{
    inBackground(
        *QThreadPool::globalInstance(), &dialog,
        [path, ids] {
            replaceFile(path, ids, Readers::OwnerOnly);
            return Text::tr("Saved %1. Only you can read it.").arg(path);
        },
        [&dialog](const QString &message) { dialog.showMessage(message, Tone::Good); },
        [&dialog](const QString &message) { dialog.showMessage(message, Tone::Critical); });
}

VerifyDialog *newVerifyDialog(MainWindow &window, const std::shared_ptr<Secrets> &secrets)
{
    const Pipeline &pipeline = window.observation().pipeline;
    auto *dialog = new VerifyDialog(pipeline.name, window.zone(), &window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &VerifyDialog::startRequested, dialog,
                     [dialog, &pipeline, secrets](const VerifyRequest &request) {
                         startVerifying(*dialog, pipeline, request, secrets);
                     });
    QObject::connect(dialog, &VerifyDialog::saveRequested, dialog,
                     [dialog](const QString &path, const QByteArray &ids) { saveIds(*dialog, path, ids); });
    return dialog;
}

} // namespace

void openVerify(MainWindow &window, const std::shared_ptr<Secrets> &secrets, std::optional<Time> changedSince)
{
    auto *dialog = window.findChild<VerifyDialog *>();
    dialog = dialog ? dialog : newVerifyDialog(window, secrets);
    dialog->show();
    dialog->raise();
    dialog->activateWindow();
    if (changedSince) {
        dialog->startOnChanges(secondOf(window.now()) - *changedSince);
    }
}

} // namespace joinwatch
