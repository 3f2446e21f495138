#include "app/main/recent_files.h"

#include <QSettings>

namespace joinwatch {
namespace {

constexpr std::size_t mostRecentFiles = 10;

void storeRecentFiles(const std::vector<RecentFile> &files)
{
    QSettings settings;
    settings.remove("recent");
    settings.beginWriteArray("recent");
    for (std::size_t index = 0; index < std::min(files.size(), mostRecentFiles); ++index) {
        const RecentFile &file = files[index];
        settings.setArrayIndex(static_cast<int>(index));
        settings.setValue("isRecording", file.kind == RecentFile::Kind::Recording);
        settings.setValue("name", file.name);
        settings.setValue("path", file.path);
        settings.setValue("opened", file.opened.toSecsSinceEpoch());
    }
    settings.endArray();
}

std::vector<RecentFile> recentFilesBut(const QString &path)
{
    std::vector<RecentFile> files = recentFiles();
    std::erase_if(files, [&path](const RecentFile &file) { return file.path == path; });
    return files;
}

} // namespace

std::vector<RecentFile> recentFiles()
{
    QSettings settings;
    std::vector<RecentFile> files;
    const int count = settings.beginReadArray("recent");
    for (int index = 0; index < count; ++index) {
        settings.setArrayIndex(index);
        const bool isRecording = settings.value("isRecording").toBool();
        files.push_back({.kind = isRecording ? RecentFile::Kind::Recording : RecentFile::Kind::Pipeline,
                         .name = settings.value("name").toString(),
                         .path = settings.value("path").toString(),
                         .opened = QDateTime::fromSecsSinceEpoch(settings.value("opened").toLongLong())});
    }
    settings.endArray();
    return files;
}

void rememberRecentFile(const RecentFile &file)
{
    std::vector<RecentFile> files = recentFilesBut(file.path);
    files.insert(files.begin(), file);
    storeRecentFiles(files);
}

void forgetRecentFile(const QString &path)
{
    storeRecentFiles(recentFilesBut(path));
}

QStringList watchedPipelines()
{
    return QSettings().value("watched").toStringList();
}

void rememberWatchedPipelines(const QStringList &paths)
{
    QSettings().setValue("watched", paths);
}

} // namespace joinwatch
