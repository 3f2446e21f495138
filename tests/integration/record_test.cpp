#include "tests/lab/require.h"
#include "tests/lab/workload.h"
#include "tests/support/lab_command.h"
#include "tests/support/made_up_history.h"
#include "tests/support/suite.h"

#include <QStandardPaths>

#include <sys/resource.h>

namespace joinwatch::test {

/// `joinwatch record`, and the window's automatic recording, against real servers.
class RecordTest : public QObject
{
    Q_OBJECT

private slots:
    void init()
    {
        m_folder.emplace();
        m_path = m_folder->filePath("shop.jwrec");
    }

    void killedAndResumedUnderLoadItCountsEveryRowOnce_data() { lab::addFlavourRows(); }
    void killedAndResumedUnderLoadItCountsEveryRowOnce()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer server(flavour);
        const lab::Shop shop(server, smallShop);
        const QString pipeline = shop.pipeline(server.port());
        {
            const lab::Workload workload(shop, {.priceUpdates = 200, .sellerUpdates = 30});
            for (const int signalNumber : {SIGKILL, SIGTERM, SIGKILL}) {
                LabCommand record("record", pipeline, {"--output", m_path});
                QVERIFY(recordsUpToNow(m_path));
                record.sendSignal(signalNumber);
                QCOMPARE(record.exitCode(), signalNumber == SIGTERM ? 0 : -1);
                awaitNextSecond();
            }
        }
        QCOMPARE(LabCommand("record", pipeline, {"--output", m_path, "--for", "1s"}).exitCode(), 0);

        const QJsonObject report = checked(m_path);
        QCOMPARE(countsText(countedIn(report)), countsText(shop.tally()));
        const Timeline timeline = replayed(readRecording(m_path)).timeline;
        QCOMPARE(timeline.coverage().seenLength(timeline.extent()), timeline.extent().length());
    }

    void whatTheBinlogNoLongerHoldsIsAGap()
    {
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        lab::MysqlServer server(lab::Flavour::MySql);
        const lab::Shop shop(server, smallShop);
        const QString pipeline = shop.pipeline(server.port());
        const auto updateItems = [&server](int count) {
            server.root().exec(QString("UPDATE shop.items SET price = price + 1 WHERE id <= %1").arg(count));
        };
        updateItems(3);
        QCOMPARE(LabCommand("record", pipeline, {"--output", m_path, "--for", "1s"}).exitCode(), 0);
        awaitNextSecond();
        updateItems(50);
        awaitNextSecond();
        server.root().exec("FLUSH BINARY LOGS");
        const QString purge =
            QString("PURGE BINARY LOGS TO '%1'").arg(QFileInfo(server.binlogFiles().back()).fileName());
        QTRY_VERIFY_WITH_TIMEOUT((server.root().exec(purge), server.binlogFiles().size() == 1), labPatienceMs);
        awaitNextSecond();
        updateItems(700);
        QCOMPARE(LabCommand("record", pipeline, {"--output", m_path, "--for", "1s"}).exitCode(), 0);

        const QJsonObject report = checked(m_path);
        QCOMPARE(report["totals"]["combined"].toInteger(), 703);
        QCOMPARE(report["complete"].toBool(true), false);
    }

    void aFullDiskGivesAMessageAndLosesNothing()
    {
        lab::MysqlServer server(lab::Flavour::MariaDb);
        const lab::Shop shop(server, smallShop);
        LabCommand record("record", shop.pipeline(server.port()), {"--output", m_path});
        QVERIFY(recordsUpToNow(m_path));
        const auto limitFilesTo = [&record](rlim_t bytes) {
            const rlimit limit{bytes, RLIM_INFINITY};
            return prlimit(static_cast<pid_t>(record.pid()), RLIMIT_FSIZE, &limit, nullptr) == 0;
        };

        QVERIFY(limitFilesTo(0));
        QTRY_VERIFY_WITH_TIMEOUT(record.messages().contains("Watching goes on"), labPatienceMs);
        server.root().exec("UPDATE shop.sellers SET rating = rating + 1 WHERE id <= 20");
        awaitSettling();
        QVERIFY(limitFilesTo(RLIM_INFINITY));

        QTRY_VERIFY_WITH_TIMEOUT(record.messages().contains("Nothing was lost"), labPatienceMs);
        QTRY_COMPARE_WITH_TIMEOUT(countsText(countedIn(checked(m_path))), countsText(shop.tally()), labPatienceMs);
        record.sendSignal(SIGTERM);
        QCOMPARE(record.exitCode(), 0);
    }

