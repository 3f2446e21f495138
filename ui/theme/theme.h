#pragma once

#include "models/views/tone.h"

#include <QColor>
#include <QFont>
#include <QPalette>

#include <array>

namespace joinwatch {

enum class ThemeChoice { System, Light, Dark };

struct Theme
{
    QColor window;
    QColor panel;
    QColor raised; ///< Hovered and selected things.
    QColor line;
    QColor text;
    QColor muted;
    QColor accent;
    QColor onAccent;
    QColor good;
    QColor warning;
    QColor critical;
    std::array<QColor, 11> tables;

    QColor colourOf(Tone tone) const;
    QColor colourOf(Ink ink) const;
    QPalette palette() const;
};

/// A widget's theme follows from its palette, so an export can differ from the window.
const Theme &themeOf(const QPalette &palette);
const Theme &themeOf(ThemeChoice choice);

/// Gives the application JoinWatch's style, font and remembered theme. Later calls do nothing.
void installTheme();
void chooseTheme(ThemeChoice choice);
ThemeChoice chosenTheme();

enum class Type { Tiny, Small, SmallStrong, Body, Strong, Headline, Title, Figure };
QFont fontOf(Type type);

/// `amount` of `over` on `base`, opaque.
QColor blend(const QColor &base, const QColor &over, float amount);

} // namespace joinwatch
