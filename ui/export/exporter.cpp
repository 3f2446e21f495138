#include "ui/export/exporter.h"

#include "models/core/error.h"
#include "models/core/format.h"
#include "models/core/recording_suffix.h"
#include "models/report/report.h"
#include "ui/export/picture_dialog.h"
#include "ui/export/post_mortem_file.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QRegularExpression>
#include <QSaveFile>
#include <QSettings>
#include <QtMath>

namespace joinwatch {
namespace {

constexpr auto exportFolderSetting = "export/folder";

QString writeExport(const QString &path, const QByteArray &content)
{
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(content) < 0 || !file.commit()) {
        throw Error(Exporter::tr("Could not save %1: %2").arg(QDir::toNativeSeparators(path), file.errorString()));
    }
    return path;
}

QDir makeNewFolder(const QDir &parent, const QString &name)
{
    QString unused = name;
    for (int number = 2; parent.exists(unused); ++number) {
        unused = name + u'-' + QString::number(number);
    }
    if (!parent.mkdir(unused)) {
        throw Error(Exporter::tr("Could not create a folder in %1.").arg(QDir::toNativeSeparators(parent.path())));
    }
    return parent.filePath(unused);
}

} // namespace

QString exportNameOf(const QString &subject, Time time, const QTimeZone &zone)
{
    static const QRegularExpression unsafe(QStringLiteral("[^\\p{L}\\p{N}_]+"));
    QStringList words = subject.left(60).split(unsafe, Qt::SkipEmptyParts);
    words << inZone(time, zone).toString(u"yyyyMMdd-HHmmss");
    return words.join(u'-');
}

QString exportNameOf(const Scene &scene)
{
    return exportNameOf(scene.observation->pipeline.name, scene.range.to, scene.zone);
}

Exporter::Exporter(QWidget *window)
    : QObject(window)
    , m_window(window)
{
    m_writer.setMaxThreadCount(1);
}

PictureOptions Exporter::pictureOptions(const QTimeZone &zone, Masking masking) const
{
    return {.size = m_window->size().expandedTo(PictureOptions().size).boundedTo(PictureOptions::largest),
            .scale = std::clamp(qCeil(m_window->devicePixelRatio()), 1, PictureOptions::largestScale),
            .zone = zone,
            .masked = masking == Masking::Masked};
}

void Exporter::copyPicture(const PictureSubject &subject, const PictureOptions &options)
{
    QApplication::clipboard()->setImage(renderImage(subject, options));
    emit reported(tr("The picture is on the clipboard."), Tone::Good);
}

void Exporter::choosePicture(const PictureSubject &subject, const PictureOptions &options, const QString &name)
{
    auto *dialog = new PictureDialog(subject, options, m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &PictureDialog::copyRequested, this,
            [this, subject](const PictureOptions &chosen) { copyPicture(subject, chosen); });
    connect(dialog, &PictureDialog::saveRequested, this,
            [this, subject, name](const PictureOptions &chosen, const QString &extension) {
                savePicture(subject, chosen, name, extension);
            });
    dialog->open();
}

void Exporter::saveCsv(const QString &name, const std::function<QByteArray()> &content)
{
    connect(askForFile(tr("Save as CSV"), name, "csv"), &QFileDialog::fileSelected, this,
            [this, content](const QString &path) {
                writeInBackground([path, csv = content()] { return writeExport(path, csv); });
            });
}

void Exporter::saveAll(const Scene &scene, const PictureOptions &options, const TicketFile &ticket)
{
    QFileDialog *dialog = newFileDialog(tr("Save the ticket, picture and series in a new folder in…"));
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    connect(dialog, &QFileDialog::fileSelected, this, [this, scene, options, ticket](const QString &parent) {
        const QByteArray picture =
            renderPicture(dashboardPicture(*scene.observation, scene.range), options, PictureFormat::Png);
        const QByteArray series = csvReport(*scene.observation, scene.analysis);
        writeInBackground([=, name = exportNameOf(scene)] {
            const QDir folder = makeNewFolder(parent, name);
            writeExport(folder.filePath("ticket." + ticket.extension), ticket.text.toUtf8());
            writeExport(folder.filePath("dashboard.png"), picture);
            writeExport(folder.filePath("series.csv"), series);
            return folder.path();
        });
    });
    dialog->open();
}

void Exporter::saveReport(const Scene &scene)
{
    QFileDialog *dialog = askForFile(tr("Save the report, as .pdf or .md"), exportNameOf(scene), "pdf");
    dialog->setNameFilter("*.pdf *.md");
    connect(dialog, &QFileDialog::fileSelected, this, [this, scene](const QString &path) {
        try {
            const TicketStyle style{.language = localLanguage(), .zone = scene.zone, .masking = scene.masking};
            const PostMortem report =
                postMortemOf(*scene.observation, scene.analysis, worstOf(scene.stalePeriods), style);
            writeInBackground([path, files = postMortemFiles(path, *scene.observation, report, style)] {
                for (const auto &[name, content] : files) {
                    writeExport(name, content);
                }
                return path;
            });
        } catch (const Error &error) {
            emit reported(error.message(), Tone::Critical);
        }
    });
}

void Exporter::chooseIncidentFile(const Scene &scene)
{
    const bool masked = scene.masking == Masking::Masked;
    const QString title = masked ? tr("Save the incident, with key values masked") : tr("Save the incident, unmasked");
    connect(askForFile(title, exportNameOf(scene), recordingSuffix.sliced(1)), &QFileDialog::fileSelected, this,
            [this, range = scene.range, masked](const QString &path) { emit incidentFileChosen(path, range, masked); });
}

QFileDialog *Exporter::newFileDialog(const QString &title)
{
    auto *dialog = new QFileDialog(m_window, title, QSettings().value(exportFolderSetting).toString());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QFileDialog::fileSelected, this,
            [dialog] { QSettings().setValue(exportFolderSetting, dialog->directory().path()); });
    return dialog;
}

QFileDialog *Exporter::askForFile(const QString &title, const QString &name, const QString &extension)
{
    QFileDialog *dialog = newFileDialog(title);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilter("*." + extension);
    dialog->setDefaultSuffix(extension);
    dialog->selectFile(name + u'.' + extension);
    dialog->open();
    return dialog;
}

void Exporter::savePicture(const PictureSubject &subject, const PictureOptions &options, const QString &name,
                           const QString &extension)
{
    connect(askForFile(tr("Save the picture"), name, extension), &QFileDialog::fileSelected, this,
            [this, subject, options](const QString &path) {
                try {
                    const QByteArray picture = renderPicture(subject, options, pictureFormatOf(path));
                    writeInBackground([=] { return writeExport(path, picture); });
                } catch (const Error &error) {
                    emit reported(error.message(), Tone::Critical);
                }
            });
}

void Exporter::writeInBackground(const std::function<QString()> &job)
{
    m_writer.start([this, job] {
        try {
            emit reported(tr("Saved %1").arg(QDir::toNativeSeparators(job())), Tone::Good);
        } catch (const Error &error) {
            emit reported(error.message(), Tone::Critical);
        }
    });
}

} // namespace joinwatch
