#include "models/import/imported_layout.h"

#include "models/core/text.h"
#include "models/pipeline/pipeline_file.h"
#include "models/pipeline/pipeline_keys.h"

#include <QRegularExpression>

namespace joinwatch {

void addSearch(ImportedLayout &layout, std::optional<SearchSettings> search)
{
    if (search && search->kind == SearchKind::OpenSearch && !layout.index.isEmpty()) {
        if (!search->index.isEmpty() && search->index != layout.index) {
            layout.notes.append(
                Text::tr("The sync writes to the index %1, which replaces %2.").arg(layout.index, search->index));
        }
        search->index = layout.index;
    } else if (search && search->kind == SearchKind::OpenSearch && search->index.isEmpty()) {
        search.reset();
        layout.notes.append(Text::tr("[search] is left out, since neither it nor the sync names an index."));
    } else if (!search && !layout.index.isEmpty()) {
        layout.notes.append(Text::tr("To measure freshness, add a [search] section with its url and index = \"%1\".")
                                .arg(layout.index));
    }
    layout.pipeline.search = search;
    layout.pipeline.limits.enforced = keys::enforcedByDefault(search);
}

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
