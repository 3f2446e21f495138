#include "ui/export/picture.h"

#include "models/core/error.h"
#include "models/core/joining.h"
#include "models/core/text.h"
#include "models/views/captions.h"
#include "models/views/overview.h"
#include "models/views/plots.h"
#include "ui/charts/chart_stack.h"
#include "ui/dashboard/dashboard.h"
#include "ui/dashboard/details_panel.h"
#include "ui/overview/overview_view.h"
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

/// The page that is rendered, in the picture's theme and size.
class Sheet : public QWidget
{
protected:
    explicit Sheet(const PictureOptions &options)
        : m_isMasked(options.masked)
    {
        setAttribute(Qt::WA_DontShowOnScreen);
        setAttribute(Qt::WA_QuitOnClose, false);
        setPalette(themeOf(options.theme).palette());
        setFixedSize(options.size);
    }

    void layOut(QWidget *content, QStringList stampParts)
    {
        if (m_isMasked) {
            stampParts << Text::tr("keys masked");
        }
        stampParts << QStringLiteral("JoinWatch " JOINWATCH_VERSION);
        QLabel *stamp = newParagraph(Type::Tiny, QPalette::PlaceholderText);
        stamp->setText(joinWithDots(stampParts));
        stamp->setContentsMargins(panelPadding + 2, 6, panelPadding, 6);

        auto *layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->setSpacing(0);
        layout->addWidget(content, 1);
        layout->addWidget(stamp);
    }

    void settleLayout()
    {
        show();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    }

private:
    bool m_isMasked;
};

class OverviewSheet : public Sheet
{
public:
    OverviewSheet(const Overview &overview, const PictureOptions &options)
        : Sheet(options)
    {
        auto *view = new OverviewView;
        view->setOverview(overview);
        view->showAllRows();
        layOut(view, {overview.caption(options.zone)});
        setFixedHeight(std::max(height(), layout()->totalMinimumHeightForWidth(width())));
        settleLayout();
    }
};

/// The dashboard, or one chart.
class DashboardSheet : public Sheet
{
public:
    DashboardSheet(const Observation &observation, TimeRange range, const PictureOptions &options)
        : Sheet(options)
        , m_scene(observation, range, options.now, options.zone, options.masked ? Masking::Masked : Masking::Shown)
    {
        layOut(options.chart ? newChart(*options.chart) : newDashboard(options),
               {rangeCaption(m_scene), limitsCaption(m_scene)});

        // Text settles the layout, and the layout settles how finely the charts are drawn.
        m_fill();
        settleLayout();
        m_fill();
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

    Scene m_scene;
    std::function<void()> m_fill;
};

std::unique_ptr<QWidget> sheetOf(const PictureSubject &subject, const PictureOptions &options)
{
    checkPictureOptions(options);
    installTheme();
    return subject.newSheet(options);
}

void paintSheet(QWidget &sheet, QPaintDevice &device)
{
    QPainter painter(&device);
    sheet.render(&painter);
}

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

PictureSubject dashboardPicture(const Observation &observation, TimeRange range)
{
    return {observation.pipeline.name, true, [&observation, range](const PictureOptions &options) {
                return std::make_unique<DashboardSheet>(observation, range, options);
            }};
}

PictureSubject overviewPicture(const Overview &shown, const Overview &masked)
{
    return {Overview::layout().title, false, [shown, masked](const PictureOptions &options) {
                return std::make_unique<OverviewSheet>(options.masked ? masked : shown, options);
            }};
}

QImage renderImage(const PictureSubject &subject, const PictureOptions &options)
{
    const std::unique_ptr<QWidget> sheet = sheetOf(subject, options);
    QImage image(sheet->size() * options.scale, QImage::Format_RGB32);
    image.setDevicePixelRatio(options.scale);
    paintSheet(*sheet, image);
    return image;
}

QByteArray renderPicture(const PictureSubject &subject, const PictureOptions &options, PictureFormat format)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (format == PictureFormat::Png) {
        renderImage(subject, options).save(&buffer, "PNG");
        return buffer.data();
    }

    const std::unique_ptr<QWidget> sheet = sheetOf(subject, options);
    if (format == PictureFormat::Svg) {
#ifdef QT_SVG_LIB
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setSize(sheet->size());
        svg.setViewBox(sheet->rect());
        svg.setResolution(sheet->logicalDpiX());
        // Qt 6.4 writes the title and description into the file unescaped, so they hold no names.
        svg.setTitle(QStringLiteral("JoinWatch"));
        paintSheet(*sheet, svg);
        // It also copies control characters from names and keys, which XML forbids.
        buffer.buffer().removeIf([](uchar byte) { return byte < ' ' && byte != '\n'; });
#endif
    } else {
        QPdfWriter pdf(&buffer);
        pdf.setTitle(subject.name);
        pdf.setCreator(QStringLiteral("JoinWatch"));
        pdf.setResolution(sheet->logicalDpiX());
        const QSizeF inches = QSizeF(sheet->size()) / sheet->logicalDpiX();
        pdf.setPageSize(QPageSize(inches, QPageSize::Inch, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        paintSheet(*sheet, pdf);
    }
    return buffer.data();
}

} // namespace joinwatch