    void checkSaysOfARecordingWhatItSaysOfTheServer()
    {
        lab::MysqlServer server(lab::Flavour::MariaDb);
        const lab::Shop shop(server, smallShop);
        const QString pipeline = shop.pipeline(server.port());
        const auto timeText = [] {
            awaitNextSecond();
            return QDateTime::currentDateTimeUtc().toString(Qt::ISODate);
        };
        const QString from = timeText();
        server.root().exec("UPDATE shop.brands SET brand_rank = 1; DELETE FROM shop.items WHERE id <= 30");
        const QStringList window{"--from", from, "--to", timeText()};
        QCOMPARE(LabCommand("record", pipeline, window + QStringList{"--output", m_path}).exitCode(), 0);

        const QJsonObject live = LabCommand("check", pipeline, window + QStringList{"--format", "json"}).report();
        QCOMPARE(live["totals"]["triggered"].toInteger(), smallShop.items);
        const QJsonObject recorded = checked(m_path, window);
        for (const QString key : {"status", "from", "to", "totals", "rates", "tables", "backlog", "verdict"}) {
            QCOMPARE(recorded[key], live[key]);
        }
    }

    void promtoolAcceptsTheMetricsFile()
    {
        const QString promtool = QStandardPaths::findExecutable("promtool");
        LAB_REQUIRE(!promtool.isEmpty(), "promtool");
        LAB_REQUIRE_MYSQL(lab::Flavour::MariaDb);
        lab::MysqlServer server(lab::Flavour::MariaDb);
        const lab::Shop shop(server, smallShop);
        const lab::Workload workload(shop, lab::calm);
        const QString metrics = m_folder->filePath("shop.prom");
        LabCommand record("record", shop.pipeline(server.port()), {"--output", m_path, "--metrics-file", metrics});
        QTRY_VERIFY_WITH_TIMEOUT(contentOf(metrics).contains("table=\"sellers\""), labPatienceMs);

        QProcess lint;
        lint.setStandardInputFile(metrics);
        lint.start(promtool, {"check", "metrics"});
        QVERIFY(lint.waitForFinished(labPatienceMs));
        QVERIFY2(lint.exitCode() == 0, lint.readAllStandardError().constData());
        QVERIFY(!contentOf(m_path).contains(lab::MysqlServer::monitorPassword));
        record.sendSignal(SIGINT);
        QCOMPARE(record.exitCode(), 0);
    }

    void aReopenedWindowFillsInTheTimeThatItWasClosed()
    {
        LAB_REQUIRE_MYSQL(lab::Flavour::MariaDb);
        lab::MysqlServer server(lab::Flavour::MariaDb);
        const lab::Shop shop(server, smallShop);
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qputenv("XDG_DATA_HOME", m_folder->path().toLocal8Bit());
        qputenv("XDG_CONFIG_HOME", m_folder->path().toLocal8Bit());
        const QDir recordings(m_folder->filePath("joinwatch/recordings"), "*.jwrec");
        const auto recordingFiles = [&] {
            return QDir(recordings).entryList(QDir::Files);
        };

        for (int opening = 0; opening < 2; ++opening) {
            server.root().exec("UPDATE shop.sellers SET rating = rating + 1 WHERE id <= 20");
            LabCommand window("--look-back=1h", shop.pipeline(server.port()), {});
            QTRY_COMPARE_WITH_TIMEOUT(recordingFiles().size(), 1, labPatienceMs);
            QVERIFY(recordsUpToNow(recordings.filePath(recordingFiles().front())));
            window.sendSignal(SIGTERM);
            QCOMPARE(window.exitCode(), 0);
        }
        const QJsonObject report = checked(recordings.filePath(recordingFiles().front()));
        QCOMPARE(countsText(countedIn(report)), countsText(shop.tally()));
    }

private:
    static constexpr lab::ShopSize smallShop{.items = 2000, .sellers = 250, .brands = 20};

    /// Reads the file while it is being written, until the present second is in it and measured.
    static bool recordsUpToNow(const QString &path)
    {
        const Time present = secondOf(localNow()) + Seconds(1);
        return QTest::qWaitFor(
            [&] {
                QTest::qWait(100);
                return QFileInfo(path).size() > 0
                       && replayed(readRecording(path)).timeline.coverage().at(present) == Quality::Measured;
            },
            labPatienceMs);
    }

    static QJsonObject checked(const QString &path, const QStringList &options = {})
    {
        QProcess check;
        check.start(JOINWATCH_BINARY, QStringList{"check", path, "--format", "json"} + options);
        check.waitForFinished(labPatienceMs);
        return QJsonDocument::fromJson(check.readAllStandardOutput()).object();
    }

    static QByteArray contentOf(const QString &path)
    {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    std::optional<QTemporaryDir> m_folder;
    QString m_path;
};

JOINWATCH_SUITE(RecordTest)

} // namespace joinwatch::test

#include "record_test.moc"
