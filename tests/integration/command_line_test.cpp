#include "app/recording/incident.h"
#include "app/recording/recording_writer.h"
#include "models/pipeline/pipeline_file.h"
#include "tests/lab/machine.h"
#include "tests/support/alibaba_stand_in.h"
#include "tests/support/made_up_history.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>
#include <QtEndian>

namespace joinwatch::test {

/// The built program, with no display and no server.
class CommandLineTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase()
    {
        Pipeline down = madeUpPipeline();
        down.mysql.port = lab::freePort();
        lab::writeFile(m_folder.filePath("down.toml"), writePipeline(down));

        // A minute each of 100, 1,300 and 2,000 rows a second, against the limit of 1,500.
        RecordingWriter writer(m_folder.filePath("rising"), RecordingKind::Manual, madeUpPipeline());
        Update update{.mysql = MysqlHealth{.state = ConnectionState::Live, .method = Method::Binlog}};
        Time time = historyStart;
        for (const qint64 rows : {100, 1300, 2000}) {
            for (int second = 0; second < 60; ++second, time += Seconds(1)) {
                update.changes.push_back({time, {{.updates = rows}}});
            }
        }
        update.coverage.push_back({{historyStart, time}});
        writer.store(update);
    }

    void checkExitsByTheStatusAtTheEndOfItsWindow_data()
    {
        QTest::addColumn<int>("exitCode");
        QTest::addColumn<int>("combined");
        QTest::newRow("--to 2027-01-02T01:01Z") << 0 << 6000;
        QTest::newRow("--from 2027-01-02T09:01+08:00 --to 2027-01-02T01:02Z") << 1 << 78'000;
        QTest::newRow("--look-back 30s") << 2 << 60'000;
        QTest::newRow("--utc") << 2 << 204'000;
    }

    void checkExitsByTheStatusAtTheEndOfItsWindow()
    {
        const Outcome outcome = run(QString("check rising --format json ") + QTest::currentDataTag());
        QTEST(outcome.exitCode, "exitCode");
        QTEST(outcome.json()["totals"]["combined"].toInt(), "combined");
        QCOMPARE(outcome.messages, QString());
    }

    void aServerThatIsDownStillGivesAReport()
    {
        const Outcome outcome = run("check down.toml --for 1s --format json");
        QCOMPARE(outcome.exitCode, 3);
        QCOMPARE(outcome.json()["status"].toString(), "unknown");
        QVERIFY(outcome.json()["totals"]["combined"].isNull());
        QVERIFY(outcome.json()["notes"][0].toString().contains("127.0.0.1"));
    }

