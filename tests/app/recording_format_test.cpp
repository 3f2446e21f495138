#include "app/recording/automatic.h"
#include "app/recording/format1.h"
#include "app/recording/recording_writer.h"
#include "models/causes/blind_spot_cause.h"
#include "models/causes/counting_cause.h"
#include "models/causes/search_cause.h"
#include "models/causes/server_cause.h"
#include "tests/support/made_up_history.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>
#include <QTest>

namespace joinwatch::test {

/// Users keep recordings for years. Never replace the fixture: add another for a new version of the format.
class RecordingFormatTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase() { m_recording = readRecording(QFINDTESTDATA("fixtures/version1.jwrec")); }

    void version1GivesItsSamples()
    {
        const Update samples = samplesOf(m_recording, 0);
        const TimeRange twoSeconds{historyStart, historyStart + Seconds(2)};

        QCOMPARE(samples.changes.at(0).time, historyStart);
        QCOMPARE(samples.changes.at(0).tables, (std::vector<TableCounts>{{1, 2, 3}, {4, 5, 6, 43'502, 7}}));
        QCOMPARE(samples.changes.at(0).binlogBytes, 5'000'000'000);
        for (int quality = 0; quality <= 4; ++quality) {
            const QList stored{Quality::Gap, Quality::Provisional, Quality::Measured, Quality::Estimated,
                               Quality::Incomplete};
            QCOMPARE(samples.coverage.at(quality).quality, stored.at(quality));
        }
        QCOMPARE(describe(samples.coverage.at(0).cause), "cause");

        const DeliverySample &delivery = samples.deliveries.at(0);
        QVERIFY(delivery.range == twoSeconds && delivery.delivered == 8 && delivery.noOps == 9);
        const DelaySample &delay = samples.delays.at(0);
        QVERIFY(delay.side == Side::Secondary && delay.stillWaiting && delay.period == Seconds(60));
        QCOMPARE(delay.delay.count(), 12.5);
        QCOMPARE(samples.throttles.at(0).perSecond, 0.25);
        const KeyLoad &load = samples.keys.at(0);
        QVERIFY(load.table == 1 && load.key == "商家" && load.changes == 10 && load.documents == 11);
        QVERIFY(samples.events.at(0).kind == EventKind::SchemaChange
                && describe(samples.events.at(0).cause) == "event");

        const Transaction &transaction = samples.transactions.at(0);
        QCOMPARE((QStringList{transaction.gtid, transaction.position, transaction.statement}),
                 (QStringList{"gtid", "position", "statement"}));
        QVERIFY(transaction.thread == 12 && transaction.parts.at(0).rows == 13 && documentsOf(transaction, 1) == 14);
    }

    void version1GivesItsPipelineAndState()
    {
        QCOMPARE(m_recording.pipeline.tables(), (QStringList{"items", "side1"}));
        const Update &state = m_recording.state;

        const Census &census = state.censuses.at(0);
        QVERIFY(census.role == 1 && census.finished && !census.indexed && census.progress == 0.5);
        QVERIFY(census.primaryRows == 15 && census.secondaryRows == 16);
        QVERIFY(census.frequencies.at(0).fanout == 17 && census.frequencies.at(0).keys == 18);
        const OpenTransaction &open = state.openTransactions->at(0);
        QVERIFY(open.thread == 19 && open.rowsModified == 20 && open.statement == "open");

        const MysqlHealth &mysql = *state.mysql;
        QVERIFY(mysql.state == ConnectionState::Failed && mysql.method == Method::Counters);
        QCOMPARE((QStringList{mysql.problem, mysql.server, mysql.version} + mysql.advice),
                 (QStringList{"problem", "server", "version", "advice"}));
        QVERIFY(mysql.clockOffset == Milliseconds(-21) && mysql.connections == 22 && mysql.queriesPerSecond == 23);

        const SearchHealth &search = *state.search;
        QVERIFY(search.state == ConnectionState::Live && search.documents == 24 && search.bytes == 25);
        QCOMPARE(*search.lastReply, historyStart + Milliseconds(26));
        QCOMPARE((QStringList{describe(search.joins.at(0).notMeasured), describe(search.joins.at(1).notMeasured),
                              search.instanceId, search.versionId}),
                 (QStringList{"primary", "secondary", "instance", "version"}));

        QVERIFY(state.lookBack->limitedByBudget && describe(state.lookBack->note) == "note");
        const Checkpoint &checkpoint = *state.checkpoint;
        QVERIFY(checkpoint.serverIdentity == "identity" && checkpoint.file == "file" && checkpoint.offset == 27);
    }

    void version1ProbeFiguresBecomeReadings()
    {
        // Three empty lists; two delays of 2 s at second 5, each as time, side, delay, still waiting and period; and
        // ten fields that are empty.
        const QByteArray block =
            QByteArray::fromHex("000000 04  0a 00 8001 00 02  00 02 8001 02 0a") + QByteArray(10, 0);
        const Update update = readFormat1(BlockCursor(block), 2);

        QVERIFY(update.delays.empty());
        const JoinReading &arrived = update.readings.at(0);
        QVERIFY(arrived.time == Time(Seconds(5)) && arrived.role == 0 && arrived.delay == Seconds(2));
        QVERIFY(arrived.arrived.count == 1 && arrived.arrived.age == Seconds(2) && arrived.waiting.count == 0);
        const JoinReading &waiting = update.readings.at(1);
        QVERIFY(waiting.role == JoinReading::someJoin && waiting.period == Seconds(5) && !waiting.delay);
        QVERIFY(waiting.waiting.count == 3 && waiting.waiting.age == Seconds(2) && waiting.arrived.count == 0);
    }

    /// The fixture's numbers count up through the stored fields, so any two that change places are noticed.
    void version2GivesItsSamples()
    {
        const Update samples = samplesOf(readRecording(QFINDTESTDATA("fixtures/version2.jwrec")), 0);

        QCOMPARE(samples.changes.at(0).tables, (std::vector<TableCounts>{{}, {1, 2, 3, 4, 5, 6, 7}}));
        QVERIFY(samples.changes.at(1).time == historyStart + Seconds(1) && samples.changes.at(1).binlogBytes == 8);
        const QList qualities{Quality::Gap,       Quality::Provisional, Quality::Measured,
                              Quality::Estimated, Quality::Incomplete,  Quality::Skipped};
        for (int number = 0; number < qualities.size(); ++number) {
            QCOMPARE(samples.coverage.at(number).quality, qualities.at(number));
            QCOMPARE(samples.coverage.at(number).range.from, historyStart + Seconds(number));
        }
        QVERIFY(samples.deliveries.at(0).delivered == 9 && samples.deliveries.at(0).noOps == 10);
        const DelaySample &delay = samples.delays.at(0);
        QVERIFY(delay.side == Side::Secondary && delay.delay.count() == 11.5 && delay.period == Seconds(60));

        const JoinReading &reading = samples.readings.at(0);
        QCOMPARE((QList<qint64>{reading.role, reading.period.count(), reading.arrived.count,
                                reading.arrived.age.count(), reading.waiting.count, reading.waiting.age.count(),
                                reading.passedOver.count, reading.passedOver.age.count(), reading.delay->count(),
                                reading.compared, reading.differing, reading.lost.count, reading.lost.age.count()}),
                 (QList<qint64>{1, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23}));
        QCOMPARE(samples.throttles.at(0).perSecond, 0.25);
        const KeyLoad &load = samples.keys.at(0);
        QVERIFY(load.table == 1 && load.key == "商家" && load.changes == 24 && load.documents == 25);
        const Transaction &transaction = samples.transactions.at(0);
        QCOMPARE((QStringList{transaction.gtid, transaction.position, transaction.statement}),
                 (QStringList{"gtid", "position", "statement"}));
        QVERIFY(transaction.thread == 26 && transaction.parts.at(0).rows == 27 && documentsOf(transaction, 1) == 28);

        // The last of each kind when the format was released. One that is put before it changes its number.
        QCOMPARE(samples.events.at(0).kind, EventKind::WritesAccepted);
        QCOMPARE(samples.events.at(0).cause, Cause(CountingCause::ClockSetBack, {"first", "second"}));
        QVERIFY(samples.events.at(1).cause.is(ServerCause::FilesCancelled));
        QVERIFY(samples.events.at(2).cause.is(SearchCause::NoFieldFits));
        QVERIFY(samples.events.at(3).cause.is(BlindSpotCause::GaleraNodeDoesNotLog));
    }

    void version2GivesItsState()
    {
        const Recording recording = readRecording(QFINDTESTDATA("fixtures/version2.jwrec"));
        QCOMPARE(recording.pipeline.limits.delayWarningSeconds, 29);
        QCOMPARE(recording.shownFrom, historyStart + Seconds(1));
        const Update &state = recording.state;

        const Census &census = state.censuses.at(0);
        QVERIFY(census.role == 1 && census.finished && !census.indexed && census.progress == 0.5);
        QVERIFY(census.primaryRows == 30 && census.secondaryRows == 31);
        QVERIFY(census.frequencies.at(0).fanout == 32 && census.frequencies.at(0).keys == 33);
        const OpenTransaction &open = state.openTransactions->at(0);
        QVERIFY(open.thread == 34 && open.rowsModified == 35 && open.statement == "open");

        const MysqlHealth &mysql = *state.mysql;
        QVERIFY(mysql.state == ConnectionState::Failed && mysql.method == Method::Counters);
        QCOMPARE((QStringList{mysql.problem, mysql.server, mysql.version} + mysql.advice),
                 (QStringList{"problem", "server", "version", "advice"}));
        QVERIFY(mysql.clockOffset == Milliseconds(-36) && mysql.connections == 37 && mysql.queriesPerSecond == 38);

        const SearchHealth &search = *state.search;
        QVERIFY(search.state == ConnectionState::Ended && search.lastReply == historyStart + Milliseconds(39));
        QVERIFY(search.documents == 40 && search.bytes == 41 && search.refreshInterval == Milliseconds(42));
        QVERIFY(search.instanceId == "instance" && search.versionId == "version" && search.findings.at(0) == "finding");
        const JoinCoverage &join = search.joins.at(0);
        QVERIFY(join.fields.value("column") == "field" && join.notCompared.at(0) == "rank"
                && join.notMeasured == "why");

        QVERIFY(!state.lookBack->limitedByBudget && state.lookBack->note == "note" && state.lookBack->isOff);
        const Checkpoint &checkpoint = *state.checkpoint;
        QVERIFY(checkpoint.serverIdentity == "identity" && checkpoint.file == "file" && checkpoint.offset == 43);
        QCOMPARE(state.backfill, (TimeRange{historyStart, historyStart + Seconds(44)}));
    }

    /// The window of JoinWatch 0.1.0 wrote this file, of the lab's shop.
    void anAutomaticRecordingOfVersion1IsFoundAndContinued()
    {
        const QFileInfo original = QDir(QFINDTESTDATA("fixtures/version1-automatic")).entryInfoList(QDir::Files).at(0);
        const QTemporaryDir folder;
        const QString path = folder.filePath(original.fileName());
        QVERIFY(QFile::copy(original.filePath(), path));
        const Recording before = readRecording(path);
        const qint64 rows = replayed(before).timeline.sum({}, before.span);
        QVERIFY(rows > 0);

        Pipeline pipeline = before.pipeline;
        pipeline.limits.delayWarningSeconds = 30;
        QCOMPARE(automaticRecordingPath(folder.path(), pipeline), path);
        {
            RecordingWriter writer(path, RecordingKind::Automatic, pipeline);
            const TimeRange next{before.span.to, before.span.to + Seconds(1)};
            writer.store({.changes = {{next.from, {{.updates = 7}}}}, .coverage = {{next}}});
            writer.pack();
        }

        const Recording after = readRecording(path);
        QCOMPARE(replayed(after).timeline.sum({}, after.span), rows + 7);
        QCOMPARE(after.state.checkpoint->offset, before.state.checkpoint->offset);
        QCOMPARE(Database(path, Database::Access::Read).value("PRAGMA user_version").toInt(), 2);
    }

    void theSampleIncidentSaysWhereItIsFrom()
    {
        const Observation sample =
            replayed(readRecording(QFINDTESTDATA("../../resources/examples/sample-incident.jwrec")));
        QVERIFY(sample.pipeline.name.contains("recorded from the lab"));
        QVERIFY(sample.timeline.peak({Metric::Triggered}, sample.timeline.extent()).value > 40'000);
    }

private:
    Recording m_recording;
};

JOINWATCH_SUITE(RecordingFormatTest)

} // namespace joinwatch::test

#include "recording_format_test.moc"
