#include "app/main/screenshot.h"

#include "app/commands/commands.h"
#include "app/files.h"
#include "models/core/error.h"
#include "models/core/text.h"
#include "ui/export/picture.h"

#include <QDir>

namespace joinwatch {
namespace {

/// Finds what can be found before a long look-back rather than after it.
void checkPictureArguments(const Invocation &invocation)
{
    constexpr QSize smallest = PictureOptions::smallestDashboard;
    constexpr QSize largest = PictureOptions::largest;
    if (invocation.size.expandedTo(smallest).boundedTo(largest) != invocation.size) {
        throw Error(Text::tr("--size must be between %1x%2 and %3x%4.")
                        .arg(smallest.width())
                        .arg(smallest.height())
                        .arg(largest.width())
                        .arg(largest.height()));
    }
    if (!QFileInfo(invocation.output).dir().exists()) {
        throw Error(Text::tr("Cannot write %1: the folder does not exist.").arg(invocation.output));
    }
}

} // namespace

ExitCode runScreenshot(const Invocation &invocation)
{
    const PictureFormat format = pictureFormatOf(invocation.output);
    checkPictureArguments(invocation);

    const auto [observation, window, now] = observe(invocation);
    const PictureOptions options{.size = invocation.size,
                                 .scale = invocation.scale,
                                 .theme = invocation.dark ? ThemeChoice::Dark : ThemeChoice::Light,
                                 .zone = invocation.zone(),
                                 .masked = invocation.masking == Masking::Masked,
                                 .now = now};
    replaceFile(invocation.output, renderPicture(observation, window, options, format));
    return exitCodeForData(analyse(observation, window, now));
}

} // namespace joinwatch
