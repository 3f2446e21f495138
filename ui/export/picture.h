#pragma once

#include "models/views/details.h"
#include "models/views/plot.h"
#include "ui/theme/theme.h"

#include <QImage>
#include <QTimeZone>

#include <functional>
#include <memory>

class QWidget;

namespace joinwatch {

class Overview;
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

/// What a picture is of.
struct PictureSubject
{
    QString name;
    bool hasCharts = false; ///< Whether PictureOptions::chart can single one out.
    /// Makes the widget that is rendered, laid out and filled.
    std::function<std::unique_ptr<QWidget>(const PictureOptions &)> newSheet;
};

/// Stamped with the range, zone, method and limits. The observation must outlive it.
PictureSubject dashboardPicture(const Observation &observation, TimeRange range);
/// It is made taller than was asked for if its rows need that.
PictureSubject overviewPicture(const Overview &shown, const Overview &masked);

/// These render off screen. They need a QApplication, for which the offscreen platform will do.
QImage renderImage(const PictureSubject &subject, const PictureOptions &options);
QByteArray renderPicture(const PictureSubject &subject, const PictureOptions &options, PictureFormat format);

} // namespace joinwatch
