#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/charts/time_chart.h"

#include <QApplication>
#include <QSlider>
#include <QTableView>

namespace joinwatch::test {

using namespace std::chrono_literals;

class NavigationTest : public QObject
{
    Q_OBJECT

    static constexpr Time end = SyntheticIncident::end;

    static TimeChart *combinedChart(const WindowDriver &driver)
    {
        return driver.named<TimeChart>("Combined changes, rows/s");
    }

    static QPoint pointAt(const TimeChart *chart, double fraction)
    {
        const QRectF area = chart->plotArea();
        return QPointF(area.left() + fraction * area.width(), area.center().y()).toPoint();
    }

    static void drag(TimeChart *chart, double from, double to, Qt::KeyboardModifiers modifiers = {})
    {
        QTest::mousePress(chart->viewport(), Qt::LeftButton, modifiers, pointAt(chart, from));
        QTest::mouseMove(chart->viewport(), pointAt(chart, to));
        QTest::mouseRelease(chart->viewport(), Qt::LeftButton, modifiers, pointAt(chart, to));
    }

    /// A pixel is about four seconds of an hour.
    static bool isNear(Time time, Time expected) { return std::chrono::abs(time - expected) <= 6s; }

    std::optional<FreshSettings> m_settings;

private slots:
    void init() { m_settings.emplace(); }

    void spanButtonsAndKeysChooseTheRange()
    {
        WindowDriver driver;
        driver.feed(driver.incident.history(2h));
        QCOMPARE(driver.window.selectedRange(), (TimeRange{end - 1h, end}));
        driver.click("5m");
        QCOMPARE(driver.window.selectedRange(), (TimeRange{end - 5min, end}));
        driver.press(Qt::Key_6);
        QCOMPARE(driver.window.selectedRange(), (TimeRange{end - 2h, end}));
        QVERIFY(driver.button("All")->isChecked() && !driver.button("5m")->isChecked());
    }

    void pauseHoldsTheRangeAndLiveResumes()
    {
        WindowDriver driver;
        driver.feed(driver.incident.history());
        driver.click("Pause");
        driver.advance(30s);
        QCOMPARE(driver.window.selectedRange().to, end);
        driver.click("Back to live");
        QCOMPARE(driver.window.selectedRange().to, end + 30s);
    }

    void aDraggedRangeIsJudgedAsItWasWhileTheTitleKeepsToThePresent()
    {
        WindowDriver driver;
        driver.feed(driver.incident.history());
        drag(combinedChart(driver), 0.5, 0.25);
        QVERIFY(isNear(driver.window.selectedRange().from, end - 45min));
        QVERIFY(isNear(driver.window.selectedRange().to, end - 30min));
        QTRY_VERIFY(driver.shows("Status: OK"));
        QVERIFY(driver.shows("Now: Critical"));
        QVERIFY(driver.window.windowTitle().startsWith("Critical"));
        QCOMPARE(driver.named<QTableView>("Tables")->model()->index(0, 0).data().toString(), "items");
    }

    void aClickSelectsNothing()
    {
        WindowDriver driver;
        driver.feed(driver.incident.history());
        drag(combinedChart(driver), 0.5, 0.5);
        QCOMPARE(driver.window.selectedRange(), (TimeRange{end - 1h, end}));
    }

