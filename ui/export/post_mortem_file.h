#pragma once

#include "models/incidents/post_mortem.h"

namespace joinwatch {

/// Throws Error unless it ends in .md or .pdf, or is no name at all.
void checkReportName(const QString &path);

struct ExportedFile
{
    QString path;
    QByteArray content;
};

/// A PDF holds its charts. Markdown links to pictures beside it, which come first: "night.md" has "night-backlog.png".
/// It needs a QApplication, for which the offscreen platform will do. Throws Error as checkReportName() does.
std::vector<ExportedFile> postMortemFiles(const QString &path, const Observation &observation,
                                          const PostMortem &postMortem, const TicketStyle &style);

} // namespace joinwatch
