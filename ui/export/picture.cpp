#include "ui/export/picture.h"

#include "models/core/error.h"
#include "models/core/joining.h"
#include "models/core/text.h"
#include "models/views/captions.h"
#include "models/views/plots.h"
#include "ui/charts/chart_stack.h"
#include "ui/dashboard/dashboard.h"
#include "ui/dashboard/details_panel.h"
#include "ui/theme/drawing.h"
#include "ui/theme/labels.h"

#include <QBoxLayout>
#include <QBuffer>
#include <QFileInfo>
#include <QLabel>
#include <QPainter>
#include <QPdfWriter>

#ifdef QT_SVG_LIB
#include <QSvgGenerator>
#endif

#include <functional>

namespace joinwatch {
namespace {

/// The page that is rendered: the dashboard or one chart, above its stamp.
class Sheet : public QWidget
{
public:
    Sheet(const Observation &observation, TimeRange range, const PictureOptions &options)
        : m_scene(observation, range, options.now, options.zone, options.masked ? Masking::Masked : Masking::Shown)
    {
        setAttribute(Qt::WA_DontShowOnScreen);
        setAttribute(Qt::WA_QuitOnClose, false);
        setPalette(themeOf(options.theme).palette());
        setFixedSize(options.size);
        auto *layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->setSpacing(0);
        layout->addWidget(options.chart ? newChart(*options.chart) : newDashboard(options), 1);
        layout->addWidget(newStamp());

        // Text settles the layout, and the layout settles how finely the charts are drawn.
        m_fill();
        show();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        m_fill();
    }

    void paintOn(QPaintDevice &device)
    {
        QPainter painter(&device);
        render(&painter);
    }

private:
    QWidget *newDashboard(const PictureOptions &options)
    {
        auto *dashboard = new Dashboard(Dashboard::Use::Picture);
        dashboard->charts()->setThirdChart(options.thirdChart);
        dashboard->details()->setCurrent(options.details);
        dashboard->chooseRole(options.histogramRole);
        m_fill = [this, dashboard] {
            dashboard->setScene(m_scene, {});
        };
        return dashboard;
    }

    QWidget *newChart(PlotKind kind)
    {
        auto *name = new LineLabel(Type::Title, QPalette::WindowText);
        name->setText(m_scene.observation->pipeline.name);
        auto *chart = new TimeChart;
        auto *panel = new Panel;
        auto *panelLayout = new QVBoxLayout(panel);
        panelLayout->setContentsMargins(2, 6, 2, 2);
        panelLayout->addWidget(chart);
        auto *page = new QWidget;
        auto *layout = new QVBoxLayout(page);
        layout->setContentsMargins(panelPadding, panelGap, panelPadding, 0);
        layout->addWidget(name);
        layout->addWidget(panel, 1);
        m_fill = [this, chart, kind] {
            chart->setPlot(plotOf(m_scene, kind, chart->bucketsThatFit()), m_scene.zone);
        };
        return page;
    }

    QWidget *newStamp() const
    {
        QStringList parts{rangeCaption(m_scene), limitsCaption(m_scene)};
        if (m_scene.masking == Masking::Masked) {
            parts << Text::tr("keys masked");
        }
        parts << QStringLiteral("JoinWatch " JOINWATCH_VERSION);
        QLabel *stamp = newParagraph(Type::Tiny, QPalette::PlaceholderText);
        stamp->setText(joinWithDots(parts));
        stamp->setContentsMargins(panelPadding + 2, 6, panelPadding, 6);
        return stamp;
    }

    Scene m_scene;
    std::function<void()> m_fill;
};

} // namespace

PictureFormat pictureFormatOf(const QString &path)
{
    const QString extension = QFileInfo(path).suffix().toLower();
    if (extension == u"png") {
        return PictureFormat::Png;
    }
    if (extension == u"svg") {
        if (!canWriteSvg) {
            throw Error(Text::tr("JoinWatch for Windows does not write SVG. Use .png or .pdf."));
        }
        return PictureFormat::Svg;
    }
    if (extension == u"pdf") {
        return PictureFormat::Pdf;
    }
    throw Error(Text::tr("The name of a picture must end in .png, .svg or .pdf, and %1 does not.").arg(path));
}

void checkPictureOptions(const PictureOptions &options)
{
    const QSize smallest = options.chart ? PictureOptions::smallestChart : PictureOptions::smallestDashboard;
    const auto text = [](QSize size) {
        return QStringLiteral("%1x%2").arg(size.width()).arg(size.height());
    };
    if (options.size.expandedTo(smallest).boundedTo(PictureOptions::largest) != options.size) {
        throw Error(Text::tr("A picture cannot be %1. Choose a size from %2 to %3.")
                        .arg(text(options.size), text(smallest), text(PictureOptions::largest)));
    }
    if (options.scale < 1 || options.scale > PictureOptions::largestScale) {
        throw Error(Text::tr("The scale of a picture must be from 1 to %1.").arg(PictureOptions::largestScale));
    }
}

QImage renderImage(const Observation &observation, TimeRange range, const PictureOptions &options)
{
    checkPictureOptions(options);
    installTheme();
    QImage image(options.size * options.scale, QImage::Format_RGB32);
    image.setDevicePixelRatio(options.scale);
    Sheet(observation, range, options).paintOn(image);
    return image;
}

QByteArray renderPicture(const Observation &observation, TimeRange range, const PictureOptions &options,
                         PictureFormat format)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (format == PictureFormat::Png) {
        renderImage(observation, range, options).save(&buffer, "PNG");
        return buffer.data();
    }

    checkPictureOptions(options);
    installTheme();
    Sheet sheet(observation, range, options);
    if (format == PictureFormat::Svg) {
#ifdef QT_SVG_LIB
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setSize(options.size);
        svg.setViewBox(sheet.rect());
        svg.setResolution(sheet.logicalDpiX());
        // Qt 6.4 writes the title and description into the file unescaped, so they hold no names.
        svg.setTitle(QStringLiteral("JoinWatch"));
        sheet.paintOn(svg);
        // It also copies control characters from names and keys, which XML forbids.
        buffer.buffer().removeIf([](uchar byte) { return byte < ' ' && byte != '\n'; });
#endif
    } else {
        QPdfWriter pdf(&buffer);
        pdf.setTitle(observation.pipeline.name);
        pdf.setCreator(QStringLiteral("JoinWatch"));
        pdf.setResolution(sheet.logicalDpiX());
        const QSizeF inches = QSizeF(options.size) / sheet.logicalDpiX();
        pdf.setPageSize(QPageSize(inches, QPageSize::Inch, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        sheet.paintOn(pdf);
    }
    return buffer.data();
}

} // namespace joinwatch
