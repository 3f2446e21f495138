#include "ui/export/post_mortem_file.h"

#include "models/core/error.h"
#include "models/core/text.h"
#include "ui/export/picture.h"

#include <QBuffer>
#include <QFileInfo>
#include <QPdfWriter>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocument>

namespace joinwatch {

bool isPdfName(const QString &path)
{
    const QString extension = QFileInfo(path).suffix().toLower();
    if (!path.isEmpty() && extension != u"md" && extension != u"pdf") {
        throw Error(Text::tr("The name of a report must end in .md or .pdf, and %1 does not.").arg(path));
    }
    return extension == u"pdf";
}

QByteArray renderPostMortem(const Observation &observation, const PostMortem &postMortem, const TicketStyle &style)
{
    installTheme();
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setCreator(QStringLiteral("JoinWatch"));
    pdf.setResolution(96);
    pdf.setPageSize(QPageSize::A4);
    pdf.setPageMargins({18, 16, 18, 16}, QPageLayout::Millimeter);

    QTextDocument document;
    document.setDefaultFont(fontOf(Type::Body));
    document.setIndentWidth(18);
    document.setMarkdown(postMortem.markdown, QTextDocument::MarkdownNoHTML);
    document.setPageSize(QSizeF(pdf.width(), pdf.height()));
    for (QTextBlock block = document.begin().next(); block.isValid(); block = block.next()) {
        QTextBlockFormat format = block.blockFormat();
        format.setTopMargin(format.headingLevel() > 0 ? 14 : 3);
        format.setBottomMargin(0);
        QTextCursor(block).setBlockFormat(format);
    }

    QTextCursor end(&document);
    end.movePosition(QTextCursor::End);
    const bool isLimited = observation.pipeline.limits.enforced;
    for (const PlotKind kind : {PlotKind::Backlog, isLimited ? PlotKind::Triggered : PlotKind::Delivery}) {
        if (postMortem.charted.isEmpty()) {
            break;
        }
        const PictureOptions options{.size = {800, 260},
                                     .scale = 2,
                                     .theme = ThemeChoice::Light,
                                     .zone = style.zone,
                                     .masked = style.masking == Masking::Masked,
                                     .chart = kind};
        QTextImageFormat image;
        image.setName(QString::number(static_cast<int>(kind)));
        image.setWidth(document.pageSize().width() - 2 * document.documentMargin());
        document.addResource(QTextDocument::ImageResource, image.name(),
                             renderImage(observation, postMortem.charted, options));
        QTextBlockFormat spaced;
        spaced.setTopMargin(12);
        end.insertBlock(spaced, {});
        end.insertImage(image);
    }
    pdf.setTitle(document.begin().text());
    document.print(&pdf);
    return buffer.data();
}

} // namespace joinwatch
