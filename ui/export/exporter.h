#pragma once

#include "models/views/scene.h"
#include "ui/export/picture.h"

#include <QObject>
#include <QThreadPool>

#include <functional>

class QFileDialog;

namespace joinwatch {

/// "shop-search-20270102-020000"
QString exportNameOf(const QString &subject, Time time, const QTimeZone &zone);
QString exportNameOf(const Scene &scene);

/// Asks where to save, and writes on another thread. An export shows the scene as it was when it was asked for.
class Exporter : public QObject
{
    Q_OBJECT

public:
    struct TicketFile
    {
        QString extension;
        QString text;
    };

    explicit Exporter(QWidget *window);

    /// As large and as fine as the window is.
    PictureOptions pictureOptions(const QTimeZone &zone, Masking masking) const;

    // `name` is the one that is offered for the file, without its extension.
    void copyPicture(const PictureSubject &subject, const PictureOptions &options);
    void choosePicture(const PictureSubject &subject, const PictureOptions &options, const QString &name);
    void saveCsv(const QString &name, const std::function<QByteArray()> &content);
    /// The ticket, picture and series, in a new folder.
    void saveAll(const Scene &scene, const PictureOptions &options, const TicketFile &ticket);
    /// Of the worst incident of the range, in the language of the interface.
    void saveReport(const Scene &scene);
    void chooseIncidentFile(const Scene &scene);

signals:
    void reported(const QString &message, joinwatch::Tone tone);
    void incidentFileChosen(const QString &path, joinwatch::TimeRange range, bool masked);

private:
    QFileDialog *newFileDialog(const QString &title);
    QFileDialog *askForFile(const QString &title, const QString &name, const QString &extension);
    void savePicture(const PictureSubject &subject, const PictureOptions &options, const QString &name,
                     const QString &extension);
    /// The job returns the path that it wrote, or throws Error.
    void writeInBackground(const std::function<QString()> &job);

    QWidget *m_window;
    QThreadPool m_writer; ///< Last, so that it finishes its jobs while the rest still exists.
};

} // namespace joinwatch
