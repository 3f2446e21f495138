#include "app/main/drawn_commands.h"

#include "app/commands/commands.h"
#include "app/commands/terminal.h"
#include "app/files.h"
#include "models/core/error.h"
#include "models/core/text.h"
#include "models/views/overview.h"
#include "models/views/scene.h"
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

PictureOptions pictureOptionsOf(const Invocation &invocation)
{
    return {.size = invocation.size,
            .scale = invocation.scale,
            .theme = invocation.dark ? ThemeChoice::Dark : ThemeChoice::Light,
            .zone = invocation.zone(),
            .masked = invocation.masking == Masking::Masked};
}

ExitCode drawDashboard(const Invocation &invocation, PictureFormat format)
{
    const auto [observation, window, now] = observe(invocation);
    PictureOptions options = pictureOptionsOf(invocation);
    options.now = now;
    replaceFile(invocation.output, renderPicture(dashboardPicture(observation, window), options, format));
    return exitCodeForData(analyse(observation, window, now));
}

/// A source that fails has a row that says so, and sets the exit code.
ExitCode drawOverview(const Invocation &invocation, PictureFormat format)
{
    ExitCode code = ExitOk;
    std::vector<PipelineSummary> summaries;
    for (const auto &[source, observed, error] : observeEach(invocation)) {
        if (observed) {
            const Scene scene(observed->observation, observed->window, observed->now, invocation.zone(),
                              invocation.masking);
            summaries.push_back(summaryOf(source, scene));
            code = std::max(code, exitCodeForData(scene.analysis));
        } else {
            printMessage(error);
            summaries.push_back(summaryOfBroken(source, error, invocation.masking));
            code = ExitUnknown;
        }
    }
    const Overview overview(std::move(summaries));
    replaceFile(invocation.output,
                renderPicture(overviewPicture(overview, overview), pictureOptionsOf(invocation), format));
    return code;
}

} // namespace

ExitCode runScreenshot(const Invocation &invocation)
{
    // Mistakes are found before a long look-back rather than after it.
    const PictureFormat format = pictureFormatOf(invocation.output);
    checkPictureOptions(pictureOptionsOf(invocation));
    requireFolderOf(invocation.output);
    return invocation.sources.size() > 1 ? drawOverview(invocation, format) : drawDashboard(invocation, format);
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
