#include "app/search/freshness/prober.h"
#include "tests/support/error_message.h"
#include "tests/support/search_run.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

namespace joinwatch::test {

using namespace std::chrono_literals;

/// The probe's decisions, against an index in memory and a clock that the test moves.
class FreshnessTest : public QObject, private DocumentFinder
{
    Q_OBJECT

    using Kind = RowChange::Column::Kind;

    static constexpr int items = 0;
    static constexpr int sellers = 1;

    ServerClock m_clock;
    PreciseTime m_now;
    Pipeline m_pipeline;
    std::unique_ptr<Prober> m_prober;
    IndexFields m_fields;
    QHash<QString, std::vector<QJsonValue>> m_index; ///< By key: the probed field of each of the row's documents.
    std::vector<Probe> m_probes;
    Update m_report;
    SearchHealth m_health;

    void readFields(const std::function<void(const IndexFields &)> &onFields, const OnFailure &) override
    {
        onFields(m_fields);
    }

    void find(const Probe &probe, const std::function<void(const Sighting &)> &onSighting, const OnFailure &) override
    {
        m_probes.push_back(probe);
        const std::vector<QJsonValue> values = m_index.value(probe.key.join(','));
        const auto suspects = std::ranges::count_if(
            values, [&](const QJsonValue &value) { return !probe.freshValues.contains(value.toString()); });
        onSighting({std::ssize(values), suspects, values});
    }

    void startProber(const Watch &watch = {}) { m_prober = std::make_unique<Prober>(m_pipeline, watch, m_clock, 1s); }

    void observe(const RowChange &change)
    {
        Update update;
        update.rowChanges = {change};
        m_prober->observe(update);
    }

    RowChange change(const QString &key, const std::optional<QString> &before, const QString &after, Seconds age = {},
                     int role = sellers) const
    {
        return {m_now - age, role, {key}, {{role == sellers ? "rating" : "price", Kind::Number, before, after}}};
    }

    RowChange followUp(const QString &key, const QString &before, const QString &after, Seconds age = {}) const
    {
        RowChange later = change(key, before, after, age);
        later.isFollowUp = true;
        return later;
    }

    /// Lets a second pass, and gives the delay that the round reports.
    std::optional<DelaySample> round()
    {
        m_now += 1s;
        m_clock.setOffset(m_now - localNow());
        m_report.delays.clear();
        m_prober->search(*this, false, [this] { m_prober->endRound(m_report, m_health); });
        return m_report.delays.empty() ? std::nullopt : std::optional(m_report.delays.back());
    }

    int delaysIn(int rounds)
    {
        int delays = 0;
        for (int count = 0; count < rounds; ++count) {
            delays += round() ? 1 : 0;
        }
        return delays;
    }

    /// "waiting 20" or "shown 20", in whole seconds.
    static QString describe(const std::optional<DelaySample> &sample)
    {
        if (!sample) {
            return "nothing";
        }
        return QString("%1 %2").arg(sample->stillWaiting ? "waiting" : "shown").arg(int(sample->delay.count()));
    }

private slots:
    void init()
    {
        m_now = localNow();
        m_clock.setOffset({});
        m_pipeline = searchPipeline({});
        m_fields = {
            {"seller_id", {FieldType::Number}}, {"rating", {FieldType::Number}}, {"price", {FieldType::Number}}};
        m_index.clear();
        m_probes.clear();
        m_report = {};
        startProber();
    }

    void theDelayEndsWhenTheSlowestDocumentShowsTheValue()
    {
        m_index["7"] = {"1", "1"};
        observe(change("7", "1", "2"));
        QCOMPARE(describe(round()), "nothing");
        QCOMPARE(describe(round()), "waiting 2");
        m_index["7"] = {"2", "1"};
        QCOMPARE(describe(round()), "waiting 3");
        m_index["7"] = {"2", "2"};
        QCOMPARE(describe(round()), "shown 4");
        QCOMPARE(describe(round()), "nothing");
        QCOMPARE(m_probes.size(), 4);
        QCOMPARE(m_probes.front().keyFields, QStringList{"seller_id"});
    }

