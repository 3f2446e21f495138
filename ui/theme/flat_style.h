#pragma once

#include "ui/theme/theme.h"

#include <QProxyStyle>

namespace joinwatch {

/// Fusion, flattened to match the dashboard. A style, unlike a style sheet, lets palettes reach child widgets.
class FlatStyle : public QProxyStyle
{
    Q_OBJECT

public:
    /// Set this property on a button to fill it with the accent colour. A dialog's default button always is.
    static constexpr auto accentProperty = "accent";

    explicit FlatStyle(ThemeChoice choice);

    using QProxyStyle::polish;
    void polish(QPalette &palette) override;
    void drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                       const QWidget *widget) const override;
    void drawControl(ControlElement element, const QStyleOption *option, QPainter *painter,
                     const QWidget *widget) const override;
    void drawComplexControl(ComplexControl control, const QStyleOptionComplex *option, QPainter *painter,
                            const QWidget *widget) const override;
    QSize sizeFromContents(ContentsType type, const QStyleOption *option, const QSize &contents,
                           const QWidget *widget) const override;
    int pixelMetric(PixelMetric metric, const QStyleOption *option, const QWidget *widget) const override;
    int styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                  QStyleHintReturn *result) const override;

private:
    ThemeChoice m_choice;
};

} // namespace joinwatch
