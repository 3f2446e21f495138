#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/masking.h"
#include "tests/support/scenario.h"
#include "tests/support/suite.h"

#include <QTest>

namespace joinwatch {

using namespace std::chrono_literals;

class FormatTest : public QObject
{
    Q_OBJECT

private slots:
    void sentencesAreSpacedAsTheirLanguageWants()
    {
        QCOMPARE(joinSentences({"", "One.", "", "Two.", ""}), "One. Two.");
        QCOMPARE(joinSentences({"同步已停止。", "Access denied.", "请检查。"}), "同步已停止。Access denied. 请检查。");
    }

    void shortensLargeNumbers()
    {
        QCOMPARE(formatCount(40'000), "40,000");
        QCOMPARE(formatCount(2'700'000), "2.70 M");
        QCOMPARE(formatCount(999'600), "1.00 M");
        QCOMPARE(formatShortCount(18'000), "18 k");
        QCOMPARE(formatNumber(1.777), "1.8");
        QCOMPARE(formatNumber(450), "450");
    }

    void neverRoundsSomethingToNothing()
    {
        QCOMPARE(formatNumber(0.001), "<0.01");
        QCOMPARE(formatPercent(0.001), "<1%");
        QCOMPARE(formatPercent(0.999), ">99%");
    }

    void choosesTheUnitOfADuration()
    {
        QCOMPARE(formatDuration(1240ms), "1.2 s");
        QCOMPARE(formatDuration(2175s), "36 min");
        QCOMPARE(formatDuration(210min), "3.5 h");
        QCOMPARE(formatDuration(96h), "4 d");
    }

    void aRangeNamesItsZoneAndAnySecondDay()
    {
        const TimeRange hour{test::Scenario::start, test::Scenario::start + 1h};
        QCOMPARE(formatRange(hour, QTimeZone(8 * 3600)), "2027-01-02 09:00:00–10:00:00 UTC+8");
        QCOMPARE(formatRange(hour, QTimeZone(-5400)), "2027-01-01 23:30:00 – 2027-01-02 00:30:00 UTC-1:30");
    }

    void masksEveryKindOfLiteral()
    {
        QCOMPARE(
            maskSql("UPDATE t1 SET `c 2`='it''s', 名=\"x\", b=0xFF, f=-1.5e-3 /* li */ WHERE id IN (7,x'0A') -- li"),
            "UPDATE t1 SET `c 2`=?, 名=?, b=?, f=-? ? WHERE id IN (?,x?) ?");
        QCOMPARE(maskSql("INSERT INTO t VALUES ('cut sho"), "INSERT INTO t VALUES (?");
    }

    void anEmptyCommentEndsWithItsLine()
    {
        QCOMPARE(maskSql("SET --\nnote = 'dear\nsecret', id = 7"), "SET ?\nnote = ?, id = ?");
    }

    void masksLiteralsHoweverBackslashesAreRead()
    {
        QVERIFY(!maskSql("SET a='x\\', b='secret'").contains("secret"));
        QVERIFY(!maskSql("SET a='x\\' secret'").contains("secret"));
    }

    void maskedKeysStayDistinct()
    {
        KeyMask mask;
        QCOMPARE(QStringList({mask(1, "42"), mask(2, "42"), mask(1, "42")}), QStringList({"#1", "#2", "#1"}));
    }
};

JOINWATCH_SUITE(FormatTest)

} // namespace joinwatch

#include "format_test.moc"
