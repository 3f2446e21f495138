#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"
#include "ui/dashboard/join_map.h"
#include "ui/theme/theme.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QScrollArea>
#include <QScrollBar>
#include <QSignalSpy>
#include <QTableView>
#include <QTextDocumentFragment>

namespace joinwatch::test {

using namespace std::chrono_literals;

class MainWindowTest : public QObject
{
    Q_OBJECT

    static QString cell(const QTableView *view, int row, int column)
    {
        return view->model()->index(row, column).data().toString();
    }

    std::optional<FreshSettings> m_settings;

private slots:
    void init() { m_settings.emplace(); }

    void isUnknownAndShowsNoZeroBeforeDataArrives()
    {
        const WindowDriver driver;
        QCOMPARE(driver.window.windowTitle(), "Unknown · shop search – JoinWatch");
        QVERIFY(driver.shows("connecting"));
        for (const char *tile : {"Combined", "Triggered", "Fan-out N", "Volume", "Backlog", "Freshness"}) {
            QVERIFY2(driver.named(tile)->accessibleDescription().startsWith("–"), tile);
        }
        QCOMPARE(driver.named<QTableView>("Tables")->model()->rowCount(), 0);
    }

    void callsOnlyTheTimeThatItHasSeenComplete()
    {
        WindowDriver driver;
        driver.advance(Seconds(10));
        QVERIFY(driver.shows("02:00:00–02:00:10 UTC · binlog · measured · complete"));
    }

    void explainsAnIncidentThatEndedBeforeItOpened()
    {
        WindowDriver driver;
        driver.feed(driver.incident.history());
        QVERIFY(driver.window.windowTitle().startsWith("Critical"));
        QVERIFY(driver.shows("01:40:02"));
        QVERIFY(driver.named("Backlog")->accessibleDescription().startsWith("1.74 M documents"));
        QVERIFY(driver.shows("load on MySQL: 2 connections, 1.1 queries/s"));
        const auto *tables = driver.named<QTableView>("Tables");
        QCOMPARE(cell(tables, 0, 0), "brands");
        QCOMPARE(cell(tables, 0, 4), "450");
        QCOMPARE(cell(tables, 0, 5), "2,700,000");
    }

    void drawsABurstByItselfBeforeItsSecondHasEnded()
    {
        WindowDriver driver;
        driver.advance(60s);
        QVERIFY(driver.window.windowTitle().startsWith("OK"));
        driver.window.apply(driver.incident.bulkUpdate(secondOf(driver.now)));
        QTRY_VERIFY(driver.window.windowTitle().startsWith("Critical"));
        QVERIFY(driver.window.selectedRange().contains(secondOf(driver.now)));
    }

    void turnsUnknownWhenDataStopsAndRecovers()
    {
        WindowDriver driver;
        driver.advance(60s);
        const TimeRange missed{secondOf(driver.now), secondOf(driver.now) + 30s};
        driver.now += missed.length();
        QTRY_VERIFY(driver.window.windowTitle().startsWith("Unknown"));
        QVERIFY(driver.shows("30 s old"));
        driver.advance(15s);
        QVERIFY(driver.window.windowTitle().startsWith("Unknown"));
        driver.feed(driver.incident.calm(missed));
        QVERIFY(driver.window.windowTitle().startsWith("OK"));
    }

    void offersThePasswordWhenLoginIsRefused()
    {
        WindowDriver driver;
        const QSignalSpy requested(&driver.window, &MainWindow::mysqlPasswordRequested);
        driver.feed({.mysql = MysqlHealth{
                         .state = ConnectionState::Failed, .problem = "Access denied.", .loginRefused = true}});
        QVERIFY(driver.shows("Access denied."));
        driver.click("Enter password…");
        QCOMPARE(requested.count(), 1);
    }

    void theVerdictOnAFailedSourceCarriesItsButton()
    {
        WindowDriver driver;
        const QSignalSpy requested(&driver.window, &MainWindow::doctorRequested);
        driver.feed({.mysql = MysqlHealth{.state = ConnectionState::Failed, .problem = "There is no such table."}});
        QVERIFY(!driver.named("Notices")->isVisible());
        driver.click("Check the set-up…");
        QCOMPARE(requested.count(), 1);
    }

    void cancelsALookBackAndReadsFurtherBack()
    {
        WindowDriver driver;
        const QSignalSpy cancelled(&driver.window, &MainWindow::cancelLookBackRequested);
        const QSignalSpy further(&driver.window, &MainWindow::lookFurtherBackRequested);
        driver.advance(600s);
        driver.feed(
            {.lookBack = LookBackProgress{.running = true, .bytesRead = 250'000'000, .bytesTotal = 900'000'000}});
        QVERIFY(driver.shows("250 of 900 MB"));
        driver.click("Cancel");
        QCOMPARE(cancelled.count(), 1);

        driver.feed({.lookBack = LookBackProgress{.hasOlderLog = true, .note = QString("Stopped at 2 GB.")}});
        QVERIFY(driver.shows("Stopped at 2 GB."));
        driver.click("Read further back");
        QCOMPARE(further.count(), 1);
        QCOMPARE(further.first().first().value<Time>(), SyntheticIncident::end - 1h);
    }

