#include "app/login/secrets.h"
#include "app/monitor/background_watch.h"
#include "app/monitor/recorded_watch.h"
#include "app/recording/automatic.h"
#include "app/recording/block.h"
#include "app/recording/incident.h"
#include "app/recording/merging.h"
#include "app/recording/recorder.h"
#include "app/recording/recording_writer.h"
#include "models/report/report.h"
#include "tests/support/error_message.h"
#include "tests/support/made_up_history.h"
#include "tests/support/skip_on_windows.h"
#include "tests/support/suite.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QJsonDocument>
#include <QSignalSpy>
#include <QTemporaryDir>
#include <QTest>

#ifdef Q_OS_UNIX
#include <csignal>
#include <sys/resource.h>
#endif

namespace joinwatch::test {

class RecordingTest : public QObject
{
    Q_OBJECT

private slots:
    void init()
    {
        m_folder.emplace();
        m_path = m_folder->filePath(platform::isWindows ? "shop 数据 #1%20.jwrec" : "shop 数据 #1?%20.jwrec");
    }

    void replayGivesTheFiguresThatWereSeenLive()
    {
        const Observation live = record(400);
        const Observation replay = replayed(readRecording(m_path));

        QCOMPARE(replay.pipeline, live.pipeline);
        QCOMPARE(replay.timeline.extent().length(), Seconds(400));
        QCOMPARE(figuresOf(replay, secondsFrom(0, 400)), figuresOf(live, secondsFrom(0, 400)));
        QCOMPARE(figuresOf(replay, secondsFrom(31, 200)), figuresOf(live, secondsFrom(31, 200)));
    }

    void extremeValuesSurviveABlock()
    {
        constexpr qint64 lowest = std::numeric_limits<qint64>::min();
        constexpr quint64 highest = std::numeric_limits<quint64>::max();
        const Update stored = decodeBlock(encodeBlock({
                                              .changes = {{historyStart, {{.updates = 1, .triggered = lowest}}}},
                                              .throttles = {{secondsFrom(-5000, 1), 0.1}},
                                              .events = {{Time(), EventKind::Index, QString("别名") + QChar(0)}},
                                              .rowChanges = {{.key = {"never stored"}}},
                                              .checkpoint = Checkpoint{.offset = highest},
                                          }),
                                          madeUpPipeline());

        QCOMPARE(stored.changes.at(0).tables.at(0).triggered, lowest);
        QCOMPARE(stored.throttles.at(0).range, secondsFrom(-5000, 1));
        QCOMPARE(stored.throttles.at(0).perSecond, 0.1);
        QCOMPARE(describe(stored.events.at(0).cause), QString("别名") + QChar(0));
        QCOMPARE(stored.checkpoint->offset, highest);
        QVERIFY(stored.rowChanges.empty());
    }

    void aBlockThatClaimsAHugeSizeIsRefused()
    {
        // A Zstandard frame's magic number, a header with an eight-byte size, and 2^40.
        const QByteArray frame = QByteArray::fromHex("28b52ffd e0 0000000000010000");
        QVERIFY_MENTIONS(errorMessageOf([&] { decodeBlock(frame, madeUpPipeline()); }), "cannot be decoded");
    }

    void anExcerptHoldsNothingOutsideItsRange()
    {
        const Observation live = record(400);
        const TimeRange range = secondsFrom(100, 150);
        const Observation replay = replayed(readRecording(m_path, {.from = range.from, .to = range.to, .last = {}}));

        QCOMPARE(replay.timeline.extent(), range);
        QCOMPARE(replay.timeline.sum({}, secondsFrom(0, 400)), live.timeline.sum({}, range));
    }

    void onlyItsOwnerCanReadARecording()
    {
        SKIP_ON_WINDOWS("Qt reads no access lists. tests/windows/run looks at the file.");
        record(1);
        constexpr auto others = QFile::ReadGroup | QFile::WriteGroup | QFile::ReadOther | QFile::WriteOther;
        QCOMPARE(QFile::permissions(m_path) & others, QFile::Permissions());
        QCOMPARE(filesInFolder(), QStringList{QFileInfo(m_path).fileName()});
    }

