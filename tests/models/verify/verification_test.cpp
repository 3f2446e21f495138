#include "models/verify/loss_patterns.h"
#include "tests/support/suite.h"

#include <QTest>

namespace joinwatch::test {

using namespace std::chrono_literals;

class VerificationTest : public QObject
{
    Q_OBJECT

    static Verification withLossesAt(const QList<int> &seconds)
    {
        Verification result{.tables = {"items", "sellers"}, .finished = Time(3600s), .logStart = Time()};
        for (const int second : seconds) {
            result.add({.joins = {second % 2 == 0 ? "items" : "sellers"}, .lost = LostChange{Time(Seconds(second))}});
        }
        return result;
    }

private slots:
    void anIdStaysOnItsLineAndInItsColumn()
    {
        Verification result;
        result.add({.id = "a\tb\nc\\d", .fields = {"price", "shop.name"}});
        result.add({.id = "社", .kind = WrongDocument::Kind::Missing});
        QCOMPARE(result.ids, "a\\tb\\nc\\\\d\tstale\tprice,shop.name\n社\tmissing\t\n");
    }

    void aSamplesBoundsAreClopperAndPearsons()
    {
        // From the published tables: 0 of 100 gives 0 to 3.62%, and 10 of 100 gives 4.90% to 17.62%.
        Verification result{.request = {.sample = 100}, .checked = 100, .expected = 1'000'000};
        const auto perTenThousand = [&result] {
            const ShareBounds bounds = boundsOf(result).value_or(ShareBounds());
            return std::pair(qRound(bounds.least * 1e4), qRound(bounds.most * 1e4));
        };
        QCOMPARE(perTenThousand(), std::pair(0, 362));
        result.stale = 10;
        QCOMPARE(perTenThousand(), std::pair(490, 1762));
    }

    void lossesClusterOnlyWhereMostLieTogether()
    {
        const Verification outage = withLossesAt({7, 1201, 1203, 1221, 1231, 1241, 1251, 1260, 1271, 1281});
        QCOMPARE(clusteredTime(outage), (TimeRange{Time(1201s), Time(1282s)}));
        QCOMPARE(clusteredJoin(outage), "sellers");
        const Verification scattered = withLossesAt({100, 701, 1300, 1901, 2500, 3101});
        QVERIFY(!clusteredTime(scattered));
        QVERIFY(!clusteredJoin(scattered));
    }

    void whatIsNotJudgedIsNeverCalledTheSame()
    {
        using enum Verification::Verdict;
        QCOMPARE(Verification{.late = 1}.verdict(), Same);
        QCOMPARE((Verification{.late = 1, .unsettled = 1}.verdict()), CannotTell);
        QCOMPARE((Verification{.stale = 1, .late = 1, .unsettled = 1}.verdict()), Differs);
        QCOMPARE((Verification{.stale = 1, .cutShort = "why"}.verdict()), CannotTell);
    }
};

JOINWATCH_SUITE(VerificationTest)

} // namespace joinwatch::test

#include "verification_test.moc"