    void offersToReadFurtherBackOnAnInheritedBacklog()
    {
        WindowDriver driver;
        driver.advance(60s);
        QVERIFY(driver.button("Read further back") == nullptr);
        driver.feed({.delays = {{secondOf(driver.now) - 1s, Side::Secondary, 20min}},
                     .lookBack = LookBackProgress{.hasOlderLog = true}});
        QVERIFY(driver.button("Read further back") != nullptr);
    }

    void keepsAnErrorUntilItIsDismissed()
    {
        WindowDriver driver;
        driver.window.showMessage("The disk is full.", Tone::Critical);
        driver.advance(60s);
        QVERIFY(driver.shows("The disk is full."));
        driver.click("Dismiss");
        QTRY_VERIFY(!driver.shows("The disk is full."));
    }

    void standingAdviceStaysAwayOnceDismissed()
    {
        WindowDriver driver;
        Update update = driver.incident.calm({SyntheticIncident::end - 60s, SyntheticIncident::end});
        update.mysql->advice = {"Add an index."};
        driver.feed(update);
        QVERIFY(!driver.shows("Add an index."));
        driver.click("1 note");
        QVERIFY(driver.shows("Add an index."));
        driver.click("Dismiss");
        driver.feed({.mysql = update.mysql});
        QVERIFY(!driver.shows("Add an index."));
    }

    void aDelayThatIsStillGrowingIsNotCalledOk()
    {
        WindowDriver driver;
        driver.advance(60s);
        driver.feed({.readings = {{.time = secondOf(driver.now), .role = 1, .waiting = {3, 18s}}}});
        QVERIFY(driver.named("Freshness")->accessibleDescription().startsWith("≥ 18 s secondary · Stale"));
    }

    void aLowerBoundOnTheDelayDoesNotContradictABacklog()
    {
        WindowDriver driver;
        driver.advance(60s);
        driver.feed(driver.incident.bulkUpdate(secondOf(driver.now)));
        driver.advance(5s);
        driver.feed({.readings = {{.time = secondOf(driver.now), .role = 1, .waiting = {3, 4s}}}});
        const QString tile = driver.named("Freshness")->accessibleDescription();
        QVERIFY2(tile.startsWith("≥ ") && tile.contains("In doubt"), qPrintable(tile));
    }

    void oneClickLeadsFromLostChangesToTheirDocuments()
    {
        WindowDriver driver;
        std::optional<Time> since;
        connect(&driver.window, &MainWindow::verifyRequested, this, [&since](auto time) { since = time; });
        driver.advance(600s);
        QVERIFY(driver.button("Find the wrong documents…") == nullptr);
        driver.feed({.readings = {{.time = secondOf(driver.now), .role = 1, .arrived = {3, 2s}, .lost = {5, 300s}}}});
        driver.click("Find the wrong documents…");
        QVERIFY(since && *since < driver.now - 300s);
    }