    void aFileThatIsNoRecordingOfOursIsRefusedAndLeftUntouched_data()
    {
        QTest::addColumn<QString>("sql");
        QTest::addColumn<QString>("message");
        QTest::newRow("text") << QString() << "is not a JoinWatch recording";
        QTest::newRow("foreign") << "PRAGMA application_id = 0; PRAGMA journal_mode = WAL"
                                 << "not a JoinWatch recording";
        QTest::newRow("newer") << "PRAGMA user_version = 3" << "newer JoinWatch, in format 3";
        QTest::newRow("a table is missing") << "DROP TABLE facts" << "is damaged";
        QTest::newRow("a block is cut short") << "UPDATE blocks SET data = substr(data, 1, 30)" << "is damaged";
        QTest::newRow("the pipeline is altered")
            << "UPDATE facts SET value = replace(value, 'side1', 'side9')" << "is damaged";
    }

    void aFileThatIsNoRecordingOfOursIsRefusedAndLeftUntouched()
    {
        QFETCH(QString, sql);
        QFETCH(QString, message);
        if (sql.isEmpty()) {
            setContent("Notes that must not be lost.\n");
        } else {
            record(50);
            Database file(m_path, Database::Access::Write);
            for (const QString &statement : sql.split(';')) {
                file.run(statement);
            }
        }
        const QByteArray before = content();

        const QString reading = errorMessageOf([this] { readRecording(m_path); });
        QVERIFY2(reading.contains(message), qPrintable(reading));
        const QString writing =
            errorMessageOf([this] { RecordingWriter(m_path, RecordingKind::Manual, madeUpPipeline()); });
        QVERIFY2(writing.contains(message), qPrintable(writing));
        QCOMPARE(content(), before);
        QCOMPARE(filesInFolder().size(), 1);
    }

    void aPathThatCannotBeFollowedIsNotCalledMissing()
    {
        SKIP_ON_WINDOWS("There QFile::link() makes a shortcut.");
        // Unlike a folder without permissions, a link to itself also stops root.
        QVERIFY(QFile::link(m_path, m_path));
        const QString message = errorMessageOf([this] { readRecording(m_path); });
        QVERIFY2(message.startsWith("Cannot read"), qPrintable(message));
    }

    void damageAnywhereIsRefusedOrChangesNoFigure()
    {
        record(400);
        const QByteArray intact = content();
        const QByteArray expected = figuresOf(replayed(readRecording(m_path)), secondsFrom(0, 400));

        std::mt19937 random(7);
        int refused = 0;
        for (int trial = 0; trial < 100; ++trial) {
            QByteArray damaged = intact;
            const qsizetype offset = random() % intact.size();
            if (trial % 10 == 0) {
                damaged.truncate(offset);
            } else {
                damaged[offset] = static_cast<char>(damaged[offset] ^ (1 << (random() % 8)));
            }
            setContent(damaged);
            try {
                QCOMPARE(figuresOf(replayed(readRecording(m_path)), secondsFrom(0, 400)), expected);
            } catch (const Error &) {
                ++refused;
            }
            QCOMPARE(content(), damaged);
        }
        QVERIFY(refused > 10);
    }

    void aPipelineWithKeysOfTheFutureIsRead()
    {
        record(5);
        {
            Database file(m_path, Database::Access::Write);
            const QString toml = factOf(file, Fact::pipeline).toString() + "\n[limits]\nwarp_factor = 9\nfanout = 7\n";
            setFact(file, Fact::pipeline, toml);
            setFact(file, Fact::pipelineHash,
                    QString(QCryptographicHash::hash(toml.toUtf8(), QCryptographicHash::Sha256).toHex()));
        }
        QCOMPARE(readRecording(m_path).pipeline.limits.fanout, 7);
    }

    void aSecondWriterIsRefusedButAReaderIsNot()
    {
        RecordingWriter first(m_path, RecordingKind::Manual, madeUpPipeline());
        first.store({.coverage = {{secondsFrom(0, 3)}}});
        const QString link =
            m_folder->filePath(platform::isWindows ? QFileInfo(m_path).fileName().toUpper() : "link.jwrec");
        QVERIFY(platform::isWindows || QFile::link(m_path, link));

        QVERIFY(errorMessageOf([&] {
                    RecordingWriter(link, RecordingKind::Manual, madeUpPipeline());
                }).contains("already recording"));
        QCOMPARE(readRecording(link).span, secondsFrom(0, 3));
    }

