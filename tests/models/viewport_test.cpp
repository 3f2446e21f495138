#include "models/views/viewport.h"
#include "tests/support/suite.h"

#include <QTest>

#include <random>

namespace joinwatch::test {

using namespace std::chrono_literals;

class ViewportTest : public QObject
{
    Q_OBJECT

    static constexpr Time start{1'000'000s};

private slots:
    void showsNoTimeBeforeTheHistory()
    {
        Viewport viewport(1h);
        viewport.setExtent({start, start + 5min});
        QCOMPARE(viewport.range(), (TimeRange{start, start + 5min}));
    }

    void zoomingAtTheNewestEdgeKeepsFollowing()
    {
        Viewport viewport(1h);
        viewport.setExtent({start, start + 2h});
        viewport.zoom(0.5, 1);
        viewport.setExtent({start, start + 3h});
        QCOMPARE(viewport.range(), (TimeRange{start + 150min, start + 3h}));
    }

    void goingBackToLiveRestoresTheSpan()
    {
        Viewport viewport(1h);
        viewport.setExtent({start, start + 2h});
        viewport.select({start + 10min, start + 11min});
        viewport.follow();
        QCOMPARE(viewport.range(), (TimeRange{start + 1h, start + 2h}));
    }

    void noSequenceOfMovesLeavesTheHistoryOrShowsNothing()
    {
        std::mt19937 random(11);
        const TimeRange extent{start, start + 2h};
        const auto anyTime = [&] {
            return start - 1h + Seconds(random() % 14'400);
        };
        Viewport viewport(1h);
        viewport.setExtent(extent);
        for (int move = 0; move < 5000; ++move) {
            switch (random() % 5) {
            case 0:
                viewport.zoom(random() % 2 == 0 ? 0.1 : 7, static_cast<double>(random() % 101) / 100);
                break;
            case 1:
                viewport.pan(anyTime() - anyTime());
                break;
            case 2:
                viewport.select({anyTime(), anyTime()});
                break;
            case 3:
                viewport.moveEndTo(anyTime());
                break;
            default:
                viewport.follow();
            }
            QVERIFY(!viewport.range().isEmpty());
            QCOMPARE(overlap(viewport.range(), extent), viewport.range());
        }
    }
};

JOINWATCH_SUITE(ViewportTest)

} // namespace joinwatch::test

#include "viewport_test.moc"
