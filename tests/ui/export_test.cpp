#include "models/core/error.h"
#include "tests/support/skip_on_windows.h"
#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/export/picture.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSignalSpy>
#include <QXmlStreamReader>

namespace joinwatch::test {

class ExportTest : public QObject
{
    Q_OBJECT

    static constexpr TimeRange hour{SyntheticIncident::end - Seconds(3600), SyntheticIncident::end};

    /// All the text in the picture. Fails the test if the file is not well-formed.
    static QString svgText(const Observation &observation, PictureOptions options)
    {
        options.zone = QTimeZone(8 * 3600);
        QXmlStreamReader reader(renderPicture(dashboardPicture(observation, hour), options, PictureFormat::Svg));
        QString text;
        while (!reader.atEnd()) {
            if (reader.readNext() == QXmlStreamReader::Characters) {
                text += reader.text().toString() + u' ';
            }
        }
        if (reader.hasError()) {
            QTest::qFail(qPrintable(reader.errorString()), __FILE__, __LINE__);
        }
        return text.simplified();
    }

    static void chooseFile(const WindowDriver &driver, const QString &path)
    {
        QTRY_VERIFY(driver.window.findChild<QFileDialog *>() != nullptr);
        auto *name = driver.window.findChild<QFileDialog *>()->findChild<QLineEdit *>("fileNameEdit");
        name->setText(path);
        QTest::keyClick(name, Qt::Key_Return);
        QTRY_VERIFY(driver.window.findChild<QFileDialog *>() == nullptr);
    }

    static QByteArray contentOf(const QString &path)
    {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    std::optional<FreshSettings> m_settings;
    const Observation m_observation = SyntheticIncident().observation();

private slots:
    void initTestCase() { QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs); }
    void init() { m_settings.emplace(); }

