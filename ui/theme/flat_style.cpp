#include "ui/theme/flat_style.h"

#include "ui/theme/drawing.h"

#include <QPainter>
#include <QStyleOption>
#include <QWidget>

namespace joinwatch {
namespace {

bool hasKeyboardFocus(const QStyleOption &option)
{
    return option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
}

bool isAccented(const QStyleOption &option, const QWidget *widget)
{
    const auto *button = qstyleoption_cast<const QStyleOptionButton *>(&option);
    const bool isDefault = button != nullptr && button->features.testFlag(QStyleOptionButton::DefaultButton);
    const bool isMarked = widget != nullptr && widget->property(FlatStyle::accentProperty).toBool();
    return option.state.testFlag(QStyle::State_Enabled) && (isDefault || isMarked);
}

void drawFlatButton(QPainter &painter, const QStyleOption &option, bool accented)
{
    const Theme &theme = themeOf(option.palette);
    QColor fill = accented ? theme.accent : theme.panel;
    if (option.state.testAnyFlags(QStyle::State_On | QStyle::State_Sunken)) {
        fill = accented ? blend(fill, theme.window, 0.25F) : theme.raised;
    } else if (option.state.testFlags(QStyle::State_MouseOver | QStyle::State_Enabled)) {
        fill = blend(fill, theme.text, 0.08F);
    }
    QColor border = accented ? fill : theme.line;
    if (hasKeyboardFocus(option)) {
        border = accented ? theme.text : theme.accent;
    } else if (option.state.testFlag(QStyle::State_On)) {
        border = blend(fill, theme.accent, 0.5F);
    }
    drawBox(painter, option.rect, fill, border, 5);
}

void drawFlatIndicator(QPainter &painter, const QStyleOption &option, bool round)
{
    const Theme &theme = themeOf(option.palette);
    const bool on = option.state.testFlag(QStyle::State_On);
    const QColor colour = on && option.state.testFlag(QStyle::State_Enabled) ? theme.accent : theme.muted;
    const QRectF box(option.rect);
    drawBox(painter, box, on ? colour : theme.panel, colour, round ? box.width() / 2 : 3);
    if (on && round) {
        drawBox(painter, box.adjusted(4, 4, -4, -4), theme.onAccent, theme.onAccent, box.width() / 2);
    } else if (on) {
        drawToneMark(painter, box.center(), Tone::Good, theme.onAccent);
    }
}

void drawFlatTab(QPainter &painter, const QStyleOptionTab &tab)
{
    const Theme &theme = themeOf(tab.palette);
    const bool selected = tab.state.testFlag(QStyle::State_Selected);
    const bool lit = selected || tab.state.testFlag(QStyle::State_MouseOver);
    const QRectF box = QRectF(tab.rect).adjusted(0, 0, -16, 0);
    drawLabel(painter, box.adjusted(0, 0, 16, -3), tab.text, selected ? Type::Strong : Type::Body,
              lit ? theme.text : theme.muted);
    if (selected) {
        const QRectF underline(box.left(), box.bottom() - 2, textWidth(tab.text, Type::Strong), 2);
        painter.fillRect(underline, hasKeyboardFocus(tab) ? theme.text : theme.accent);
    }
}

void drawFlatMenuTitle(QPainter &painter, const QStyleOptionMenuItem &item)
{
    const Theme &theme = themeOf(item.palette);
    const bool lit = item.state.testFlag(QStyle::State_Selected);
    painter.fillRect(item.rect, lit ? theme.raised : theme.window);
    painter.setPen(lit ? theme.text : theme.muted);
    painter.drawText(item.rect, Qt::AlignCenter | Qt::TextHideMnemonic, item.text);
}

void drawFlatHeader(QPainter &painter, const QStyleOptionHeader &header)
{
    const Theme &theme = themeOf(header.palette);
    painter.fillRect(header.rect, theme.panel);
    painter.fillRect(QRect(header.rect.bottomLeft(), header.rect.bottomRight()), theme.line);
    QString text = header.text;
    if (header.sortIndicator != QStyleOptionHeader::None) {
        // QHeaderView reports an ascending order as SortDown.
        text += header.sortIndicator == QStyleOptionHeader::SortDown ? " ↑" : " ↓";
    }
    drawLabel(painter, header.rect.adjusted(cellPadding, 0, -cellPadding, 0), text, Type::Small, theme.muted,
              header.textAlignment & Qt::AlignHorizontal_Mask);
}

} // namespace

FlatStyle::FlatStyle(ThemeChoice choice)
    : QProxyStyle(QStringLiteral("Fusion"))
    , m_choice(choice)
{}

void FlatStyle::polish(QPalette &palette)
{
    // Qt passes the system's palette through here whenever it changes.
    palette = (m_choice == ThemeChoice::System ? themeOf(palette) : themeOf(m_choice)).palette();
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                              const QWidget *widget) const
{
    const Theme &theme = themeOf(option->palette);
    switch (element) {
    case PE_PanelButtonCommand:
        drawFlatButton(*painter, *option, isAccented(*option, widget));
        break;
    case PE_IndicatorCheckBox:
    case PE_IndicatorRadioButton:
        drawFlatIndicator(*painter, *option, element == PE_IndicatorRadioButton);
        break;
    case PE_FrameLineEdit:
    case PE_Frame:
        drawBox(*painter, option->rect, Qt::transparent,
                option->state.testFlag(State_HasFocus) ? theme.accent : theme.line, 3);
        break;
    case PE_FrameFocusRect:
        if (widget == nullptr || !widget->inherits("QPushButton")) {
            QProxyStyle::drawPrimitive(element, option, painter, widget);
        }
        break;
    case PE_FrameTabBarBase:
    case PE_FrameStatusBarItem:
        break;
    default:
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption *option, QPainter *painter,
                            const QWidget *widget) const
{
    const Theme &theme = themeOf(option->palette);
    const auto *button = qstyleoption_cast<const QStyleOptionButton *>(option);
    const auto *tab = qstyleoption_cast<const QStyleOptionTab *>(option);
    const auto *header = qstyleoption_cast<const QStyleOptionHeader *>(option);
    if (element == CE_PushButtonLabel && button != nullptr && isAccented(*option, widget)) {
        QStyleOptionButton accented = *button;
        accented.palette.setColor(QPalette::ButtonText, theme.onAccent);
        QProxyStyle::drawControl(element, &accented, painter, widget);
    } else if (element == CE_TabBarTab && tab != nullptr) {
        drawFlatTab(*painter, *tab);
    } else if (element == CE_Header && header != nullptr) {
        drawFlatHeader(*painter, *header);
    } else if (const auto *item = qstyleoption_cast<const QStyleOptionMenuItem *>(option);
               element == CE_MenuBarItem && item != nullptr) {
        drawFlatMenuTitle(*painter, *item);
    } else if (element == CE_HeaderEmptyArea) {
        painter->fillRect(option->rect, theme.panel);
    } else if (const auto *bar = qstyleoption_cast<const QStyleOptionProgressBar *>(option);
               element == CE_ProgressBar && bar != nullptr && bar->maximum > 0 && !bar->textVisible) {
        drawMeter(*painter, bar->rect, static_cast<double>(bar->progress) / bar->maximum, theme.accent, theme);
    } else if (element != CE_Splitter && element != CE_MenuBarEmptyArea) {
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex *option, QPainter *painter,
                                   const QWidget *widget) const
{
    const Theme &theme = themeOf(option->palette);
    if (control == CC_ScrollBar) {
        const QRect handle = subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2);
        const QColor colour = blend(theme.panel, theme.muted, option->state.testFlag(State_MouseOver) ? 0.8F : 0.45F);
        painter->fillRect(option->rect, option->palette.base());
        drawBox(*painter, handle, colour, colour, 3);
    } else if (control == CC_Slider) {
        const QPointF handle = QRectF(subControlRect(control, option, SC_SliderHandle, widget)).center();
        const QRectF groove(option->rect.left(), handle.y() - 2, option->rect.width(), 4);
        const QColor colour = option->state.testFlag(State_Enabled) ? theme.accent : theme.muted;
        drawBox(*painter, groove, theme.line, theme.line, 2);
        drawBox(*painter, QRectF(handle - QPointF(7, 7), QSizeF(14, 14)), colour,
                hasKeyboardFocus(*option) ? theme.text : colour, 7);
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption *option, const QSize &contents,
                                  const QWidget *widget) const
{
    if (type == CT_PushButton) {
        return {contents.width() + 22, std::max(contents.height() + 8, 28)};
    }
    if (const auto *tab = qstyleoption_cast<const QStyleOptionTab *>(option); tab != nullptr && type == CT_TabBarTab) {
        return {static_cast<int>(textWidth(tab->text, Type::Strong)) + 22, 26};
    }
    const QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
    if (const auto *header = qstyleoption_cast<const QStyleOptionHeader *>(option);
        header != nullptr && type == CT_HeaderSection) {
        return size.expandedTo({qCeil(textWidth(header->text, Type::Small)) + 2 * cellPadding, 0});
    }
    return size;
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption *option, const QWidget *widget) const
{
    switch (metric) {
    case PM_ScrollBarExtent:
        return 10;
    case PM_MenuBarHMargin:
        return 4;
    case PM_MenuBarVMargin:
        return 1;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                         QStyleHintReturn *result) const
{
    switch (hint) {
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_UnderlineShortcut:
    case SH_EtchDisabledText:
        return 0;
    case SH_Slider_AbsoluteSetButtons:
        return Qt::LeftButton;
    default:
        return QProxyStyle::styleHint(hint, option, widget, result);
    }
}

} // namespace joinwatch
