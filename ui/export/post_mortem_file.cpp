#include "ui/export/post_mortem_file.h"

#include "models/core/error.h"
#include "models/core/text.h"
#include "models/views/plots.h"
#include "ui/export/picture.h"

#include <QBuffer>
#include <QDir>
#include <QFileInfo>
#include <QPdfWriter>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocument>
#include <QUrl>

namespace joinwatch {

namespace {

struct ReportChart
{
    QString id; ///< For its file's name.
    QString title;
    QImage image;
};

/// How far behind search was, and what it was asked to do.
std::vector<ReportChart> chartsOf(const Observation &observation, TimeRange range, const TicketStyle &style)
{
    if (range.isEmpty()) {
        return {};
    }
    const auto chartOf = [&](const QString &id, PlotKind kind) {
        const PictureOptions options{.size = {900, 240},
                                     .scale = 2,
                                     .theme = ThemeChoice::Light,
                                     .zone = style.zone,
                                     .masked = style.masking == Masking::Masked,
                                     .chart = kind};
        return ReportChart{id, nameOf(kind), renderImage(dashboardPicture(observation, range), options)};
    };
    return {chartOf("backlog", PlotKind::Backlog), observation.pipeline.limits.enforced
                                                       ? chartOf("triggered", PlotKind::Triggered)
                                                       : chartOf("demand", PlotKind::Delivery)};
}

/// The text on A4 pages, followed by the charts.
QByteArray pdfOf(const QString &markdown, const std::vector<ReportChart> &charts)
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
    document.setDefaultFont(fontOf(Type::Small));
    document.setIndentWidth(18);
    document.setMarkdown(markdown, QTextDocument::MarkdownNoHTML);
    document.setPageSize(QSizeF(pdf.width(), pdf.height()));
    // Closer and smaller than Qt would set it, so that a usual incident takes one page.
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        format.setTopMargin(format.headingLevel() > 0 ? 12 : 3);
        format.setBottomMargin(0);
        cursor.setBlockFormat(format);
        if (format.headingLevel() > 0) {
            QTextCharFormat size;
            size.setProperty(QTextFormat::FontSizeAdjustment, format.headingLevel() == 1 ? 2 : 1);
            cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
            cursor.mergeCharFormat(size);
        }
    }

    QTextCursor end(&document);
    end.movePosition(QTextCursor::End);
    for (const ReportChart &chart : charts) {
        QTextImageFormat image;
        image.setName(chart.id);
        image.setWidth(document.pageSize().width() - 2 * document.documentMargin());
        document.addResource(QTextDocument::ImageResource, image.name(), chart.image);
        QTextBlockFormat spaced;
        spaced.setTopMargin(12);
        end.insertBlock(spaced, {});
        end.insertImage(image);
    }
    pdf.setTitle(document.begin().text());
    document.print(&pdf);
    return buffer.data();
}

} // namespace

void checkReportName(const QString &path)
{
    const QString extension = QFileInfo(path).suffix().toLower();
    if (!path.isEmpty() && extension != u"md" && extension != u"pdf") {
        throw Error(Text::tr("The name of a report must end in .md or .pdf, and %1 does not.").arg(path));
    }
}

std::vector<ExportedFile> postMortemFiles(const QString &path, const Observation &observation,
                                          const PostMortem &postMortem, const TicketStyle &style)
{
    checkReportName(path);
    const std::vector<ReportChart> charts = chartsOf(observation, postMortem.charted, style);
    if (path.endsWith(u".pdf", Qt::CaseInsensitive)) {
        return {{path, pdfOf(postMortem.markdown, charts)}};
    }

    const QFileInfo report(path);
    std::vector<ExportedFile> files;
    QByteArray markdown = postMortem.markdown.toUtf8();
    for (const ReportChart &chart : charts) {
        const QString name = QStringLiteral("%1-%2.png").arg(report.completeBaseName(), chart.id);
        QBuffer png;
        chart.image.save(&png, "PNG");
        files.push_back({report.dir().filePath(name), png.data()});
        markdown += "\n![" + chart.title.toUtf8() + "](" + QUrl::toPercentEncoding(name) + ")\n";
    }
    files.push_back({path, markdown});
    return files;
}

} // namespace joinwatch