    void aDocumentThatAPrimaryChangeRefreshedEarlyDoesNotEndTheDelay()
    {
        m_index["7"] = {"1", "1", "1"};
        observe(change("7", "1", "2", 50s));
        QCOMPARE(describe(round()), "waiting 51");

        observe(change("100", "5", "6", 0s, items));
        m_index["100"] = {"6"};
        m_index["7"] = {"2", "1", "1"};
        QCOMPARE(describe(round()), "waiting 52");
        QCOMPARE(m_report.delays.front().side, Side::Primary);
        QCOMPARE(describe(m_report.delays.front()), "shown 1");
    }

    void aLaterValueCountsAsShown()
    {
        m_index["7"] = {"1"};
        observe(change("7", "1", "2", 50s));
        observe(followUp("7", "2", "3", 40s));
        QCOMPARE(delaysIn(2), 2);
        m_index["7"] = {"3"};
        QCOMPARE(describe(round()), "shown 53");
    }

    void anOldChangeFoundPresentSaysNothingAboutItsDelay()
    {
        m_index["7"] = {"2"};
        observe(change("7", "1", "2", 20min));
        QCOMPARE(delaysIn(3), 0);
        QVERIFY(!m_health.secondaryNotMeasured.isEmpty());
    }

    void aValueThatWentBackIsUndecidable_data()
    {
        QTest::addColumn<bool>("arrivesInOrder");
        QTest::newRow("live") << true;
        QTest::newRow("the look-back comes later") << false;
    }

    void aValueThatWentBackIsUndecidable()
    {
        QFETCH(bool, arrivesInOrder);
        m_index["7"] = {"0"};
        observe(arrivesInOrder ? change("7", "0", "1", 20min) : change("7", "1", "0", 10min));
        observe(arrivesInOrder ? followUp("7", "1", "0", 10min) : change("7", "0", "1", 20min));
        QCOMPARE(delaysIn(5), 0);
        QVERIFY_MENTIONS(m_health.secondaryNotMeasured, "went back");
    }

    void aDeletedRowIsNoLongerWaitedFor()
    {
        m_index["7"] = {"1"};
        observe(change("7", "1", "2", 50s));
        observe({m_now, sellers, {"7"}, {}, true});
        QCOMPARE(delaysIn(3), 0);
    }

    void theLookBackIsLeftAloneUntilItsFollowUpsAreIn()
    {
        m_index["7"] = {"0"};
        m_prober->observe({.lookBack = LookBackProgress{.running = true}});
        observe(change("7", "0", "1", 20min));
        QCOMPARE(delaysIn(2), 0);
        m_prober->observe({.lookBack = LookBackProgress{.running = false}});
        QCOMPARE(describe(round()), "waiting 1203");
    }

    void aGapInTheBinlogEndsTheWait()
    {
        m_index["7"] = {"0"};
        observe(change("7", "0", "1", 20min));
        const Time now = secondOf(m_now);
        m_prober->observe({.coverage = {{{now - 10min, now}, Quality::Gap}}});
        QCOMPARE(delaysIn(2), 0);
    }

    void withoutTheOldValueOnlyAnObservedChangeCounts()
    {
        m_index = {{"7", {"2"}}, {"8", {QJsonValue()}}};
        observe(change("7", std::nullopt, "2"));
        observe(change("8", std::nullopt, "2"));
        QCOMPARE(delaysIn(9), 0);
        m_index["8"] = {"2"};
        QCOMPARE(describe(round()), "shown 10");
    }

    void aTransformedValueIsNoDelay()
    {
        m_index["7"] = {"450"};
        observe(change("7", "4.1", "4.5"));
        QCOMPARE(delaysIn(100), 0);
        QVERIFY_MENTIONS(m_health.secondaryNotMeasured, "neither the old nor the new");
    }

    void valuesThatAFloatCannotTellApartAreNoDelay()
    {
        m_index["7"] = {16'777'216.5};
        observe(change("7", "16777216.50", "16777216.75", 50s));
        QCOMPARE(delaysIn(3), 0);
        QVERIFY_MENTIONS(m_health.secondaryNotMeasured, "look the same");
    }

    void aFieldThatThePrimaryTableAlsoHasIsNotTakenForTheSecondarys()
    {
        m_index["7"] = {"1"};
        observe({m_now, items, {"99"}, {{"rating", Kind::Number, "3", "4"}}});
        observe(change("7", "1", "2", 50s));
        QCOMPARE(delaysIn(3), 0);
        QVERIFY_MENTIONS(m_health.secondaryNotMeasured, "may come from items");
    }