    void theWheelZoomsAroundThePointer()
    {
        WindowDriver driver;
        driver.feed(driver.incident.history());
        TimeChart *chart = combinedChart(driver);
        QWheelEvent turn(pointAt(chart, 0.5), {}, {}, QPoint(0, 120), {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(chart->viewport(), &turn);
        const TimeRange range = driver.window.selectedRange();
        QCOMPARE(range.length(), 48min);
        QVERIFY(isNear(range.from + 24min, end - 30min));
    }

    void aShiftDragPans()
    {
        WindowDriver driver;
        driver.feed(driver.incident.history(2h));
        drag(combinedChart(driver), 0.25, 0.75, Qt::ShiftModifier);
        QCOMPARE(driver.window.selectedRange().length(), 1h);
        QVERIFY(isNear(driver.window.selectedRange().to, end - 30min));
    }

    void theCrosshairIsShared()
    {
        WindowDriver driver;
        driver.feed(driver.incident.history());
        const TimeChart *chart = combinedChart(driver);
        QTest::mouseMove(driver.window.windowHandle(), chart->mapTo(&driver.window, pointAt(chart, 0.5)));
        const auto *backlog = driver.named<TimeChart>("Backlog, documents");
        QTRY_VERIFY(backlog->marks().crosshair.has_value());
        QVERIFY(isNear(*backlog->marks().crosshair, end - 30min));
        QTest::mouseMove(driver.window.windowHandle(), QPoint(600, 40));
        QTRY_VERIFY(!backlog->marks().crosshair.has_value());
    }

    void aTallWindowShowsAllFiveCharts()
    {
        WindowDriver driver;
        driver.feed(driver.incident.history());
        QVERIFY(!driver.shows("Freshness, delay"));
        driver.window.resize(1920, 1080);
        QTRY_VERIFY(driver.shows("Freshness, delay") && driver.shows("Demand and delivered, "));
        QVERIFY(driver.shows("Backlog, documents"));
    }

    void openingARowShowsItsMoment()
    {
        WindowDriver driver;
        driver.feed(driver.incident.history());
        auto *view = driver.named<QTableView>("Tables");
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, QPoint(20, 10));
        QTest::keyClick(view, Qt::Key_Return);
        QVERIFY(driver.window.selectedRange().contains(SyntheticIncident::burst));
        QCOMPARE(driver.window.selectedRange().length(), 1min);
    }

    void everyControlIsSafeWithNoDataAndNoJoin()
    {
        for (const auto origin : {MainWindow::Origin::Live, MainWindow::Origin::Recording}) {
            WindowDriver driver(SyntheticIncident({"items"}), origin);
            for (const Qt::Key key : {Qt::Key_Plus, Qt::Key_Minus, Qt::Key_BracketLeft, Qt::Key_6, Qt::Key_L}) {
                driver.press(key);
                driver.window.refresh();
            }
            drag(combinedChart(driver), 0.2, 0.8);
            for (const Qt::Key key : {Qt::Key_2, Qt::Key_3, Qt::Key_4, Qt::Key_6, Qt::Key_7, Qt::Key_T}) {
                driver.press(key, Qt::ControlModifier);
                driver.window.refresh();
                QVERIFY(!driver.window.grab().isNull());
            }
            driver.click("A raise");
            QVERIFY(driver.shows("Status: Unknown"));
        }
    }

    void aRecordingOpensWholeAndReplaysAnyMoment()
    {
        WindowDriver driver(SyntheticIncident(), MainWindow::Origin::Recording);
        driver.now += 24h;
        Update update = driver.incident.history(2h);
        update.mysql->state = ConnectionState::Ended;
        driver.feed(update);
        QCOMPARE(driver.window.selectedRange(), (TimeRange{end - 2h, end}));
        QVERIFY(driver.shows("Status: Critical"));
        QVERIFY(driver.shows("measured · complete"));
        QVERIFY(driver.button("Pause") == nullptr);

        auto *slider = driver.named<QSlider>("Moment of the recording");
        QTest::mouseClick(slider, Qt::LeftButton);
        QTRY_VERIFY(driver.shows("Status: OK"));
        QVERIFY(std::chrono::abs(driver.window.selectedRange().to - (end - 1h)) < 1min);
        QTest::keyClick(slider, Qt::Key_End);
        QTRY_VERIFY(driver.shows("Status: Critical"));
    }
};

JOINWATCH_SUITE(NavigationTest)

} // namespace joinwatch::test

#include "navigation_test.moc"
