#include "app/main/drawn_commands.h"

#include "app/commands/commands.h"
#include "app/commands/terminal.h"
#include "app/files.h"
#include "models/core/error.h"
#include "models/core/text.h"
#include "ui/export/picture.h"
#include "ui/export/post_mortem_file.h"

#include <QDir>

namespace joinwatch {
namespace {

void requireFolderOf(const QString &path)
{
    if (!QFileInfo(path).dir().exists()) {
        throw Error(Text::tr("Cannot write %1: the folder does not exist.").arg(path));
    }
}

} // namespace

ExitCode runScreenshot(const Invocation &invocation)
{
    // Mistakes are found before a long look-back rather than after it.
    const PictureFormat format = pictureFormatOf(invocation.output);
    checkPictureOptions({.size = invocation.size, .scale = invocation.scale});
    requireFolderOf(invocation.output);

    const auto [observation, window, now] = observe(invocation);
    const PictureOptions options{.size = invocation.size,
                                 .scale = invocation.scale,
                                 .theme = invocation.dark ? ThemeChoice::Dark : ThemeChoice::Light,
                                 .zone = invocation.zone(),
                                 .masked = invocation.masking == Masking::Masked,
                                 .now = now};
    replaceFile(invocation.output, renderPicture(dashboardPicture(observation, window), options, format));
    return exitCodeForData(analyse(observation, window, now));
}

ExitCode runReport(const Invocation &invocation)
{
    checkReportName(invocation.output);
    requireFolderOf(invocation.output);

    const auto [observation, window, now] = observe(invocation);
    const Analysis analysis = analyse(observation, window, now);
    const std::vector<StalePeriod> periods = stalePeriodsOf(analysis);
    const bool wantsLatest = !invocation.watch.from && !invocation.watch.to && !periods.empty();
    const TicketStyle style{.language = invocation.language, .zone = invocation.zone(), .masking = invocation.masking};
    const PostMortem report =
        postMortemOf(observation, analysis, wantsLatest ? periods.back() : worstOf(periods), style);
    if (invocation.output.isEmpty()) {
        printResult(report.markdown.toUtf8());
    } else {
        for (const auto &[path, content] : postMortemFiles(invocation.output, observation, report, style)) {
            replaceFile(path, content);
        }
    }
    return exitCodeForData(analysis);
}

} // namespace joinwatch