    void anotherPipelineIsRefusedButNewLimitsAreNot()
    {
        record(5);
        const QByteArray before = content();
        Pipeline otherServer = madeUpPipeline();
        otherServer.mysql.port = 3307;
        for (const Pipeline &other : {madeUpPipeline(4), otherServer}) {
            QVERIFY(errorMessageOf([&] { RecordingWriter(m_path, RecordingKind::Manual, other); }).contains("differ"));
        }
        QCOMPARE(content(), before);

        Pipeline raised = madeUpPipeline();
        raised.limits.triggeredTps = 2200;
        QCOMPARE(errorMessageOf([&] { RecordingWriter(m_path, RecordingKind::Manual, raised); }), QString());
        QCOMPARE(readRecording(m_path).pipeline.limits.triggeredTps, 2200);
    }

    void whatCouldNotBeWrittenIsStoredOnceThereIsRoom()
    {
#ifndef Q_OS_UNIX
        QSKIP("There is no limit on the size of a file.");
#else
        Recorder recorder(m_path, RecordingKind::Manual, madeUpPipeline());
        QStringList problems;
        const QObject listener; // Takes the signals that are still queued with it.
        connect(&recorder, &Recorder::problemChanged, &listener,
                [&](const QString &problem) { problems.append(problem); });

        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        std::signal(SIGXFSZ, SIG_IGN);
        const rlimit noGrowth{static_cast<rlim_t>(QFileInfo(m_path).size()), usual.rlim_max};
        setrlimit(RLIMIT_FSIZE, &noGrowth);
        Observation live(madeUpPipeline());
        std::mt19937 random(1);
        for (int second = 0; second < 2500; ++second) {
            const Update update = madeUpSecond(historyStart + Seconds(second), 3, random);
            live.apply(update);
            recorder.add(update);
        }
        const bool wasReported = QTest::qWaitFor([&] { return !problems.isEmpty(); }, 60'000);
        setrlimit(RLIMIT_FSIZE, &usual);

        QVERIFY(wasReported);
        QVERIFY(problems.front().contains(m_path));
        QCOMPARE(recorder.close(), QString());
        const Observation replay = replayed(readRecording(m_path));
        QCOMPARE(replay.timeline.values({}, secondsFrom(0, 2500)), live.timeline.values({}, secondsFrom(0, 2500)));
#endif
    }

    void anIncidentGivesTheFiguresOfItsRange()
    {
        const Observation live = record(400);
        const QString incident = m_folder->filePath("incident.jwrec");
        saveIncident(live, secondsFrom(0, 240), incident, Masking::Shown);
        const Observation replay = replayed(readRecording(incident));

        QCOMPARE(replay.timeline.extent(), secondsFrom(0, 240));
        QCOMPARE(figuresOf(replay, secondsFrom(60, 180)), figuresOf(live, secondsFrom(60, 180)));
    }

    void anIncidentKeepsDoubtsAndReadings()
    {
        Observation live = record(10);
        const JoinReading reading{historyStart + Seconds(10),
                                  2,
                                  Seconds(5),
                                  {1, Milliseconds(2)},
                                  {3, Milliseconds(4)},
                                  {5, Milliseconds(6)},
                                  Milliseconds(7),
                                  8,
                                  9,
                                  {10, Milliseconds(11)}};
        const TableCounts doubtful{.updates = 1, .triggered = 8, .guessed = 8, .atMostMore = 4000};
        live.apply(
            {.changes = {{reading.time, {{}, doubtful}}},
             .coverage = {{secondsFrom(10, 11), Quality::Provisional}, {secondsFrom(11, 20), Quality::Skipped}},
             .readings = {reading},
             .search = SearchHealth{.joins = {{{{"name", "seller_name"}}, {"rank"}}}, .refreshInterval = Seconds(30)},
             .lookBack = LookBackProgress{.isOff = true}});
        saveIncident(live, secondsFrom(0, 20), m_path, Masking::Masked);

        const Observation replay = replayed(readRecording(m_path));
        QCOMPARE(replay.timeline.counts(1, secondsFrom(10, 11)), doubtful);
        QCOMPARE(replay.timeline.coverage().at(historyStart + Seconds(15)), Quality::Skipped);
        const JoinReading stored = replay.timeline.readings(secondsFrom(10, 11)).at(0);
        QCOMPARE(encodeBlock({.readings = {stored}}), encodeBlock({.readings = {reading}}));
        QVERIFY(stored.lost.age == Milliseconds(11) && stored.delay == Milliseconds(7) && stored.differing == 9);
        QCOMPARE(replay.search->joins, live.search->joins);
        QVERIFY(replay.search->refreshInterval == Seconds(30) && replay.lookBack.isOff);
    }

    void anIncidentHoldsTheQueueThatItStartsWith()
    {
        // At 1,000 a second, the burst takes 10,000 s to clear.
        Observation live(madeUpPipeline());
        live.apply({.changes = {{historyStart + Seconds(20'000), {{}, {.updates = 1, .triggered = 10'000'000}}}},
                    .coverage = {{secondsFrom(0, 29'000)}},
                    .mysql = MysqlHealth{.state = ConnectionState::Ended, .method = Method::Binlog}});
        const TimeRange selected = secondsFrom(27'000, 27'060);
        saveIncident(live, selected, m_path, Masking::Masked);

        const Recording saved = readRecording(m_path);
        QCOMPARE(saved.shownFrom, selected.from);
        QVERIFY(saved.span.from > historyStart + Seconds(10'000));
        QCOMPARE(analyseAsPast(replayed(saved), selected).status, Status::Critical);
        const auto reportOf = [selected](const Observation &observation) {
            return QJsonDocument::fromJson(
                jsonReport(observation, analyseAsPast(observation, selected), Masking::Shown));
        };
        for (const QString key : {"diagnosis", "verdict", "totals"}) {
            QCOMPARE(reportOf(replayed(saved))[key], reportOf(live)[key]);
        }
        for (const QString key : {"documents", "clears_in_s"}) {
            QCOMPARE(reportOf(replayed(saved))["backlog"][key], reportOf(live)["backlog"][key]);
        }
    }

    void anEditedPipelineTakesOverTheAutomaticRecording()
    {
        qputenv("XDG_DATA_HOME", m_folder->path().toLocal8Bit());
        Pipeline pipeline = madeUpPipeline();
        pipeline.mysql.host.clear();
        pipeline.mysql.socket = m_folder->filePath("no server");
        const auto secrets = std::make_shared<Secrets>();
        {
            // The earlier watch stays, so that only the handover can free the file.
            BackgroundWatch earlier(pipeline, {}, secrets, true);
            earlier.start();
            pipeline.limits.triggeredTps = 2200;
            BackgroundWatch edited(pipeline, {}, secrets, true);
            QSignalSpy problems(&edited, &BackgroundWatch::recordingProblemChanged);
            edited.takeOverFrom(earlier);
            edited.start();
            QVERIFY(problems.wait(60'000));
            QCOMPARE(problems.front().front().toString(), QString());
        }
        BackgroundWatch::waitForAll();
        const QString path = automaticRecordingPath(automaticRecordingFolder(), pipeline);
        QCOMPARE(readRecording(path).pipeline.limits.triggeredTps, 2200);
    }

    void anIncidentKeepsWhyItsHistoryStartsLate()
    {
        const QString cancelled = "The look-back was cancelled.";
        const TimeRange unread = secondsFrom(-3000, 0);
        Observation live = record(20);
        live.apply({.coverage = {{unread, Quality::Gap, cancelled}}, .lookBack = LookBackProgress{.note = cancelled}});
        const QString incident = m_folder->filePath("incident.jwrec");
        saveIncident(live, live.timeline.extent(), incident, Masking::Shown);
        const Observation replay = replayed(readRecording(incident));

        QCOMPARE(describe(replay.timeline.coverage().spans(unread).front().cause), cancelled);
        QCOMPARE(figuresOf(replay, secondsFrom(0, 20)), figuresOf(live, secondsFrom(0, 20)));
    }

    void aMaskedIncidentHoldsNoUserDataAndNoLogin()
    {
        Observation live = record(100);
        live.openTransactions = {{historyStart, 7, 9000, "DELETE FROM items WHERE owner = 'private-0'"}};
        saveIncident(live, secondsFrom(0, 100), m_path, Masking::Masked);

        const Observation replay = replayed(readRecording(m_path));
        const std::vector<KeyLoad> keys = replay.timeline.hotKeys(secondsFrom(0, 100), 1000);
        const std::vector<Transaction> transactions = replay.timeline.largestTransactions(secondsFrom(0, 100), 1000);
        QVERIFY(!keys.empty() && !transactions.empty());
        for (const KeyLoad &load : keys) {
            QVERIFY(load.key.startsWith('#'));
        }
        for (const Transaction &transaction : transactions) {
            QCOMPARE(transaction.statement, "UPDATE side1 SET note = ?");
        }
        QCOMPARE(replay.openTransactions.at(0).statement, "DELETE FROM items WHERE owner = ?");
        QVERIFY(replay.pipeline.mysql.user.isEmpty() && replay.pipeline.mysql.passwordEnv.isEmpty());
        QCOMPARE(filesInFolder().size(), 1);
    }

    void anIncidentKeepsAuthorsAndColumnsAndMasksTheAuthors()
    {
        const auto savedWith = [this](Masking masking) {
            Observation live(madeUpPipeline());
            live.apply({.coverage = {{secondsFrom(0, 20)}},
                        .transactions = {{.time = historyStart,
                                          .parts = {{1, 5, 500, {"name", "rank"}}},
                                          .author = Author{"batch", "10.0.0.7", "reprice.py"}}},
                        .openTransactions = {{{historyStart, 7, 9000, {}, Author{"ann", "10.0.0.7"}}}}});
            saveIncident(live, secondsFrom(0, 20), m_path, masking);
            const Observation replay = replayed(readRecording(m_path));
            const Transaction committed = replay.timeline.largestTransactions(secondsFrom(0, 20), 1).at(0);
            return columnsOf(committed, 1)
                   << describe(committed.author) << describe(replay.openTransactions.at(0).author);
        };
        QCOMPARE(savedWith(Masking::Shown),
                 QStringList({"name", "rank", "batch@10.0.0.7 (reprice.py)", "ann@10.0.0.7"}));
        QCOMPARE(savedWith(Masking::Masked),
                 QStringList({"name", "rank", "user#1@host#1 (program#1)", "user#2@host#1"}));
    }

    void aMaskedIncidentNamesNoAccountOrPath_data()
    {
        QTest::addColumn<QString>("message");
        QTest::addColumn<QString>("masked");
        QTest::newRow("error") << "Can't log in: denied for 'monitor'@'10.0.0.5'." << "Can't log in: denied for ?.";
        QTest::newRow("grant") << "GRANT SELECT ON `shop`.* TO `monitor`@`10.%`;" << "GRANT SELECT ON `shop`.* TO ?;";
        QTest::newRow("host") << "Host '10.0.0.5' is blocked" << "Host '?' is blocked";
        QTest::newRow("quota") << "User monitor already has more" << "User ? already has more";
        QTest::newRow("search") << "It refused the password of finder." << "It refused the password of ?.";
        QTest::newRow("variable") << "MADE_UP is not set." << "? is not set.";
        QTest::newRow("profile") << "The key from the profile “ann” is wrong."
                                 << "The key from the profile “?” is wrong.";
        QTest::newRow("value") << "Incorrect DATE value: 'o'neil' for x" << "Incorrect DATE value: '?' for x";
        QTest::newRow("redirect") << "It redirects to https://sso.example/ann. No." << "It redirects to ?. No.";
        QTest::newRow("the pipeline's file") << "No PEM in /home/ann/my ca at all." << "No PEM in ? at all.";
        QTest::newRow("socket") << "MySQL at /run/ann's db is down." << "MySQL at ? is down.";
        QTest::newRow("another file") << "The file /home/ann/.my.cnf is empty." << "The file ? is empty.";
        QTest::newRow("spaces") << "/tmp/Doe, A. v1.2/客户 bin.000007, offset 4: cut." << "?, offset 4: cut.";
        QTest::newRow("no suffix") << "Cannot read ~/the acme log: no such file." << "Cannot read ?: no such file.";
        QTest::newRow("Chinese") << "无法读取/home/安/日志：没有权限。" << "无法读取?：没有权限。";
        QTest::newRow("Windows") << R"(C:\Users\Ann Doe\ca.pem is empty.)" << "? is empty.";
        const QString harmless = "No table 'finders' in *.* at 2 MB/s. Grant indices:monitor/stats, or use https://.";
        QTest::newRow("nothing private") << harmless << harmless;
    }

    void aMaskedIncidentNamesNoAccountOrPath()
    {
        QFETCH(QString, message);
        QFETCH(QString, masked);
        Observation live = record(10);
        live.pipeline.search = SearchSettings{.url = "https://search.example", .index = "items"};
        live.pipeline.search->user = "finder";
        live.pipeline.search->tlsCa = "/home/ann/my ca";
        const MysqlHealth mysql{
            .state = ConnectionState::Live, .problem = message, .server = "/run/ann's db", .advice = {message}};
        live.apply({.coverage = {{secondsFrom(10, 11), Quality::Incomplete, message}},
                    .events = {{historyStart, EventKind::Connection, message}},
                    .mysql = mysql,
                    .search = SearchHealth{.problem = message, .joins = {{.notMeasured = message}}},
                    .lookBack = LookBackProgress{.note = message}});
        saveIncident(live, live.timeline.extent(), m_path, Masking::Masked);

        const Recording saved = readRecording(m_path);
        const Timeline timeline = replayed(saved).timeline;
        QCOMPARE(describe(timeline.events(secondsFrom(0, 11)).at(0).cause), masked);
        QCOMPARE(describe(timeline.coverage().spans(secondsFrom(10, 11)).at(0).cause), masked);
        QCOMPARE(saved.state.mysql.value().server, "?");
        QCOMPARE(saved.state.mysql.value().problem, masked);
        QCOMPARE(saved.state.mysql.value().advice, QStringList(masked));
        QCOMPARE(saved.state.search.value().problem, masked);
        QCOMPARE(describe(saved.state.search.value().joins.at(0).notMeasured), masked);
        QCOMPARE(describe(saved.state.lookBack.value().note), masked);
    }

    void aCrashedWritersJournalIsNotRolledIntoTheFileThatReplacesIt()
    {
        const Observation live = record(300);
        const QString journal = m_path + "-journal";
        const QString copy = m_folder->filePath("journal");
        {
            Database file(m_path, Database::Access::Write);
            file.run("PRAGMA synchronous = OFF"); // The journal is then valid before the commit.
            file.transaction([&] {
                file.run("DELETE FROM blocks");
                QVERIFY(QFile::copy(journal, copy));
            });
        }
        QVERIFY(QFile::rename(copy, journal));

        saveIncident(live, secondsFrom(0, 5), m_path, Masking::Masked);
        QCOMPARE(readRecording(m_path).span, secondsFrom(0, 5));
    }

    void aRestartReadsBackToWhatWasCountedBeforeALongGap()
    {
        Pipeline pipeline = madeUpPipeline();
        pipeline.mysql.host.clear();
        pipeline.mysql.socket = m_folder->filePath("no server");
        const Time friday = secondOf(localNow()) - std::chrono::days(3);
        {
            RecordingWriter writer(m_path, RecordingKind::Manual, pipeline);
            const TimeRange counted{friday, friday + Seconds(1)};
            writer.store({.changes = {{friday, {{.updates = 7}}}}, .coverage = {{counted}}});
            writer.store({.events = {{friday + std::chrono::hours(70), EventKind::Connection, "Refused."}}});
        }

        Timeline timeline(3);
        RecordedWatch watch(pipeline, {}, std::make_shared<Secrets>());
        connect(&watch, &Source::updated, [&timeline](const Update &update) { timeline.apply(update); });
        watch.recordTo(m_path, RecordingKind::Manual);
        watch.start();
        QCOMPARE(timeline.at({}, friday), 7);
    }

    void aLaterOutageDoesNotColourAnEarlierTime()
    {
        const Update outage{.coverage = {{secondsFrom(100, 130), Quality::Gap, "Lost."}},
                            .mysql = MysqlHealth{.state = ConnectionState::Failed, .problem = "Lost."}};
        Observation live = record(100);
        live.apply(outage);
        RecordingWriter(m_path, RecordingKind::Manual, live.pipeline).store(outage);
        const QString incident = m_folder->filePath("incident.jwrec");
        saveIncident(live, secondsFrom(0, 100), incident, Masking::Masked);

        QCOMPARE(replayed(readRecording(m_path)).mysql.problem, "Lost.");
        QCOMPARE(replayed(readRecording(m_path, {.to = historyStart + Seconds(90)})).mysql.problem, QString());
        QCOMPARE(replayed(readRecording(incident)).mysql.problem, QString());
    }

    void anIncidentThatEndsInAnOutageKeepsIt()
    {
        Observation live = record(100);
        live.apply({.mysql = MysqlHealth{.state = ConnectionState::Failed, .problem = "Lost."}});
        const QString incident = m_folder->filePath("incident.jwrec");
        saveIncident(live, secondsFrom(0, 130), incident, Masking::Masked);

        const Recording recording = readRecording(incident);
        QCOMPARE(recording.span, secondsFrom(0, 130));
        const Analysis analysis = analyseAsPast(replayed(recording), recording.span);
        QCOMPARE(analysis.problem, "Lost.");
        QVERIFY(!analysis.complete && !analysis.combined.value);
    }

    void anIncidentWithinAnOutageOfSearchKeepsIt()
    {
        Observation live = record(100);
        live.apply({.events = {{historyStart + Seconds(10), EventKind::SearchLost, "No answer."}},
                    .search = SearchHealth{.state = ConnectionState::Failed, .problem = "No answer."}});
        const QString incident = m_folder->filePath("incident.jwrec");
        saveIncident(live, secondsFrom(40, 90), incident, Masking::Masked);

        QVERIFY(analyseAsPast(replayed(readRecording(incident)), secondsFrom(40, 90)).notes.contains("No answer."));
    }

    void anIncidentNeverReplacesARecordingInProgress()
    {
        const Observation live = record(10);
        const RecordingWriter writer(m_path, RecordingKind::Manual, madeUpPipeline());
        const QString refusal = errorMessageOf([&] { saveIncident(live, secondsFrom(0, 5), m_path, Masking::Masked); });

        QVERIFY(refusal.contains("already recording"));
        QCOMPARE(readRecording(m_path).span, secondsFrom(0, 10));
    }

private:
    static TimeRange secondsFrom(int first, int end)
    {
        return {historyStart + Seconds(first), historyStart + Seconds(end)};
    }

    static QByteArray figuresOf(const Observation &observation, TimeRange range)
    {
        const Analysis analysis = analyse(observation, range, historyStart + std::chrono::hours(5));
        return jsonReport(observation, analysis, Masking::Shown) + csvReport(observation, analysis);
    }

    /// Records a history with late corrections, packed at odd moments, and gives what a live window would have seen.
    Observation record(int seconds) const
    {
        Observation live(madeUpPipeline());
        RecordingWriter writer(m_path, RecordingKind::Manual, live.pipeline);
        std::mt19937 random(42);
        Update batch;
        for (int second = 0; second < seconds; ++second) {
            const Time time = historyStart + Seconds(second);
            Update update = madeUpSecond(time, 3, random);
            if (second % 17 == 16) {
                update.changes.push_back({time - Seconds(9), {{}, {.triggered = -1}}});
                update.coverage.push_back(
                    {{time - Seconds(9), time - Seconds(7)}, Quality::Estimated, "N is today's."});
                update.mysql =
                    MysqlHealth{.state = ConnectionState::Ended, .version = "MySQL 8.4.2", .method = Method::Binlog};
                update.censuses = {{1, true, 1, 1000 + second, 100, {{5, 99}, {505, 1}}}};
            }
            live.apply(update);
            append(batch, update);
            if (second % 11 == 0 || second == seconds - 1) {
                writer.store(std::exchange(batch, {}));
            }
            if (second % 137 == 136) {
                writer.pack();
            }
        }
        return live;
    }

    QStringList filesInFolder() const
    {
        return QDir(m_folder->path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot);
    }

    QByteArray content() const
    {
        QFile file(m_path);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    void setContent(const QByteArray &bytes) const
    {
        QFile file(m_path);
        QVERIFY(file.open(QIODevice::WriteOnly));
        file.write(bytes);
    }

    std::optional<QTemporaryDir> m_folder;
    QString m_path;
};

JOINWATCH_SUITE(RecordingTest)

} // namespace joinwatch::test

#include "recording_test.moc"
