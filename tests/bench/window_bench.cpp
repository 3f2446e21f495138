#include "models/analysis/what_if.h"
#include "tests/support/suite.h"
#include "tests/ui/overview_driver.h"
#include "ui/charts/time_chart.h"

#include <QApplication>

#include <cstdio>
#include <ctime>

namespace joinwatch::test {

using namespace std::chrono_literals;

/// The window at 1366x768 on 24 h of one-second history on 11 tables. Figures are processor time, so that other load
/// on the machine disturbs them little. A frame runs from the input to the last pixel, analysis included.
class WindowBench : public QObject
{
    Q_OBJECT

    static double processorMilliseconds() { return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

    static void measure(
        const char *what, int rounds, const std::function<void(int round)> &work,
        const std::function<void()> &prepare = [] {})
    {
        std::vector<double> times;
        for (int round = 0; round < rounds; ++round) {
            prepare();
            const double start = processorMilliseconds();
            work(round);
            times.push_back(processorMilliseconds() - start);
        }
        std::ranges::sort(times);
        std::printf("%-36s median %6.1f ms, slowest %6.1f ms\n", what, times[times.size() / 2], times.back());
    }

    /// One pass for the refresh timer, one for the layout and one for the paint.
    static void finishFrame()
    {
        for (int pass = 0; pass < 3; ++pass) {
            QCoreApplication::processEvents();
        }
    }

    TimeChart *chart() const { return m_driver->named<TimeChart>("Combined changes, rows/s"); }

    void turnWheel(QPoint turn) const
    {
        QWheelEvent event(chart()->plotArea().center(), {}, {}, turn, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(chart()->viewport(), &event);
        finishFrame();
    }

    void show(const QString &span)
    {
        m_driver->press(Qt::Key_L);
        m_driver->click(span);
        finishFrame();
    }

    FreshSettings m_settings;
    std::optional<WindowDriver> m_driver;

private slots:
    void initTestCase()
    {
        measure("window up, first frame", 1, [this](int) {
            m_driver.emplace(SyntheticIncident(manyLongNames()));
            QVERIFY(QTest::qWaitForWindowExposed(&m_driver->window));
            finishFrame();
        });
        m_driver->feed(m_driver->incident.history(24h));
    }

    void redraw()
    {
        for (const auto &[span, what] : {std::pair{"1h", "redraw, 1 h shown"}, {"24h", "redraw, 24 h shown"}}) {
            show(span);
            measure(what, 60, [this](int) {
                m_driver->advance(1s);
                finishFrame();
            });
        }
    }

    void zoom()
    {
        show("24h");
        measure("zoom, between 24 h and 8 h", 60, [this](int round) { turnWheel({0, round % 10 < 5 ? 120 : -120}); });
    }

    void pan()
    {
        show("6h");
        measure("pan, 6 h shown", 60, [this](int round) { turnWheel({round % 30 < 15 ? 120 : -120, 0}); });
    }

    void crosshair()
    {
        show("24h");
        measure("crosshair, 24 h shown", 60, [this](int round) {
            QTest::mouseMove(m_driver->window.windowHandle(),
                             chart()->mapTo(&m_driver->window, QPoint(100 + 5 * round, 50)));
            finishFrame();
        });
    }

    void whatIfCurve()
    {
        const Observation &observation = m_driver->window.observation();
        const Analysis analysis = analyse(observation, observation.timeline.extent(), m_driver->now);
        measure("what-if curve, 24 h", 10,
                [&](int) { QVERIFY(!joinwatch::whatIfCurve(observation, analysis).empty()); });
    }

    void twentyPipelines()
    {
        constexpr int pipelines = 20;
        m_driver->window.hide();
        QStringList names;
        for (int number = 1; number <= pipelines; ++number) {
            names << QString("shop %1").arg(number);
        }
        OverviewDriver driver(names, m_driver->incident);
        QVERIFY(QTest::qWaitForWindowExposed(&driver.window));
        const Update history = driver.incident.history(2h);
        for (int pipeline = 0; pipeline < pipelines; ++pipeline) {
            driver.feed(pipeline, history);
        }
        finishFrame();
        measure("overview, judging a hidden pipeline", 60,
                [&](int round) { driver.dashboards[round % pipelines].refresh(); });
        const auto redraw = [&](int) {
            driver.window.showOverview();
            finishFrame();
        };
        measure("overview, redraw of 20 changed rows", 60, redraw, [&] { driver.advance(2s); });
    }

    void cleanupTestCase() { m_driver.reset(); }
};

JOINWATCH_SUITE(WindowBench)

} // namespace joinwatch::test

#include "window_bench.moc"
