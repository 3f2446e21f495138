#pragma once

class QWidget;

namespace joinwatch {

/// Gives a window the place that was remembered last. The first window fills a small screen.
void restorePlace(QWidget &window);
void rememberPlace(const QWidget &window);

} // namespace joinwatch
