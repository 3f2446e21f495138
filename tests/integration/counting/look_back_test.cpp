#include "models/causes/server_cause.h"
#include "tests/integration/counting/counting_fixture.h"
#include "tests/support/suite.h"

#include <QFileInfo>
#include <QProcess>

#include <thread>

using namespace joinwatch;
using namespace joinwatch::test;
using lab::Flavour;

class LookBackTest : public QObject
{
    Q_OBJECT

    LabServers m_servers;
    lab::MysqlServer *m_server = nullptr;
    std::optional<QTemporaryDir> m_folder;

    /// Each call adds three changed rows and 13 triggered writes, and closes a binlog file.
    void fillFile() { m_server->root().exec("UPDATE sellers SET visits = visits + 1; FLUSH BINARY LOGS"); }

    QString save(const QString &name, const QByteArray &content)
    {
        QFile file(m_folder->filePath(name));
        if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size()) {
            qFatal("Cannot write %s", qPrintable(name));
        }
        return file.fileName();
    }

    static QByteArray contentOf(const QString &path)
    {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    static Coverage gapBefore(const Counted &counted, Seconds age)
    {
        const Time time = secondOf(localNow()) - age;
        const Coverage coverage = counted.timeline().coverage().spans({time, time + Seconds(1)}).front();
        return coverage.quality == Quality::Gap ? coverage : Coverage();
    }

private slots:
    void initTestCase_data() { lab::addFlavourRows(); }

    void init()
    {
        QFETCH_GLOBAL(Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        m_server = &m_servers.withShop(flavour);
        m_folder.emplace();
    }

    void joinsTheLiveStreamWithNothingLostOrCountedTwice()
    {
        std::atomic<int> commits = 0;
        std::jthread workload([&](const std::stop_token &stop) {
            lab::SqlClient client = m_server->connect("shop");
            while (!stop.stop_requested()) {
                client.exec("UPDATE sellers SET visits = visits + 1 WHERE id = 2");
                client.exec(++commits % 200 == 0 ? "FLUSH BINARY LOGS" : "DO SLEEP(0.001)");
            }
        });
        QTRY_VERIFY_WITH_TIMEOUT(commits > 300, countingPatienceMs);
        Counted counted(*m_server, smallShopTables, {});
        counted.waitUntilLive();
        counted.waitFor(
            [&] { return counted.observation().lookBack.bytesRead > 0 && !counted.observation().lookBack.running; });
        workload = {};

        QCOMPARE(counted.finish().counts("sellers").updates, commits);
        QCOMPARE(counted.counts("sellers").triggered, 3 * commits);
        VERIFY_EXACT(counted);
    }

    void readsWhatCameBeforeTheRangeButNothingAfterIt()
    {
        std::vector<Time> starts;
        for (int file = 0; file < 4; ++file) {
            awaitNextSecond();
            starts.push_back(secondOf(localNow()));
            fillFile();
        }
        Counted counted(*m_server, smallShopTables, {.from = starts[2], .to = starts[3], .liveFor = Seconds(0)});
        QCOMPARE(counted.waitUntilFinished().counts("sellers").triggered, 3 * 13);
        QCOMPARE(counted.timeline().extent().to, starts[3]);
        VERIFY_EXACT(counted);
    }

    void declaresTheHourThatAPurgeHasTaken()
    {
        fillFile();
        awaitNextSecond();
        fillFile();
        const QString newest = QFileInfo(m_server->binlogFiles().last()).fileName();
        const auto purge = [&] { // The server keeps a file while crash recovery may need it.
            m_server->root().exec("PURGE BINARY LOGS TO '" + newest + "'");
            return m_server->binlogFiles().size() == 1;
        };
        QTRY_VERIFY_WITH_TIMEOUT(purge(), countingPatienceMs);
        Counted counted(*m_server, smallShopTables, {.lookBack = Seconds(10), .liveFor = Seconds(0)});
        const Coverage gap = gapBefore(counted.waitUntilFinished(), Seconds(3000));
        QVERIFY(gap.cause.is(ServerCause::LogPurged));
    }

    void goesOnPastAFileThatWasRemoved()
    {
        for (int file = 0; file < 3; ++file) {
            fillFile();
        }
        QVERIFY(QFile::remove(m_server->binlogFiles()[1]));
        Counted counted(*m_server, smallShopTables, Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().counts("sellers").updates, 6);
        VERIFY_MARKED(counted, Quality::Incomplete, "binlog.000002, but the file has been removed");
    }

    void staysWithinItsBudgetAndReadsFurtherOnRequest()
    {
        for (int file = 0; file < 3; ++file) {
            fillFile();
        }
        awaitNextSecond();
        fillFile();
        const QStringList files = m_server->binlogFiles();
        const qint64 budget = QFileInfo(files[3]).size() + QFileInfo(files[4]).size() + 100;
        Counted counted(*m_server, smallShopTables, {.byteBudget = budget});
        const LookBackProgress &progress = counted.observation().lookBack;
        counted.waitFor([&] { return progress.limitedByBudget && !progress.running; });
        QCOMPARE(counted.counts("sellers").triggered, 13);
        QVERIFY(progress.hasOlderLog);
        QVERIFY(progress.note.is(ServerCause::OverBudget));
        QCOMPARE(gapBefore(counted, Seconds(3000)).cause, progress.note);

        const Time hourAgo = secondOf(localNow()) - Seconds(3600);
        counted.source().seat().lookFurtherBack(hourAgo, Watch::defaultByteBudget);
        counted.waitFor([&] { return !progress.hasOlderLog && !progress.running; });
        QCOMPARE(counted.finish().counts("sellers").triggered, 52);
        VERIFY_EXACT(counted);

        // Each request gains a file, however small its budget.
        Counted frugal(*m_server, smallShopTables, Counted::live());
        frugal.waitUntilLive();
        for (qsizetype request = 0; request < files.size(); ++request) {
            frugal.source().seat().lookFurtherBack(hourAgo, 1);
        }
        frugal.waitFor([&] { return frugal.counts("sellers").updates >= 12; });
        QCOMPARE(frugal.finish().counts("sellers").updates, 12);
    }

    void finishesACancelledLookBackOnRequest()
    {
        m_server->root().exec("INSERT INTO items (id) SELECT 100 + n FROM " + numbersSql(20000));
        for (int file = 0; file < 10; ++file) {
            m_server->root().exec("UPDATE items SET price = price + 1");
            fillFile();
        }
        Counted counted(*m_server, smallShopTables, Counted::live());
        counted.waitUntilLive();
        const LookBackProgress &progress = counted.observation().lookBack;
        const Time hourAgo = secondOf(localNow()) - Seconds(3600);
        counted.source().seat().lookFurtherBack(hourAgo, Watch::defaultByteBudget);
        counted.source().seat().cancelLookBack();
        counted.waitFor([&] { return describe(progress.note).contains("cancelled") && !progress.running; });
        QVERIFY(progress.hasOlderLog);

        counted.source().seat().lookFurtherBack(hourAgo, Watch::defaultByteBudget);
        counted.waitFor([&] { return !progress.hasOlderLog && !progress.running; });
        QCOMPARE(counted.counts("items").updates, 10 * 20014);
        QCOMPARE(counted.counts("sellers").updates, 30);
    }

    void refusesToLookFurtherBackInALogThatWasReset()
    {
        fillFile();
        Counted counted(*m_server, smallShopTables, Counted::live());
        counted.waitUntilLive();
        const bool isRenamed = m_server->flavour() == Flavour::MySql && m_server->version() >= 80200;
        m_server->root().exec(isRenamed ? "RESET BINARY LOGS AND GTIDS" : "RESET MASTER");
        counted.source().seat().lookFurtherBack(secondOf(localNow()) - Seconds(3600), Watch::defaultByteBudget);
        counted.waitFor([&] { return describe(counted.observation().lookBack.note).contains("no longer has"); });
        QCOMPARE(counted.counts("sellers").rows(), 0);
    }

    void marksTheMissingEndOfAFileCopiedInUse()
    {
        m_server->root().exec("UPDATE sellers SET visits = 1");
        const QString source = m_server->binlogFiles()[0];
        const QString early = save(QFileInfo(source).fileName(), contentOf(source));
        m_server->root().exec("DO SLEEP(3.1)");
        fillFile();
        Counted counted(*m_server, smallShopTables, Counted::files({early, m_server->binlogFiles()[1]}));
        VERIFY_MARKED(counted.waitUntilFinished(), Quality::Incomplete, "missing between");
    }

    void readsTheActiveFileAsMysqlbinlogFetchesIt()
    {
        if (m_server->flavour() != Flavour::MySql) {
            QSKIP("The lab has only MySQL's mysqlbinlog.");
        }
        m_server->root().exec("UPDATE sellers SET visits = 1");
        const QString program = lab::MysqlServer::toolPath("mysqlbinlog");
        QCOMPARE(QProcess::execute(program, {"--no-defaults", "--read-from-remote-server", "--raw", "--user=root",
                                             "--socket=" + m_server->socketPath(),
                                             "--result-file=" + m_folder->path() + '/', "binlog.000001"}),
                 0);
        Counted counted(*m_server, smallShopTables, Counted::files({m_folder->filePath("binlog.000001")}));
        QCOMPARE(counted.waitUntilFinished().counts("sellers").triggered, 13);
        VERIFY_EXACT(counted);
    }

    void resumesFromACheckpoint()
    {
        Counted first(*m_server, smallShopTables, Counted::live());
        first.waitUntilLive();
        fillFile();
        QCOMPARE(first.finish().counts("sellers").triggered, 13);
        fillFile();
        fillFile();
        Counted second(*m_server, smallShopTables, {.liveFor = Seconds(0), .resumeFrom = first.checkpoint()});
        QCOMPARE(second.waitUntilFinished().counts("sellers").triggered, 26);
        VERIFY_EXACT(second);
    }

    void countsNothingBeforeACheckpointFromAClockThatWasAhead()
    {
        Counted first(*m_server, smallShopTables, Counted::live());
        Checkpoint checkpoint = *first.waitUntilLive().finish().checkpoint();
        checkpoint.time += Seconds(1800);
        fillFile();

        Counted second(*m_server, smallShopTables, {.from = checkpoint.time, .resumeFrom = checkpoint});
        second.waitFor([&] { return second.observation().mysql.problem.contains("clock was set back"); });
        fillFile();
        QCOMPARE(second.finish().counts("sellers").updates, 0);
        QCOMPARE(second.checkpoint()->time, checkpoint.time);
    }

    void readsFilesInAnyOrderAndTracesNBackThroughTheServer()
    {
        fillFile();
        fillFile();
        const QStringList files = m_server->binlogFiles();
        m_server->root().exec("DELETE FROM items WHERE id <= 5; UPDATE sellers SET visits = 0");
        const QString copy = save("copy of it", contentOf(files[0]));
        Counted counted(*m_server, smallShopTables, Counted::files({files[1], files[0], copy}));
        QCOMPARE(counted.waitUntilFinished().summary("sellers"), "0 inserts, 6 updates, 0 deletes, 26 triggered");
        QCOMPARE(counted.counts("items").rows(), 0);
        VERIFY_EXACT(counted);
    }

    void usesTodaysNForFilesThatTheServerNoLongerHas()
    {
        fillFile();
        const QString file = save("mysql-bin.900000", contentOf(m_server->binlogFiles()[0]));
        m_server->root().exec("DELETE FROM items WHERE id <= 5");
        Counted counted(*m_server, smallShopTables, Counted::files({file}));
        QCOMPARE(counted.waitUntilFinished().counts("sellers").triggered, 8);
        VERIFY_MARKED(counted, Quality::Estimated, "N is today's");
    }

    void marksAFileThatIsMissingBetweenOthers()
    {
        for (int file = 0; file < 3; ++file) {
            fillFile();
        }
        const QStringList files = m_server->binlogFiles();
        Counted counted(*m_server, smallShopTables, Counted::files({files[0], files[2]}));
        QCOMPARE(counted.waitUntilFinished().counts("sellers").updates, 6);
        VERIFY_MARKED(counted, Quality::Incomplete, "missing between");
    }

    void keepsWhatCameBeforeTheDamage()
    {
        m_server->root().exec("UPDATE sellers SET visits = 1");
        const qsizetype firstEnd = contentOf(m_server->binlogFiles()[0]).size();
        fillFile();
        const QByteArray whole = contentOf(m_server->binlogFiles()[0]);
        const auto flipped = [&](qsizetype offset) {
            QByteArray bytes = whole;
            bytes[offset] = static_cast<char>(~bytes[offset]);
            return bytes;
        };
        const std::pair<QByteArray, QString> cases[] = {{whole.left(firstEnd + 10), "cut short"},
                                                        {flipped(firstEnd + 22), "checksum"},
                                                        {flipped(firstEnd + 12), "corrupt"}};
        for (const auto &[bytes, cause] : cases) {
            const QString file = save("damaged.000001", bytes);
            Counted counted(*m_server, smallShopTables, Counted::files({file}));
            QCOMPARE(counted.waitUntilFinished().counts("sellers").updates, 3);
            VERIFY_MARKED(counted, Quality::Incomplete, QString("%1, offset %2").arg(file).arg(firstEnd));
            QVERIFY2(counted.notes().contains(cause), qPrintable(counted.notes()));
        }
    }

    void saysWhatAFileIsInstead()
    {
        const std::pair<QByteArray, QString> cases[] = {{"", "empty"},
                                                        {"binlog.000001\n", "not a binlog"},
                                                        {QByteArray::fromHex("1f8b0800"), "archive"},
                                                        {QByteArray::fromHex("fd62696e01"), "encrypted"}};
        for (const auto &[bytes, cause] : cases) {
            const QString file = save("download", bytes);
            Counted counted(*m_server, smallShopTables, Counted::files({file}));
            const QString problem = counted.waitUntilFinished().observation().mysql.problem;
            QVERIFY2(problem.startsWith(file + ", offset 0") && problem.contains(cause), qPrintable(problem));
        }

        fillFile();
        Counted mixed(*m_server, smallShopTables, Counted::files({save("notes.txt", "x"), m_server->binlogFiles()[0]}));
        QCOMPARE(mixed.waitUntilFinished().counts("sellers").triggered, 13);
        VERIFY_MARKED(mixed, Quality::Incomplete, "notes.txt");
    }
};

JOINWATCH_SUITE(LookBackTest)
#include "look_back_test.moc"
