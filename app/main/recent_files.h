#pragma once

#include "ui/setup/start_page.h"

namespace joinwatch {

/// The files that were last opened, latest first, as kept in the user's settings.
std::vector<RecentFile> recentFiles();
void rememberRecentFile(const RecentFile &file);
void forgetRecentFile(const QString &path);

/// The live pipelines that were open last.
QStringList watchedPipelines();
void rememberWatchedPipelines(const QStringList &paths);

} // namespace joinwatch
