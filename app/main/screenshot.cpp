#include "app/main/screenshot.h"

#include "app/commands/commands.h"
#include "app/files.h"
#include "models/core/error.h"
#include "models/core/text.h"
#include "ui/export/picture.h"

#include <QDir>

namespace joinwatch {

ExitCode runScreenshot(const Invocation &invocation)
{
    // Mistakes are found before a long look-back rather than after it.
    const PictureFormat format = pictureFormatOf(invocation.output);
    checkPictureOptions({.size = invocation.size, .scale = invocation.scale});
    if (!QFileInfo(invocation.output).dir().exists()) {
        throw Error(Text::tr("Cannot write %1: the folder does not exist.").arg(invocation.output));
    }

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
