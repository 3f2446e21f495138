#include "ui/theme/theme.h"

#include "ui/theme/flat_style.h"

#include <QApplication>
#include <QSettings>
#include <QToolTip>

#include <cmath>

namespace joinwatch {
namespace {

constexpr auto themeSetting = "view/theme";

// The first table colours are Okabe and Ito's, which stay apart under colour blindness.
const Theme darkTheme{
    .window = QRgb{0x0e1218},
    .panel = QRgb{0x171d26},
    .raised = QRgb{0x283648},
    .line = QRgb{0x2a3340},
    .text = QRgb{0xe6eaf0},
    .muted = QRgb{0x96a1b1},
    .accent = QRgb{0x56b4e9},
    .onAccent = QRgb{0x0b1620},
    .good = QRgb{0x3ecb8f},
    .warning = QRgb{0xf0c940},
    .critical = QRgb{0xff6b6b},
    .tables = {QRgb{0x56b4e9}, QRgb{0xf0a030}, QRgb{0xcc79a7}, QRgb{0x2fb8a6}, QRgb{0x9d8cf2}, QRgb{0xb5c954},
               QRgb{0xe0825a}, QRgb{0x6b8fe8}, QRgb{0xd9b38c}, QRgb{0x8fd6d9}, QRgb{0xe3a6ea}},
};

const Theme lightTheme{
    .window = QRgb{0xeceff4},
    .panel = QRgb{0xffffff},
    .raised = QRgb{0xdbe8f5},
    .line = QRgb{0xd9dee6},
    .text = QRgb{0x18202b},
    .muted = QRgb{0x5a6575},
    .accent = QRgb{0x0069a8},
    .onAccent = QRgb{0xffffff},
    .good = QRgb{0x0b7a4e},
    .warning = QRgb{0x8f6400},
    .critical = QRgb{0xc62828},
    .tables = {QRgb{0x0072b2}, QRgb{0xcf7a00}, QRgb{0xb5508a}, QRgb{0x008a7a}, QRgb{0x6f5bd0}, QRgb{0x748a14},
               QRgb{0xb8542a}, QRgb{0x3556b8}, QRgb{0x8f6a42}, QRgb{0x2f8fa0}, QRgb{0x9c45ab}},
};

void applyThemeChoice(ThemeChoice choice)
{
    QApplication::setStyle(new FlatStyle(choice));
    QToolTip::setPalette(QApplication::palette());
}

QFont sizedFont(int pixels, QFont::Weight weight = QFont::Normal)
{
    QFont font = QApplication::font();
    font.setPixelSize(pixels);
    font.setWeight(weight);
    return font;
}

} // namespace

QColor Theme::colourOf(Tone tone) const
{
    switch (tone) {
    case Tone::Good:
        return good;
    case Tone::Warning:
        return warning;
    case Tone::Critical:
        return critical;
    case Tone::Neutral:
    case Tone::Unknown:
        break;
    }
    return muted;
}

QColor Theme::colourOf(Ink ink) const
{
    switch (ink.kind) {
    case Ink::Kind::Table:
        // The first colour stays the primary table's alone.
        return ink.table == 0 ? tables[0] : tables[1 + (ink.table - 1) % (tables.size() - 1)];
    case Ink::Kind::Primary:
        return tables[0];
    case Ink::Kind::Secondary:
        return critical;
    case Ink::Kind::Demand:
        return tables[4];
    case Ink::Kind::Delivered:
        return good;
    case Ink::Kind::OtherTables:
        break;
    }
    return muted;
}

QPalette Theme::palette() const
{
    QPalette palette(panel, window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, blend(panel, muted, 0.6F));
    }
    palette.setColor(QPalette::Window, window);
    palette.setColor(QPalette::Base, panel);
    palette.setColor(QPalette::AlternateBase, blend(panel, window, 0.5F));
    palette.setColor(QPalette::Button, panel);
    palette.setColor(QPalette::ToolTipBase, panel);
    palette.setColor(QPalette::Highlight, blend(panel, accent, 0.3F));
    palette.setColor(QPalette::PlaceholderText, muted);
    palette.setColor(QPalette::Link, accent);
    palette.setColor(QPalette::Mid, line);
    return palette;
}

const Theme &themeOf(const QPalette &palette)
{
    const bool dark = palette.color(QPalette::Window).lightnessF() < 0.5F;
    return dark ? darkTheme : lightTheme;
}

const Theme &themeOf(ThemeChoice choice)
{
    if (choice == ThemeChoice::System) {
        return themeOf(QApplication::palette());
    }
    return choice == ThemeChoice::Dark ? darkTheme : lightTheme;
}

void installTheme()
{
    if (qobject_cast<FlatStyle *>(QApplication::style()) != nullptr) {
        return;
    }
    QFont font = sizedFont(13);
    font.setFamilies({QStringLiteral("Inter"), font.family()});
    font.setHintingPreference(QFont::PreferVerticalHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    QApplication::setFont(font);
    applyThemeChoice(chosenTheme());
}

void chooseTheme(ThemeChoice choice)
{
    QSettings().setValue(themeSetting, static_cast<int>(choice));
    applyThemeChoice(choice);
}

ThemeChoice chosenTheme()
{
    const int saved = QSettings().value(themeSetting).toInt();
    for (const ThemeChoice choice : {ThemeChoice::Light, ThemeChoice::Dark}) {
        if (saved == static_cast<int>(choice)) {
            return choice;
        }
    }
    return ThemeChoice::System;
}

QFont fontOf(Type type)
{
    switch (type) {
    case Type::Tiny:
        return sizedFont(11);
    case Type::Small:
        return sizedFont(12);
    case Type::SmallStrong:
        return sizedFont(12, QFont::DemiBold);
    case Type::Strong:
        return sizedFont(13, QFont::DemiBold);
    case Type::Headline:
        return sizedFont(15, QFont::DemiBold);
    case Type::Title:
        return sizedFont(17, QFont::DemiBold);
    case Type::Figure:
        return sizedFont(26, QFont::Bold);
    case Type::Body:
        break;
    }
    return sizedFont(13);
}

QColor blend(const QColor &base, const QColor &over, float amount)
{
    return QColor::fromRgbF(std::lerp(base.redF(), over.redF(), amount),
                            std::lerp(base.greenF(), over.greenF(), amount),
                            std::lerp(base.blueF(), over.blueF(), amount));
}

} // namespace joinwatch
