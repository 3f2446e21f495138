#include "models/import/imported_layout.h"

#include "models/pipeline/pipeline_file.h"

#include <QRegularExpression>

namespace joinwatch {

QByteArray fileOf(const ImportedLayout &layout)
{
    // Text from a user or a service must not end its comment, nor make a line that is too long to be read back.
    static const QRegularExpression control(QStringLiteral(R"([\p{Cc}\p{Zl}\p{Zp}])"));
    static const QRegularExpression line(QStringLiteral(R"(\S.{0,499}(?= |\z)|\S{500})"));
    QByteArray comments;
    for (QString note : layout.notes) {
        note = QString::fromUtf8(note.toUtf8()).replace(control, QStringLiteral(" "));
        for (const QRegularExpressionMatch &match : line.globalMatch(note)) {
            comments += (match.capturedStart() == 0 ? "# " : "#   ") + match.captured().toUtf8() + '\n';
        }
    }
    return comments + (comments.isEmpty() ? "" : "\n") + writePipeline(layout.pipeline);
}

} // namespace joinwatch