    void thePipelineSaysWhichColumnsAndFieldsToUse()
    {
        m_pipeline.roles[sellers].key = {"id"};
        m_pipeline.roles[sellers].columns = {"name"};
        m_pipeline.roles[sellers].fields = {{"id", "seller_key"}, {"name", "seller_name"}};
        m_fields = {
            {"seller_key", {FieldType::Keyword}}, {"seller_name", {FieldType::Words}}, {"rating", {FieldType::Number}}};
        startProber();
        observe(change("7", "1", "2"));
        observe({m_now, sellers, {"8"}, {{"name", Kind::Text, "a", "b"}}});
        round();
        QCOMPARE(m_probes.size(), 1);
        QCOMPARE(m_probes.front().keyFields, QStringList{"seller_key"});
        QCOMPARE(m_probes.front().field, "seller_name");
    }

    void aSecondarysIdIsNotTakenForTheDocuments()
    {
        m_pipeline.roles[sellers].key = {"id"};
        m_fields = {{"id", {FieldType::Number}}, {"rating", {FieldType::Number}}};
        startProber();
        observe(change("7", "1", "2"));
        round();
        QVERIFY(m_probes.empty());
        QVERIFY_MENTIONS(m_health.secondaryNotMeasured, "no searchable field seller_id");
    }

    void saysWhyWhenThereAreNoChangesToFollow()
    {
        m_prober->observe({.mysql = MysqlHealth{.link = Link::Live, .method = Method::Counters}});
        round();
        QVERIFY_MENTIONS(m_health.primaryNotMeasured, "binlog");

        startProber({.binlogFiles = {"binlog.000001"}});
        observe(change("7", "1", "2"));
        round();
        QVERIFY_MENTIONS(m_health.secondaryNotMeasured, "in the past");
        QVERIFY(m_probes.empty());
    }

    void aSkippedWriteBecomesAnEventAndStopsHidingTheRealDelay()
    {
        m_index["lost"] = {"1"};
        observe(change("lost", "1", "2"));
        std::optional<DelaySample> last;
        for (int second = 0; second < 200; ++second) {
            m_index[QString::number(second)] = {"2"};
            observe(change(QString::number(second), "1", "2"));
            last = round();
            QVERIFY(second != 100 || describe(last) == "waiting 101");
        }
        QCOMPARE(describe(last), "shown 1");
        QCOMPARE(m_report.events.size(), 1);
        QVERIFY_MENTIONS(joinwatch::describe(m_report.events.front().cause), "may have skipped it");
    }

    void aChangeThatIsBeingWorkedThroughIsNeverTakenForSkipped()
    {
        m_index["hot"] = std::vector<QJsonValue>(100, "1");
        observe(change("hot", "1", "2"));
        for (int second = 0; second < 200; ++second) {
            m_index["hot"][second / 5] = "2";
            m_index[QString::number(second)] = {"2"};
            observe(change(QString::number(second), "1", "2"));
            round();
        }
        QCOMPARE(describe(round()), "waiting 201");
    }

    void followsTheFrontOfARandomBacklog_data()
    {
        QTest::addColumn<int>("seed");
        for (int seed = 1; seed <= 8; ++seed) {
            QTest::addRow("seed %d", seed) << seed;
        }
    }

    /// One change a second, and a sync that applies them in order at a random pace.
    void followsTheFrontOfARandomBacklog()
    {
        QFETCH(int, seed);
        QRandomGenerator random(seed);
        constexpr int history = 1200;
        int applied = random.bounded(50, 600);
        const int pace = seed % 4;

        std::vector<int> arrival(history);
        std::iota(arrival.begin(), arrival.end(), 0);
        std::ranges::shuffle(arrival, random);
        for (const int row : arrival) {
            m_index[QString::number(row)] = {row < applied ? "2" : "1"};
            observe(change(QString::number(row), "1", "2", Seconds(history - row)));
        }

        constexpr int rounds = 60;
        int reported = 0;
        for (int now = history; now < history + rounds; ++now) {
            m_index[QString::number(now)] = {"1"};
            observe(change(QString::number(now), "1", "2"));
            const int longestPossible = now + 1 - applied;
            for (int step = random.bounded(pace + 1) * pace; step > 0; --step) {
                m_index[QString::number(applied++)] = {"2"};
            }
            const int truth = now + 1 - applied;
            const std::optional<DelaySample> sample = round();
            if (sample) {
                QVERIFY2(sample->delay.count() < longestPossible * 1.11, qPrintable(describe(sample)));
            }
            if (sample && now > history + 6) {
                QVERIFY2(sample->delay.count() > truth * 0.9,
                         qPrintable(describe(sample) + " of " + QString::number(truth)));
            }
            reported += sample ? 1 : 0;
        }
        QCOMPARE_GE(reported, rounds / 2);
        QCOMPARE_LE(m_probes.size(), size_t(3 * rounds));
    }

