#pragma once

#include "models/views/details.h"
#include "models/views/plot.h"
#include "ui/theme/theme.h"

#include <QImage>
#include <QTimeZone>

namespace joinwatch {

struct Observation;

enum class PictureFormat { Png, Svg, Pdf };

#ifdef QT_SVG_LIB
constexpr bool canWriteSvg = true;
#else
constexpr bool canWriteSvg = false;
#endif

struct PictureOptions
{
    static constexpr QSize smallestDashboard{1024, 640};
    static constexpr QSize smallestChart{800, 240};
    static constexpr QSize largest{3840, 2160};
    static constexpr int largestScale = 3;

    QSize size{1366, 768};
    int scale = 1; ///< Pixels of a PNG for each unit of `size`.
    ThemeChoice theme = ThemeChoice::System;
    QTimeZone zone = QTimeZone::systemTimeZone();
    bool masked = true; ///< Hides key values and SQL literals.
    /// The server's time, for a picture of the present. Unset: the end of the range is judged as it was then.
    std::optional<PreciseTime> now;
    std::optional<PlotKind> chart; ///< One chart alone. Unset: the dashboard.
    PlotKind thirdChart = PlotKind::Backlog;
    DetailKind details = DetailKind::Tables;
    std::optional<int> histogramRole; ///< Unset: roleOfInterest().
};

/// By the file's extension. Throws Error for any other than .png, .svg and .pdf.
PictureFormat pictureFormatOf(const QString &path);

/// Throws Error for a size or scale out of bounds, as the functions below do.
void checkPictureOptions(const PictureOptions &options);

/// These render off screen, stamped with the pipeline, range, zone, method and limits. They need a QApplication, for
/// which the offscreen platform will do.
QImage renderImage(const Observation &observation, TimeRange range, const PictureOptions &options);
QByteArray renderPicture(const Observation &observation, TimeRange range, const PictureOptions &options,
                         PictureFormat format);

} // namespace joinwatch
