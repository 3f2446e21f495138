#include "app/binlog/row_sampler.h"
#include "tests/support/suite.h"

#include <QSet>
#include <QTest>

using namespace joinwatch;

class RowSamplerTest : public QObject
{
    Q_OBJECT

    /// The numbers of the picked rows among 100 one-row transactions a second, for a minute. Only each tenth row is
    /// not of the one hot key.
    static std::vector<int> picksAtAge(Seconds age)
    {
        RowSampler sampler(Side::Primary);
        std::vector<RowChange> samples;
        for (int row = 0; row < 6000; ++row) {
            const PreciseTime committed(Milliseconds(1'800'000'000'000) + Milliseconds(row * 10));
            sampler.begin(committed, committed + age);
            if (sampler.wants({.endsStatement = true}) && sampler.accepts(row % 10 == 9 ? row : 1)) {
                sampler.add({.key = {QString::number(row)}});
            }
            sampler.commit(samples);
        }
        std::vector<int> rows;
        std::ranges::transform(samples, std::back_inserter(rows),
                               [](const RowChange &sample) { return sample.key.first().toInt(); });
        return rows;
    }

private slots:
    void picksFewerOfOlderChanges()
    {
        const size_t live = picksAtAge(Seconds(0)).size();
        const size_t earlier = picksAtAge(Seconds(3600)).size();
        QVERIFY(live > 200 && live <= 240);
        QVERIFY(earlier > 50 && earlier <= 60);
        QCOMPARE(picksAtAge(Seconds(9000)).size(), 2U);
    }

    void takesTheLastOfAFewJoinedRows()
    {
        for (const Side side : {Side::Primary, Side::Secondary}) {
            RowSampler sampler(side);
            std::vector<RowChange> samples;
            const PreciseTime committed(Milliseconds(1'800'000'000'000));
            sampler.begin(committed, committed);
            for (int row = 1; row <= 80; ++row) {
                if (sampler.wants({.endsStatement = row == 80}) && sampler.accepts(row)) {
                    sampler.add({.key = {QString::number(row)}});
                }
            }
            sampler.commit(samples);
            QCOMPARE(samples.back().key.first(), side == Side::Primary ? "4" : "80");
        }
    }

    void samplesManyStatementsAsItDoesOne()
    {
        const auto keysOf = [](int rowsPerStatement) {
            RowSampler sampler(Side::Primary);
            const PreciseTime committed(Milliseconds(1'800'000'000'000));
            sampler.begin(committed, committed);
            for (int row = 1; row <= 5000; ++row) {
                if (sampler.wants({.endsStatement = row % rowsPerStatement == 0}) && sampler.accepts(row)) {
                    sampler.add({.key = {QString::number(row)}});
                }
            }
            std::vector<RowChange> samples;
            sampler.commit(samples);
            QStringList keys;
            for (const RowChange &sample : samples) {
                keys += sample.key;
            }
            return keys.join(' ');
        };
        QCOMPARE(keysOf(5000), "1 2 3 4 400 800 1600 3200 5000");
        QCOMPARE(keysOf(1), keysOf(5000));
    }

    void spreadsItsPicksOverTheSecondAndTheKeys()
    {
        const std::vector<int> rows = picksAtAge(Seconds(0));
        QSet<int> tenthsOfSecond;
        for (const int row : rows) {
            tenthsOfSecond.insert(row % 100 / 10);
        }
        QCOMPARE(tenthsOfSecond.size(), 10);
        QVERIFY(std::ranges::count_if(rows, [](int row) { return row % 10 == 9; }) > std::ssize(rows) / 2);
    }
};

JOINWATCH_SUITE(RowSamplerTest)
#include "row_sampler_test.moc"
