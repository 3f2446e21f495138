#include "tests/support/skip_on_windows.h"
#include "tests/support/suite.h"
#include "tests/ui/overview_driver.h"
#include "ui/export/picture.h"
#include "ui/theme/labels.h"
#include "ui/window/status_notifier.h"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QSignalSpy>

namespace joinwatch::test {

using namespace std::chrono_literals;

class PipelinesWindowTest : public QObject
{
    Q_OBJECT

    static void burst(OverviewDriver &driver, int pipeline)
    {
        driver.feed(pipeline, driver.incident.bulkUpdate(secondOf(driver.now)));
        driver.advance(1s);
    }

    static bool hasLabel(const QWidget &window, const QString &text)
    {
        return std::ranges::any_of(window.findChildren<LineLabel *>(), [&](const LineLabel *label) {
            return label->visibleRegion() == label->rect() && label->text() == text
                   && label->width() >= label->sizeHint().width();
        });
    }

    std::optional<FreshSettings> m_settings;

private slots:
    void init() { m_settings.emplace(); }

    void theCriticalPipelineRisesToTheTop()
    {
        OverviewDriver driver({"a", "b", "c"});
        const QAbstractItemModelTester tester(driver.table()->model());
        QCOMPARE(driver.rows(), QStringList({"Connecting a", "Connecting b", "Connecting c"}));
        driver.advance(60s);
        burst(driver, 2);
        QTRY_COMPARE(driver.rows(), QStringList({"Critical c", "OK a", "OK b"}));
        QCOMPARE(driver.window.windowTitle(), "Critical · All pipelines – JoinWatch");
    }

    void aPointerAtRestDoesNotKeepItDown()
    {
        OverviewDriver driver({"a", "b"});
        driver.advance(60s);
        QTRY_COMPARE(driver.rows(), QStringList({"OK a", "OK b"}));
        QTest::mouseMove(driver.window.windowHandle(), driver.window.rect().center());
        burst(driver, 1);
        driver.window.showOverview();
        QCOMPARE(driver.rows(), QStringList({"OK a", "Critical b"}));
        QTRY_COMPARE(driver.rows(), QStringList({"Critical b", "OK a"}));
    }

    void aClickOrEnterLeadsToADashboardAndEscapeBack()
    {
        OverviewDriver driver({"a", "b"});
        driver.advance(60s);
        burst(driver, 1);
        QTRY_COMPARE(driver.rows().front(), "Critical b");
        driver.press(Qt::Key_Return);
        QCOMPARE(driver.window.windowTitle(), "Critical · b – JoinWatch");
        driver.press(Qt::Key_Escape);
        QVERIFY(driver.table()->isVisible() && driver.table()->hasFocus());
        driver.clickRow(1);
        QVERIFY(driver.dashboards[0].isVisible() && !driver.dashboards[1].isVisible());
        QVERIFY(hasLabel(driver.window, "Other pipelines: 1 critical"));
    }

    void aHiddenDashboardIsJudgedButNotDrawn()
    {
        OverviewDriver driver({"a", "b"});
        driver.advance(60s);
        driver.dashboards[1].apply(driver.incident.bulkUpdate(secondOf(driver.now)));
        QTRY_COMPARE(driver.rows().front(), "Critical b");
        const auto *headline = driver.dashboards[1].findChild<QLabel *>("headline");
        QCOMPARE(headline->text(), "");
        driver.window.showPipeline("b");
        QVERIFY2(headline->text().contains("Fan-out"), qPrintable(headline->text()));
    }

    void notifiesOncePerChangeWithTheNameAndCause()
    {
        OverviewDriver driver({"a", "b"});
        const QSignalSpy notified(driver.window.findChild<StatusNotifier *>(), &StatusNotifier::notified);
        driver.window.showPipeline("a");
        driver.advance(60s);
        QCOMPARE(notified.count(), 0);
        burst(driver, 1);
        driver.advance(1s);
        QCOMPARE(notified.count(), 1);
        QCOMPARE(notified[0][0].toString(), "b: Critical");
        QVERIFY2(notified[0][1].toString().contains("6,000 rows of brands"), qPrintable(notified[0][1].toString()));
        QCOMPARE(QApplication::activeModalWidget(), nullptr);
    }

    void readingHistoryIsNoNewsUnlessItIsCritical()
    {
        OverviewDriver driver({"a", "b"});
        const QSignalSpy notified(driver.window.findChild<StatusNotifier *>(), &StatusNotifier::notified);
        driver.feed(1, driver.incident.history());
        QCOMPARE(notified.count(), 1);
        driver.advance(60s);
        driver.feed(0, {.lookBack = LookBackProgress{.running = true}});
        driver.advance(1s);
        QVERIFY(driver.dashboards[0].windowTitle().startsWith("Unknown"));
        driver.feed(0, {.lookBack = LookBackProgress{.running = false}});
        driver.advance(1s);
        QVERIFY(driver.dashboards[0].windowTitle().startsWith("OK"));
        QCOMPARE(notified.count(), 1);
    }

    void aBrokenPipelineHasARowThatCanBeRetriedOrRemoved()
    {
        OverviewDriver driver({"a"});
        const QSignalSpy retried(&driver.window, &PipelinesWindow::retryRequested);
        const QSignalSpy stopped(&driver.window, &PipelinesWindow::stopWatchingRequested);
        driver.advance(60s);
        driver.window.addBroken("/x/b.toml", "It has no [primary].");
        QCOMPARE(driver.rows(), QStringList({"Broken b.toml", "OK a"}));
        driver.clickRow(0);
        driver.press(Qt::Key_Delete);
        QCOMPARE(retried, QList<QVariantList>{{"/x/b.toml"}});
        QCOMPARE(stopped, QList<QVariantList>{{"/x/b.toml"}});
    }

    void theZoneIsOneForAll()
    {
        OverviewDriver driver({"a", "b"});
        driver.window.showPipeline("a");
        driver.press(Qt::Key_U, Qt::ControlModifier);
        QVERIFY(!driver.dashboards[1].sharedActions().utc->isChecked());
    }

    void copiesAPictureTallEnoughForEveryRow()
    {
        constexpr int pipelines = 26;
        OverviewDriver driver({});
        for (int number = 0; number < pipelines; ++number) {
            driver.window.addBroken(QString::number(number), {});
        }
        driver.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        const QImage picture = QApplication::clipboard()->image();
        QCOMPARE(picture.width(), 1366);
        QVERIFY(picture.height() > pipelines * driver.table()->QTableView::rowHeight(0));
    }

    void aPictureIsOfTheMaskedOverviewUnlessAskedOtherwise()
    {
        SKIP_ON_WINDOWS("It writes no SVG.");
        const PictureSubject subject = overviewPicture(Overview({{.name = "secret"}}), Overview({{.name = "hidden"}}));
        const QByteArray masked = renderPicture(subject, {}, PictureFormat::Svg);
        QVERIFY(masked.contains("hidden") && !masked.contains("secret"));
        QVERIFY(renderPicture(subject, {.masked = false}, PictureFormat::Svg).contains("secret"));
    }
};

JOINWATCH_SUITE(PipelinesWindowTest)

} // namespace joinwatch::test

#include "pipelines_window_test.moc"