    void listsAnOpenTransactionFirst()
    {
        WindowDriver driver;
        Update update = driver.incident.history();
        update.openTransactions = {{{SyntheticIncident::end - 90s, 77, 120'000, "UPDATE sellers SET a = 1"}}};
        driver.feed(update);
        driver.press(Qt::Key_3, Qt::ControlModifier);
        const auto *view = driver.named<QTableView>("Transactions");
        QTRY_COMPARE(view->model()->rowCount(), 2);
        QCOMPARE(cell(view, 0, 3), "not committed");
        QCOMPARE(cell(view, 1, 3), "2,700,000");
    }

    void everyTableObeysTheModelContractAsItChanges()
    {
        WindowDriver driver;
        for (const QTableView *view : driver.window.findChildren<QTableView *>()) {
            new QAbstractItemModelTester(view->model(), &driver.window);
        }
        driver.feed(driver.incident.history());
        const QStringList names{"Tables", "Hot keys", "Transactions", "Events"};
        for (int tab = 0; tab < names.size(); ++tab) {
            driver.press(static_cast<Qt::Key>(Qt::Key_1 + tab), Qt::ControlModifier);
            const auto *view = driver.named<QTableView>(names[tab]);
            QTRY_VERIFY(view->isVisible() && view->model()->rowCount() > 0);
            QTest::mouseClick(view->horizontalHeader()->viewport(), Qt::LeftButton, {}, QPoint(20, 10));
            driver.press(Qt::Key_1);
            driver.advance(1s);
            driver.press(Qt::Key_3);
        }
    }

    void rowsKeepStillUnderThePointer()
    {
        WindowDriver driver;
        QVERIFY(QTest::qWaitForWindowExposed(&driver.window));
        driver.advance(60s);
        auto *view = driver.named<QTableView>("Tables");
        QCOMPARE(cell(view, 2, 0), "brands");
        QTest::mouseMove(driver.window.windowHandle(), view->mapTo(&driver.window, view->rect().center()));
        driver.feed(driver.incident.bulkUpdate(secondOf(driver.now) - 1s));
        QCOMPARE(cell(view, 2, 0), "brands");
        QCOMPARE(cell(view, 2, 5), "2,700,000");
        QTest::mouseMove(driver.window.windowHandle(), QPoint(600, 40));
        QTRY_COMPARE(cell(view, 0, 0), "brands");
    }

    void copiesTheSelectedRowAsText()
    {
        WindowDriver driver;
        driver.feed(driver.incident.history());
        auto *view = driver.named<QTableView>("Tables");
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, QPoint(20, 10));
        QTest::keySequence(view, QKeySequence::Copy);
        const QStringList lines = QApplication::clipboard()->text().split(u'\n', Qt::SkipEmptyParts);
        QCOMPARE(lines.size(), 2);
        QVERIFY(lines[0].startsWith("Table\tInserts\tUpdates"));
        QVERIFY(lines[1].startsWith("brands\t0\t6,000\t0\t450\t2,700,000"));
    }

    void showsTheHistogramOfTheClickedJoin()
    {
        WindowDriver driver;
        driver.feed(driver.incident.history());
        QVERIFY(driver.shows("Fan-out of brands"));
        auto *map = driver.window.findChild<JoinMap *>();
        QTest::mouseClick(map, Qt::LeftButton, {}, map->boxOf(1).center().toPoint());
        QTRY_VERIFY(driver.shows("Fan-out of sellers"));
        QTest::keyClick(map, Qt::Key_Down);
        QTRY_VERIFY(driver.shows("Fan-out of brands"));
    }

    void aPipelineWithoutJoinsHasNoEmptyChartOfTriggeredWrites()
    {
        SyntheticIncident incident;
        QVERIFY(WindowDriver(incident).shows("Triggered writes, documents/s"));
        incident.pipeline.roles.resize(1);
        QVERIFY(!WindowDriver(incident).shows("Triggered writes, documents/s"));
    }

    void hostileNamesStayText()
    {
        const QString hostile = "<b>%2 & [*]</b>";
        SyntheticIncident incident({"items", "sellers", hostile});
        incident.pipeline.name = hostile;
        WindowDriver driver(incident);
        Update update = incident.history();
        update.mysql->advice = {hostile};
        update.mysql->server = hostile;
        driver.feed(update);
        driver.press(Qt::Key_T, Qt::ControlModifier);

        QVERIFY(driver.window.windowHandle()->title().contains(hostile));
        int labelsWithName = 0;
        for (const QLabel *label : driver.window.findChildren<QLabel *>()) {
            if (label->text().contains(hostile)) {
                QCOMPARE(label->textFormat(), Qt::PlainText);
                ++labelsWithName;
            }
        }
        QVERIFY(labelsWithName >= 2);
        const auto rendered = [](const QString &toolTip) {
            return QTextDocumentFragment::fromHtml(toolTip).toPlainText();
        };
        const QModelIndex name = driver.named<QTableView>("Tables")->model()->index(0, 0);
        QCOMPARE(rendered(name.data(Qt::ToolTipRole).toString()), hostile);
        QVERIFY(rendered(driver.named("Fan-out of " + hostile)->toolTip()).contains(hostile));
        for (const QWidget *widget : driver.window.findChildren<QWidget *>()) {
            QVERIFY2(!widget->toolTip().contains("<b>"), qPrintable(widget->toolTip()));
        }
    }

    void fitsALaptopWithElevenLongNames()
    {
        SyntheticIncident incident(manyLongNames());
        incident.pipeline.name = manyLongNames().join(u' ');
        WindowDriver driver(incident);
        Update update = incident.history();
        update.lookBack = LookBackProgress{.running = true};
        driver.feed(update);
        // What a panel and a title bar leave of 1366x768.
        driver.window.resize(1366, 700);
        QCoreApplication::processEvents();
        const auto *scroller = qobject_cast<QScrollArea *>(driver.window.centralWidget());
        QTRY_COMPARE(scroller->widget()->size(), scroller->size());
        QCOMPARE(driver.window.size(), QSize(1366, 700));
    }

    void remembersItsLayout()
    {
        {
            WindowDriver first;
            first.press(Qt::Key_4, Qt::ControlModifier);
            first.press(Qt::Key_7, Qt::ControlModifier);
            const QSignalSpy closed(&first.window, &MainWindow::closed);
            first.press(Qt::Key_W, Qt::ControlModifier);
            QCOMPARE(closed.count(), 1);
        }
        const WindowDriver second;
        QVERIFY(second.named<QTableView>("Events")->isVisible());
        QVERIFY(second.shows("Freshness, delay"));
    }

    void changesThemeWhileOpen()
    {
        WindowDriver driver;
        const auto lightness = [&] {
            return driver.window.grab().toImage().pixelColor(4, 400).lightness();
        };
        chooseTheme(ThemeChoice::Dark);
        QTRY_VERIFY(lightness() < 50);
        chooseTheme(ThemeChoice::Light);
        QTRY_VERIFY(lightness() > 200);
        chooseTheme(ThemeChoice::System);
    }
};

JOINWATCH_SUITE(MainWindowTest)

} // namespace joinwatch::test

#include "main_window_test.moc"
