#include "models/core/joining.h"

namespace joinwatch {

QString joinSentences(const QStringList &sentences)
{
    constexpr QStringView fullWidthStops = u"。？！";
    QString paragraph;
    for (const QString &sentence : sentences) {
        if (!paragraph.isEmpty() && !sentence.isEmpty() && !fullWidthStops.contains(paragraph.back())) {
            paragraph += u' ';
        }
        paragraph += sentence;
    }
    return paragraph;
}

QString joinWithDots(QStringList parts)
{
    parts.removeAll(QString());
    return parts.join(u" · ");
}

QString joinFirstFew(const QStringList &names)
{
    constexpr qsizetype few = 4;
    return names.size() > few ? names.first(few).join(u", ") + QStringLiteral(", …") : names.join(u", ");
}

} // namespace joinwatch