    void aSingleHotRowIsMeasuredThroughItsFollowUps()
    {
        constexpr int lag = 30;
        observe(change("7", "0", "1"));
        QList<int> shown;
        for (int second = 1; second < 150; ++second) {
            m_index["7"] = {QString::number(std::max(0, second - lag + 1))};
            if (const std::optional<DelaySample> sample = round(); sample && !sample->stillWaiting) {
                shown << int(sample->delay.count());
            }
            observe(followUp("7", QString::number(second), QString::number(second + 1)));
        }
        QCOMPARE_GE(shown.size(), 4);
        QCOMPARE(shown, QList<int>(shown.size(), lag));
    }

    void aLongBacklogStaysCoveredInBoundedMemory()
    {
        SampleQueue queue;
        constexpr int day = 86'400;
        for (int second = 0; second < day; second += 4) {
            queue.add(
                {PreciseTime(Seconds(second)), items, {QString::number(second)}, {{"price", Kind::Number, "1", "2"}}});
        }
        const std::vector<SampleQueue::Id> kept = queue.select([](const SampledChange &) { return true; });
        QCOMPARE_LE(kept.size(), SampleQueue::capacity);
        QCOMPARE(kept.front().first, PreciseTime());
        for (size_t next = 1; next < kept.size(); ++next) {
            QVERIFY(kept[next].first - kept[next - 1].first < 5min);
        }
    }

    void valuesAreComparedByMeaning_data()
    {
        QTest::addColumn<QJsonValue>("field");
        QTest::addColumn<Kind>("kind");
        QTest::addColumn<QString>("value");
        QTest::addColumn<bool>("isHeld");
        const auto row = [](const char *name, const QJsonValue &field, Kind kind, const QString &value, bool isHeld) {
            QTest::newRow(name) << field << kind << value << isHeld;
        };
        row("trailing zeros", 4.5, Kind::Number, "4.50", true);
        row("a number as text", "42", Kind::Number, "42.0", true);
        row("through a float", 4.099999904632568, Kind::Number, "4.10", true);
        row("a cent apart", 1234.56, Kind::Number, "1234.57", false);
        row("large neighbours", qint64(9'007'199'254'740'993), Kind::Number, "9007199254740992", false);
        row("a boolean", true, Kind::Number, "1", true);
        row("null is not zero", QJsonValue(), Kind::Number, "0", false);
        row("null is not empty", QJsonValue(), Kind::Text, "", false);
        row("text is exact", "007", Kind::Text, "7", false);
        row("ISO 8601", "2026-03-04T13:06:07+08:00", Kind::Temporal, "2026-03-04 05:06:07", true);
        row("no zone", "2026-03-04T05:06:07", Kind::Temporal, "2026-03-04 05:06:07.250000", true);
        row("epoch milliseconds", "1772600767250", Kind::Temporal, "2026-03-04 05:06:07.250400", true);
        row("epoch seconds", 1'772'600'767, Kind::Temporal, "2026-03-04 05:06:07", true);
        row("a date", "2026-03-04T00:00:00Z", Kind::Temporal, "2026-03-04", true);
        row("the next second", "2026-03-04T05:06:08Z", Kind::Temporal, "2026-03-04 05:06:07", false);
    }

    void valuesAreComparedByMeaning()
    {
        QFETCH(QJsonValue, field);
        QFETCH(Kind, kind);
        QFETCH(QString, value);
        QFETCH(bool, isHeld);
        QCOMPARE(holdsValue(field, kind, value), isHeld);
    }
};

JOINWATCH_SUITE(FreshnessTest)

} // namespace joinwatch::test

#include "freshness_test.moc"
