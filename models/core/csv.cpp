#include "models/core/csv.h"

#include "models/core/format.h"

namespace joinwatch {

QString withoutFormula(const QString &text)
{
    const QString start = text.trimmed().left(1);
    return !start.isEmpty() && QStringView(u"=+-@\"").contains(start) ? u'\'' + text : text;
}

QByteArray csvCell(const QString &text)
{
    QByteArray cell = withoutFormula(onOneLine(text)).toUtf8();
    // Spreadsheets in many locales split on semicolons.
    if (cell.contains(',') || cell.contains(';') || cell.contains('"')) {
        return '"' + cell.replace("\"", "\"\"") + '"';
    }
    return cell;
}

} // namespace joinwatch
