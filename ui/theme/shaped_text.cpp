#include "ui/theme/shaped_text.h"

#include <QCache>
#include <QFontMetricsF>
#include <QtCore/qapplicationstatic.h>
#include <QtMath>

namespace joinwatch {
namespace {

struct LineRequest
{
    QString text;
    Type type = Type::Body;
    Qt::TextElideMode elision = Qt::ElideNone;
    int room = 0;

    bool operator==(const LineRequest &) const = default;
};

size_t qHash(const LineRequest &request, size_t seed)
{
    return qHashMulti(seed, request.text, static_cast<int>(request.type), request.room);
}

using LayoutCache = QCache<LineRequest, QTextLayout>;
constexpr int mostLayouts = 500;

// Layouts hold font engines, which must not outlive the application.
Q_APPLICATION_STATIC(LayoutCache, layoutCache, mostLayouts)

QTextLine lineFor(const LineRequest &request)
{
    if (const QTextLayout *known = layoutCache->object(request)) {
        return known->lineAt(0);
    }
    const QFont font = fontOf(request.type);
    const QString text = QString(request.text).replace(u'\n', u' ');
    const bool isWhole = request.elision == Qt::ElideNone;
    auto *layout =
        new QTextLayout(isWhole ? text : QFontMetricsF(font).elidedText(text, request.elision, request.room), font);
    layout->setCacheEnabled(true);
    layout->beginLayout();
    const QTextLine line = layout->createLine();
    layout->endLayout();
    layoutCache->insert(request, layout);
    return line;
}

} // namespace

QTextLine shapedLine(const QString &text, Type type, qreal room, Qt::TextElideMode elision)
{
    const QTextLine whole = lineFor({text, type});
    return whole.horizontalAdvance() <= room ? whole : lineFor({text, type, elision, qFloor(room)});
}

} // namespace joinwatch