    void aPngHasTheChosenSizeAndTheme()
    {
        PictureOptions options{.size = {1200, 700}, .scale = 2, .theme = ThemeChoice::Dark};
        const QImage dark =
            QImage::fromData(renderPicture(dashboardPicture(m_observation, hour), options, PictureFormat::Png));
        QCOMPARE(dark.size(), QSize(2400, 1400));
        options.theme = ThemeChoice::Light;
        const QImage light = renderImage(dashboardPicture(m_observation, hour), options);
        for (const QRect chartOrTable : {QRect(40, 600, 1200, 200), QRect(40, 1150, 2200, 150), QRect(0, 0, 8, 8)}) {
            const auto meanOf = [&](const QImage &image) {
                return image.copy(chartOrTable).scaled(1, 1, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
            };
            QVERIFY(meanOf(dark).pixelColor(0, 0).lightness() < 80);
            QVERIFY(meanOf(light).pixelColor(0, 0).lightness() > 200);
        }
    }

    void aPdfIsOnePageOfTheChosenShape()
    {
        const QByteArray pdf =
            renderPicture(dashboardPicture(m_observation, hour), {.size = {1600, 800}}, PictureFormat::Pdf);
        QVERIFY(pdf.startsWith("%PDF-"));
        QVERIFY(pdf.contains("/Count 1\n"));
        const auto box = QRegularExpression(R"(/MediaBox \[0 0 ([\d.]+) ([\d.]+)\])").match(QString::fromLatin1(pdf));
        QCOMPARE(box.captured(1).toDouble() / box.captured(2).toDouble(), 2.0);
    }

    void theDashboardAndEachChartAreStamped()
    {
        SKIP_ON_WINDOWS("It writes no SVG.");
        std::vector<std::optional<PlotKind>> contents(plotKinds.begin(), plotKinds.end());
        contents.emplace_back();
        for (const std::optional<PlotKind> chart : contents) {
            const QString text = svgText(m_observation, {.chart = chart});
            for (const char *stamp : {"shop search", "2027-01-02 09:00:00–10:00:00 UTC+8", "binlog", "1,500 TPS"}) {
                QVERIFY2(text.contains(stamp), stamp);
            }
            QCOMPARE(text.contains("Join map"), !chart.has_value());
        }
    }

    void aPictureOfAnEarlierRangeKnowsNothingOfLaterTrouble()
    {
        SKIP_ON_WINDOWS("It writes no SVG.");
        Observation observation(SyntheticIncident().pipeline);
        observation.apply(SyntheticIncident().calm({hour.from, hour.to + Seconds(60)}));
        observation.apply(SyntheticIncident().bulkUpdate(hour.to + Seconds(1)));
        const QString text = svgText(observation, {.now = hour.to + Seconds(60)});
        QVERIFY(text.contains("OK at 10:00:00"));
        QVERIFY(!text.contains("2,700,000"));
    }

    void aHugeBurstIsLabelledAboveAReadableLimit()
    {
        SKIP_ON_WINDOWS("It writes no SVG.");
        const QString text = svgText(m_observation, {.chart = PlotKind::Triggered});
        QVERIFY(text.contains("↑ 2.7 M"));
        QVERIFY(text.contains("limit 1,000"));
    }

    void picturesAreMaskedByDefault_data()
    {
        QTest::addColumn<DetailKind>("details");
        QTest::addColumn<QString>("secret");
        QTest::newRow("key") << DetailKind::HotKeys << SyntheticIncident::secretKey;
        QTest::newRow("literal") << DetailKind::Transactions << SyntheticIncident::secretLiteral;
    }

    void picturesAreMaskedByDefault()
    {
        SKIP_ON_WINDOWS("It writes no SVG.");
        QFETCH(const DetailKind, details);
        QFETCH(const QString, secret);
        QVERIFY(svgText(m_observation, {.masked = false, .details = details}).contains(secret));
        QVERIFY(!svgText(m_observation, {.details = details}).contains(secret));
    }

    void aMaskedPictureNamesNoAccountOrPath()
    {
        SKIP_ON_WINDOWS("It writes no SVG.");
        Observation observation = m_observation;
        const QString refusal = "Access denied for user 'dba_li'@'10.1.2.3'.";
        observation.apply(
            {.events = {{hour.to - Seconds(1), EventKind::Connection, refusal}},
             .mysql = MysqlHealth{.state = ConnectionState::Failed, .problem = refusal, .server = "/srv/li/db.sock"},
             .search = SearchHealth{.state = ConnectionState::Failed, .problem = "Cannot read /srv/wang/ca.pem."}});
        const QString shown = svgText(observation, {.masked = false, .details = DetailKind::Events});
        const QString masked = svgText(observation, {.details = DetailKind::Events});
        QVERIFY(masked.contains("Access denied for user ?"));
        for (const char *text : {"dba_li", "10.1.2.3", "/srv/li"}) {
            QVERIFY2(shown.contains(text), text);
            QVERIFY2(!masked.contains(text), text);
        }
        QVERIFY(!masked.contains("wang"));

        Observation neverMeasured(observation.pipeline);
        neverMeasured.apply({.coverage = {{hour, Quality::Measured}}, .search = observation.search});
        QVERIFY(!svgText(neverMeasured, {}).contains("wang"));
    }

    void hostileNamesStayTextInSvg()
    {
        SKIP_ON_WINDOWS("It writes no SVG.");
        SyntheticIncident incident({"items", "se\x01llers", "<g>&%1"});
        incident.pipeline.name = "</svg><script>";
        const QString text = svgText(incident.observation(), {});
        QVERIFY(text.contains("</svg><script>") && text.contains("Fan-out of <g>&%1"));
    }

    void refusesWhatItCannotRender()
    {
        QVERIFY_THROWS_EXCEPTION(Error,
                                 renderImage(dashboardPicture(m_observation, hour), {.size = {100'000, 100'000}}));
        QVERIFY_THROWS_EXCEPTION(Error, renderImage(dashboardPicture(m_observation, hour), {.size = {300, 200}}));
        QVERIFY_THROWS_EXCEPTION(Error, renderImage(dashboardPicture(m_observation, hour), {.scale = 0}));
        QVERIFY_THROWS_EXCEPTION(Error, pictureFormatOf("incident.jpg"));
        QCOMPARE(pictureFormatOf("a.b/Incident.PDF"), PictureFormat::Pdf);
    }

    void copiesAMaskedPicture()
    {
        WindowDriver driver;
        driver.feed(driver.incident.history());
        driver.press(Qt::Key_2, Qt::ControlModifier);
        driver.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        PictureOptions expected{.zone = QTimeZone::utc(), .now = driver.now, .details = DetailKind::HotKeys};
        QCOMPARE(QApplication::clipboard()->image(), renderImage(dashboardPicture(m_observation, hour), expected));
        expected.masked = false;
        QVERIFY(QApplication::clipboard()->image() != renderImage(dashboardPicture(m_observation, hour), expected));
    }

    void savesAPictureThroughItsDialog()
    {
        const QTemporaryDir folder;
        WindowDriver driver;
        driver.feed(driver.incident.history());
        driver.press(Qt::Key_E, Qt::ControlModifier);
        driver.click("Save…");
        chooseFile(driver, folder.filePath("事故 1"));
        QTRY_VERIFY(driver.shows("Saved"));
        QCOMPARE(QImage(folder.filePath("事故 1.png")).size(), QSize(1366, 768));
    }

    void savesThePostMortemOfTheRange()
    {
        const QTemporaryDir folder;
        WindowDriver driver;
        driver.feed(driver.incident.history());
        const auto actions = driver.window.findChildren<QAction *>();
        (*std::ranges::find(actions, "Save a post-mortem &report…", &QAction::text))->trigger();
        chooseFile(driver, folder.filePath("report (1).md"));
        QTRY_VERIFY(driver.shows("Saved"));
        QFile file(folder.filePath("report (1).md"));
        QVERIFY(file.open(QIODevice::ReadOnly));
        const QByteArray report = file.readAll();
        QVERIFY(report.contains("6,000 rows of brands") && !report.contains(SyntheticIncident::secretLiteral));
        QVERIFY(report.contains("![Backlog](report%20%281%29-backlog.png)"));
        QVERIFY(!QImage(folder.filePath("report (1)-backlog.png")).isNull());
    }

    void aFailedSaveSaysWhy()
    {
        const QTemporaryDir folder;
        WindowDriver driver;
        driver.press(Qt::Key_E, Qt::ControlModifier);
        driver.click("Save…");
        chooseFile(driver, folder.filePath("picture.jpg"));
        QTRY_VERIFY(driver.shows("must end in .png, .svg or .pdf"));
        QVERIFY(QDir(folder.path()).isEmpty());
    }

    void savesTheEditedTicketPictureAndSeriesTogetherAndOverwritesNothing()
    {
        const QTemporaryDir folder;
        const QDir earlier(folder.filePath("shop-search-20270102-020000"));
        QVERIFY(earlier.mkpath("."));
        WindowDriver driver;
        driver.feed(driver.incident.history());
        driver.click("Draft ticket");
        QTest::keyClicks(driver.named<QPlainTextEdit>("Ticket text"), "Urgent: ");
        driver.click("Save with picture and CSV…");
        chooseFile(driver, folder.path());
        QTRY_VERIFY(driver.shows("Saved"));

        QVERIFY(earlier.isEmpty());
        const QDir saved(earlier.path() + "-2");
        const QByteArray ticket = contentOf(saved.filePath("ticket.txt"));
        QVERIFY(ticket.startsWith("Urgent: "));
        QVERIFY(!ticket.contains(SyntheticIncident::secretKey) && !ticket.contains(SyntheticIncident::secretLiteral));
        QVERIFY(!QImage(saved.filePath("dashboard.png")).isNull());
        QCOMPARE(contentOf(saved.filePath("series.csv")).count('\n'), 1 + 3600);
    }

    void asksToSaveTheSelectedRangeAsAMaskedIncident()
    {
        const QTemporaryDir folder;
        WindowDriver driver;
        const QSignalSpy requested(&driver.window, &MainWindow::saveIncidentRequested);
        driver.feed(driver.incident.history());
        driver.click("15m");
        driver.press(Qt::Key_S, Qt::ControlModifier);
        chooseFile(driver, folder.filePath("incident"));
        QCOMPARE(requested.count(), 1);
        QCOMPARE(requested[0][0].toString(), folder.filePath("incident.jwrec"));
        QCOMPARE(requested[0][1].value<TimeRange>(), (TimeRange{hour.to - Seconds(900), hour.to}));
        QVERIFY(requested[0][2].toBool());
    }
};

JOINWATCH_SUITE(ExportTest)

} // namespace joinwatch::test

#include "export_test.moc"
