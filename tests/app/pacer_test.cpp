#include "app/fanout/pacer.h"
#include "app/mysql/connection.h"
#include "tests/support/suite.h"

#include <QTest>

namespace joinwatch::test {

using namespace std::chrono_literals;

class PacerTest : public QObject
{
    Q_OBJECT

    /// All that it sleeps after a second's work, where the server is busy at the first few looks.
    static Milliseconds restAfterASecond(Pacer::Urgency urgency, int busyLooks)
    {
        Milliseconds slept{};
        Pacer pacer(urgency, [&busyLooks] { return busyLooks-- > 0; }, [&slept](Milliseconds more) { slept += more; });
        pacer.rest(1s);
        return slept;
    }

private slots:
    void aBackgroundJobRestsAlwaysAndOutwaitsABusyServer()
    {
        QCOMPARE(restAfterASecond(Pacer::Urgency::Background, 0), 2s);
        QCOMPARE(restAfterASecond(Pacer::Urgency::Background, 100), 2s + 100 * 2s);
    }

    void anAwaitedJobRestsOnlyForABusyServerAndStillGetsOn()
    {
        QCOMPARE(restAfterASecond(Pacer::Urgency::Awaited, 0), 0s);
        QCOMPARE(restAfterASecond(Pacer::Urgency::Awaited, 100), 10s);
    }

    void aPieceThatRunsTooLongIsTriedAgainUnlessItIsTheSmallest()
    {
        constexpr unsigned queryTimeout = 3024;
        const auto traffic = [] {
            return Traffic();
        };
        const Piece tooLong = [](size_t) -> size_t {
            throw MysqlError(queryTimeout, "too long");
        };
        ChunkSize size(100, 100);
        QVERIFY(!tryPiece(size, 1, traffic, tooLong).isDone);
        QVERIFY_THROWS_EXCEPTION(MysqlError, tryPiece(size, 100, traffic, tooLong));
    }
};

JOINWATCH_SUITE(PacerTest)

} // namespace joinwatch::test

#include "pacer_test.moc"
