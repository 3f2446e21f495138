#include "ui/window/window_place.h"

#include <QScreen>
#include <QSettings>
#include <QWidget>

namespace joinwatch {
namespace {

constexpr auto geometrySetting = "window/geometry";

} // namespace

void restorePlace(QWidget &window)
{
    if (window.restoreGeometry(QSettings().value(geometrySetting).toByteArray())) {
        return;
    }
    const QSize roomy(1366, 768);
    const QSize withFrame = roomy + QSize(20, 60);
    const QSize available = window.screen()->availableSize();
    window.resize(roomy.boundedTo(available));
    if (withFrame.boundedTo(available) != withFrame) {
        window.setWindowState(Qt::WindowMaximized);
    }
}

void rememberPlace(const QWidget &window)
{
    QSettings().setValue(geometrySetting, window.saveGeometry());
}

} // namespace joinwatch
