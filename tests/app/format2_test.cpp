#include "app/recording/block.h"
#include "app/recording/format2.h"
#include "tests/support/error_message.h"
#include "tests/support/made_up_history.h"
#include "tests/support/suite.h"

#include <QTest>

namespace joinwatch::test {

/// Blocks as other versions would write them, put together from the description in docs/recordings.md.
class Format2Test : public QObject
{
    Q_OBJECT

private slots:
    void fieldsOfTheFutureAreSkipped()
    {
        // Each has gained a time and a text.
        const QByteArray extra = number(77) + text("new");
        const QByteArray counts = record(numbers({1, 2, 3, 4, 5, 6, 7}) + extra);
        const QByteArray changes = list({record(number(1000) + list({counts}) + number(50) + extra),
                                         record(number(1) + list({}) + number(60) + extra)});
        const Update update = read(record(changes + numbers(QList<qint64>(15, 0)) + QByteArray(40, '\0') + extra));

        QCOMPARE(update.changes.at(0).tables, (std::vector<TableCounts>{{1, 2, 3, 4, 5, 6, 7}}));
        QCOMPARE(update.changes.at(1).time, Time(Seconds(1001)));
        QCOMPARE(update.changes.at(1).binlogBytes, 60);
    }

    void missingFieldsKeepTheirDefaults()
    {
        const Update update = read(updateWith(Readings, {record(numbers({1000, 2}))}));

        QCOMPARE(update.readings.at(0).role, 2);
        QCOMPARE(update.readings.at(0).period, JoinReading().period);
        QVERIFY(!update.readings.at(0).delay && !update.checkpoint);
    }

    void anEventOfAnUnknownKindIsLeftOut()
    {
        const Update update = read(updateWith(Events, {record(numbers({1000, 99})), record(numbers({5, 1}))}));

        QCOMPARE(update.events.size(), 1U);
        QCOMPARE(update.events.at(0).time, Time(Seconds(1005)));
        QCOMPARE(update.events.at(0).kind, EventKind::SchemaChange);
    }

    void anUnknownQualityIsNeverMeasured()
    {
        for (const qint64 quality : {99, 256 + 2}) {
            const Update update =
                read(updateWith(Coverages, {record(record(numbers({1000, 1001})) + number(quality))}));
            QCOMPARE(update.coverage.at(0).quality, Quality::Incomplete);
        }
    }

    void anUnknownCauseSaysThatItIsNewer()
    {
        for (const QByteArray &code : {numbers({1, 60'000}), numbers({40, 0})}) {
            const QByteArray cause = record(code + list({text("argument")}));
            const Update update = read(updateWith(Events, {record(numbers({1000, 1}) + cause)}));
            QVERIFY_MENTIONS(describe(update.events.at(0).cause), "newer JoinWatch");
        }
    }

    void aCauseIsStoredAsItsCode()
    {
        const Cause cause{static_cast<SearchCause>(3), {"items", "商家"}};
        const Update stored =
            decodeBlock(encodeBlock({.events = {{historyStart, EventKind::WritesRefused, cause}}}), madeUpPipeline());
        QCOMPARE(stored.events.at(0).cause, cause);
    }

    void aRecordCannotReachBeyondTheOneThatHoldsIt()
    {
        const QByteArray tooLong = number(4) + number(1000);
        QVERIFY_MENTIONS(errorMessageOf([&] { read(record(list({tooLong})) + numbers({0, 0})); }), "cannot be decoded");
    }

    void damagedBytesAreRefusedOrRead()
    {
        std::mt19937 random(5);
        const std::string whole = writeFormat2(madeUpSecond(historyStart, 3, random)).substr(1);
        int refused = 0;
        for (int trial = 0; trial < 2000; ++trial) {
            QByteArray damaged = QByteArray::fromStdString(whole);
            damaged[static_cast<qsizetype>(random() % whole.size())] = static_cast<char>(random());
            refused += errorMessageOf([&] { read(damaged); }).isEmpty() ? 0 : 1;
        }
        QVERIFY(refused > 100);
    }

private:
    enum Place { Coverages = 1, Readings = 4, Events = 8 };

    static QByteArray number(qint64 value)
    {
        QByteArray bytes;
        quint64 rest = value < 0 ? -2 * value - 1 : 2 * value;
        for (; rest > 127; rest /= 128) {
            bytes.append(static_cast<char>(128 + rest % 128));
        }
        return bytes.append(static_cast<char>(rest));
    }

    static QByteArray numbers(const QList<qint64> &values)
    {
        QByteArray bytes;
        for (const qint64 value : values) {
            bytes += number(value);
        }
        return bytes;
    }

    static QByteArray record(const QByteArray &fields) { return number(fields.size()) + fields; }
    static QByteArray text(const QByteArray &utf8) { return record(utf8); }
    static QByteArray list(const QByteArrayList &elements) { return number(elements.size()) + elements.join(); }

    /// The lists before it are empty, and the fields after it are missing.
    static QByteArray updateWith(Place place, const QByteArrayList &elements)
    {
        return record(list({}).repeated(place) + list(elements));
    }

    static Update read(const QByteArray &bytes) { return readFormat2(BlockCursor(bytes)); }
};

JOINWATCH_SUITE(Format2Test)

} // namespace joinwatch::test

#include "format2_test.moc"