    void aSavedIncidentOpensWithNoServerAndNoPassword()
    {
        const Observation observation = replayed(readRecording(m_folder.filePath("rising")));
        const TimeRange secondMinute{historyStart + Seconds(60), historyStart + Seconds(120)};
        saveIncident(observation, secondMinute, m_folder.filePath("incident.jwrec"), Masking::Masked);

        const Outcome outcome = run("check incident.jwrec --format json");
        QCOMPARE(outcome.exitCode, 1);
        QCOMPARE(outcome.json()["totals"]["combined"].toInt(), 78'000);
    }

    void aRecordingIsReadFourteenDaysAtATime()
    {
        {
            RecordingWriter writer(m_folder.filePath("long.jwrec"), RecordingKind::Manual, madeUpPipeline());
            for (const int day : {0, 20}) {
                const Time time = historyStart + std::chrono::days(day);
                writer.store({.changes = {{time, {{.updates = 1 + day}}}}, .coverage = {{{time, time + Seconds(1)}}}});
            }
        }
        const Outcome latest = run("check long.jwrec --format json");
        QCOMPARE(latest.json()["totals"]["combined"].toInt(), 21);
        QVERIFY2(latest.messages.contains("Choose earlier ones with --to"), qPrintable(latest.messages));
        QCOMPARE(run("check long.jwrec --to 2027-01-03T00:00Z --format json").json()["totals"]["combined"].toInt(), 1);
    }

    void aTicketIsDraftedFromARecording()
    {
        const Outcome outcome = run("ticket rising --option raise --tps 1700 --format json");
        QCOMPARE(outcome.exitCode, 0);
        QCOMPARE(outcome.json()["option"].toString(), "raise");
        QCOMPARE(outcome.json()["proposed_tps"].toInt(), 1700);
        QVERIFY(run("ticket rising --tps 1000").messages.contains("--tps 1,000 does not fit"));
    }

    void aReportIsMarkdownOrPdf()
    {
        QCOMPARE(run("report rising --lang en --output report.md").exitCode, 0);
        QCOMPARE(run("report rising --output report.pdf").exitCode, 0);
        for (const auto &[name, start] : {std::pair("report.md", "# Search was stale"), {"report.pdf", "%PDF"}}) {
            QFile file(m_folder.filePath(name));
            QVERIFY(file.open(QIODevice::ReadOnly));
            QVERIFY2(file.readAll().startsWith(start), name);
        }
    }

    void aScreenshotHasTheSizeThatWasAskedFor()
    {
        QCOMPARE(run("screenshot rising --output shot.png --size 1280x720 --scale 2").exitCode, 0);
        QFile png(m_folder.filePath("shot.png"));
        QVERIFY(png.open(QIODevice::ReadOnly));
        const QByteArray header = png.read(24);
        QCOMPARE(qFromBigEndian<qint32>(header.constData() + 16), 2560);
        QCOMPARE(qFromBigEndian<qint32>(header.constData() + 20), 1440);
    }

    void aScreenshotOfSeveralIsTheirOverview()
    {
        const Outcome outcome = run("screenshot rising absent.toml --output all.svg");
        QCOMPARE(outcome.exitCode, 3);
        QVERIFY(outcome.messages.contains("absent.toml"));
        QFile svg(m_folder.filePath("all.svg"));
        QVERIFY(svg.open(QIODevice::ReadOnly));
        const QByteArray picture = svg.readAll();
        QVERIFY(picture.contains("1 critical · 1 unknown") && picture.contains("Broken"));
    }

    void anErrorExitsWithThreeAndNamesItsCause_data()
    {
        QTest::addColumn<QString>("cause");
        const auto row = [](const char *line, const QString &cause) {
            QTest::newRow(line) << cause;
        };
        row("check missing.toml", "Cannot read missing.toml");
        row("check /dev/zero", "larger than 1 MB");
        row("check missing.jwrec", "missing.jwrec does not exist");
        row("check rising --for soon", "not a duration");
        row("check rising --from 2027-01-03T00:00Z --utc", "It covers 2027-01-02 01:00:00–01:03:00 UTC");
        row("check rising --binlog binlog.000001", "--binlog needs a pipeline");
        row("doctor rising", "needs a pipeline");
        row("screenshot rising --output shot.bmp", ".png");
        row("report rising --output rising", ".md or .pdf");
        row("screenshot rising --output nowhere/shot.png", "folder does not exist");
        row("record down.toml --output down.toml", "not a JoinWatch recording");
        row("record down.toml --output new.jwrec --metrics-file rising", "would overwrite rising");
        row("record down.toml --output new.jwrec --for 1s", "127.0.0.1");
        row("rising", "There is no display");
    }

    void anErrorExitsWithThreeAndNamesItsCause()
    {
        QFETCH(QString, cause);
        const Outcome outcome = run(QTest::currentDataTag());
        QCOMPARE(outcome.exitCode, 3);
        QCOMPARE(outcome.result, QByteArray());
        QVERIFY2(outcome.messages.contains(cause), qPrintable(outcome.messages));
    }

    void aResultThatCannotBeWrittenIsAnError()
    {
        const Outcome outcome = run("check rising --to 2027-01-02T01:01Z", "/dev/full");
        QCOMPARE(outcome.exitCode, 3);
        QVERIFY(outcome.messages.contains("could not be written"));
    }

    void helpAndVersionNeedNoDisplay()
    {
        QVERIFY(run("--help").result.contains("Examples:"));
        QCOMPARE(run("--version").result, "joinwatch " JOINWATCH_VERSION "\n");
    }

    void importPrintsAPipelineWithoutTheDatabasePassword()
    {
        const AlibabaStandIn cloud;
        const QString import = "import --region cn-hangzhou --endpoint " + cloud.url();
        QCOMPARE(run(import).result, "shop_search\n");
        QCOMPARE(run(import + " --app other").exitCode, 3);

        const Outcome outcome = run(import + " --app shop_search");
        QCOMPARE(outcome.exitCode, 0);
        QCOMPARE(parsePipeline(outcome.result, {}).roles.at(1).foreignKey, QStringList{"shop_id"});
        QVERIFY(!(outcome.result + outcome.messages).contains(AlibabaStandIn::databasePassword));
    }

private:
    struct Outcome
    {
        int exitCode = -1;
        QByteArray result;
        QString messages;

        QJsonValue json() const { return QJsonDocument::fromJson(result).object(); }
    };

    Outcome run(const QString &arguments, const QString &resultFile = {}) const
    {
        QProcessEnvironment environment;
        environment.insert("HOME", m_folder.path());
        environment.insert("LANG", "C.UTF-8");
        environment.insert("MADE_UP", "password");
        environment.insert("ALIBABA_CLOUD_ACCESS_KEY_ID", AlibabaStandIn::accessKeyId);
        environment.insert("ALIBABA_CLOUD_ACCESS_KEY_SECRET", AlibabaStandIn::accessKeySecret);
        QProcess process;
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(m_folder.path());
        process.setStandardOutputFile(resultFile);
        process.start(JOINWATCH_BINARY, QProcess::splitCommand(arguments));
        // A stand-in answers from this thread's event loop.
        const bool hasEnded = QTest::qWaitFor([&] { return process.state() == QProcess::NotRunning; }, 60'000);
        const bool exited = hasEnded && process.exitStatus() == QProcess::NormalExit;
        return {exited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
    }

    QTemporaryDir m_folder;
};

JOINWATCH_SUITE(CommandLineTest)

} // namespace joinwatch::test

#include "command_line_test.moc"
