#include "app/commands/invocation.h"
#include "app/recording/incident.h"
#include "app/setup/setup_jobs.h"
#include "models/setup/join_proposals.h"
#include "tests/bench/busy_recording.h"
#include "tests/bench/process_usage.h"
#include "tests/lab/require.h"
#include "tests/lab/tcp_proxy.h"
#include "tests/lab/workload.h"
#include "tests/support/alibaba_stand_in.h"
#include "tests/support/lab_command.h"
#include "tests/support/suite.h"

#include <QElapsedTimer>
#include <QEventLoop>
#include <QJsonArray>
#include <QTimer>

#include <sys/resource.h>

namespace joinwatch::test {

/// The commands as users call them, the set-up dialog's discovery and "Save incident", on small and large inputs.
class CommandsBench : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase()
    {
        qputenv(lab::Shop::passwordVariable, lab::MysqlServer::monitorPassword);
        AlibabaStandIn::exportKey();
    }

    void onARecording_data()
    {
        QTest::addColumn<int>("minutes");
        QTest::newRow("10 min") << 10;
        QTest::newRow("24 h") << 24 * 60;
        QTest::newRow("7 days") << 7 * 24 * 60;
    }

    void onARecording()
    {
        QFETCH(int, minutes);
        writeBusyRecording(m_folder.filePath("busy.jwrec"), std::chrono::minutes(minutes));
        for (const QString format : {"text", "json", "csv", "prometheus"}) {
            timeCommand("check busy.jwrec --format " + format, ExitCritical);
        }
        timeCommand("ticket busy.jwrec");
        timeCommand("report busy.jwrec --output post-mortem.pdf");
        for (const QString suffix : {"png", "svg", "pdf"}) {
            timeCommand("screenshot busy.jwrec --output shot." + suffix);
        }

        const Observation shown = replayed(readRecording(m_folder.filePath("busy.jwrec")));
        QElapsedTimer timer;
        timer.start();
        const Observation copy = shown; // NOLINT(performance-unnecessary-copy-initialization): the window does this.
        const qint64 copyingMs = timer.elapsed();
        saveIncident(copy, copy.timeline.extent(), m_folder.filePath("incident.jwrec"), Masking::Masked);
        qInfo("Save incident, all of it: %lld ms, of which the window waits for %lld ms", timer.elapsed(), copyingMs);
        QVERIFY(QFile::remove(m_folder.filePath("busy.jwrec")));
    }

    void onTheShop_data() { lab::addFlavourRows(); }
    void onTheShop()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        const lab::MysqlServer server(flavour);
        const lab::Shop shop(server);
        lab::writeFile(m_folder.filePath("shop.toml"), shop.pipeline(server.port()).toUtf8());

        timeCommand("doctor shop.toml");
        timeDiscovery(server, "shop", "items", 2);
    }

    void onThousandsOfTables_data() { lab::addFlavourRows(); }
    void onThousandsOfTables()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer server(flavour, {"--innodb-file-per-table=OFF", "--innodb-flush-log-at-trx-commit=0"});
        createMall(server.root());

        const SetupDraft draft = timeDiscovery(server, "mall", "orders_*", maxSecondaryTables);
        lab::writeFile(m_folder.filePath("mall.toml"), writePipeline(draft.pipeline()));
        timeCommand("doctor mall.toml", ExitWarning);
    }

    void importing()
    {
        AlibabaStandIn cloud;
        const QString list = "import --region cn-hangzhou --endpoint " + cloud.url();
        qInfo("One application, of 2 tables:");
        timeCommand(list);
        timeCommand(list + " --app shop_search");

        qInfo("2,000 applications; one of 11 tables, 20 sources and 2,200 fields:");
        while (cloud.applications.size() < 2000) {
            cloud.applications.append(QString("app%1").arg(cloud.applications.size()));
        }
        cloud.version = largestVersion();
        timeCommand(list);
        timeCommand(list + " --app shop_search");
    }

    void stopping()
    {
        lab::MysqlServer server(lab::Flavour::MariaDb);
        const lab::Shop shop(server);
        const lab::Workload workload(shop, lab::calm);
        for (const QString line : {"check --for 1h", "screenshot --for 1h --output shot.png", "record --output r"}) {
            for (const bool isFrozen : {false, true}) {
                lab::TcpProxy proxy(server.port());
                const QStringList words = line.split(' ');
                LabCommand command(words.front(), shop.pipeline(proxy.port()), words.mid(1));
                QTest::qWait(2000);
                if (isFrozen) {
                    proxy.freeze();
                }
                QElapsedTimer timer;
                timer.start();
                command.sendSignal(SIGTERM);
                QVERIFY(command.exitCode() >= 0);
                qInfo("%s ends %lld ms after SIGTERM, with the server %s (target 1000)", qPrintable(words.front()),
                      timer.elapsed(), isFrozen ? "frozen" : "well");
            }
        }
    }

    void killing()
    {
        lab::MysqlServer server(lab::Flavour::MariaDb);
        const lab::Shop shop(server);
        const lab::Workload workload(shop, lab::calm);
        constexpr int kills = 5;
        Milliseconds mostLost{};
        for (int kill = 0; kill < kills; ++kill) {
            LabCommand record("record", shop.pipeline(server.port()), {"--output", "killed.jwrec"});
            QTest::qWait(2000);
            awaitNextSecond();
            QTest::qWait(1000 * kill / kills); // Spreads the kills over the second.
            record.sendSignal(SIGKILL);
            const PreciseTime killed = localNow();
            QVERIFY(record.endsWithin(labPatienceMs));
            const Timeline kept = replayed(readRecording(record.filePath("killed.jwrec"))).timeline;
            mostLost = std::max(mostLost, killed - kept.extent().to);
        }
        qInfo("kill -9 loses at most %lld ms, over %d kills (target 2000)", qint64(mostLost.count()), kills);
    }

private:
    static qint64 cpuMsOfEndedChildren()
    {
        rusage usage{};
        getrusage(RUSAGE_CHILDREN, &usage);
        return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000
               + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1000;
    }

    /// Prints the best of three runs.
    void timeCommand(const QString &arguments, int exitCode = 0) const
    {
        qint64 wallMs = std::numeric_limits<qint64>::max();
        qint64 cpuMs = wallMs;
        int megabytes = 0;
        for (int run = 0; run < 3; ++run) {
            QProcess program;
            program.setWorkingDirectory(m_folder.path());
            program.setStandardOutputFile(m_folder.filePath("result"));
            QEventLoop loop;
            QTimer sampler;
            connect(&program, &QProcess::finished, &loop, &QEventLoop::quit);
            connect(&sampler, &QTimer::timeout,
                    [&] { megabytes = std::max(megabytes, peakMegabytesOf(program.processId())); });
            const qint64 cpuMsBefore = cpuMsOfEndedChildren();
            QElapsedTimer timer;
            timer.start();
            program.start(JOINWATCH_BINARY, arguments.split(' '));
            QVERIFY(program.waitForStarted());
            sampler.start(Milliseconds(5));
            loop.exec();
            wallMs = std::min(wallMs, timer.elapsed());
            cpuMs = std::min(cpuMs, cpuMsOfEndedChildren() - cpuMsBefore);
            QVERIFY2(program.exitCode() == exitCode, program.readAllStandardError().constData());
        }
        qInfo("%s: %lld ms, %lld ms of CPU, %d MB", qPrintable(arguments), wallMs, cpuMs, megabytes);
    }

    /// Does what the dialog does from the choice of a database to the joins with their ratios.
    static SetupDraft timeDiscovery(const lab::MysqlServer &server, const QString &database, const QString &primary,
                                    int joins)
    {
        SetupDraft draft{.name = database,
                         .mysql = {.host = lab::MysqlServer::host,
                                   .port = server.port(),
                                   .user = lab::MysqlServer::monitorUser,
                                   .passwordEnv = lab::Shop::passwordVariable,
                                   .database = database},
                         .joins = choicesOf({{.table = primary}})};
        const auto resultOf = [&draft](SetupJob job) {
            SetupAnswer answer = runSetupJob({.job = job, .draft = draft}, Secrets());
            if (const auto *failure = std::get_if<SetupFailure>(&answer.result)) {
                throw lab::LabError(failure->message);
            }
            return answer.result;
        };
        QElapsedTimer timer;
        timer.start();
        const auto schema = std::get<SchemaOutline>(resultOf(SetupJob::ReadSchema));
        qInfo("set-up: reading the schema, %lld ms", timer.restart());
        proposeJoins(draft.joins, schema, true);
        qInfo("set-up: proposing joins, for which the window waits, %lld ms", timer.restart());
        if (std::ssize(draft.joins) != joins + 1) {
            throw lab::LabError(QString("%1 joins were proposed.").arg(draft.joins.size() - 1));
        }
        resultOf(SetupJob::MeasureJoins);
        qInfo("set-up: the ratios and indexes of %d joins, %lld ms", joins, timer.restart());

        SetupDraft sound = draft;
        draft.joins.back().role.foreignKey = QStringList{"mistyped"};
        resultOf(SetupJob::MeasureJoins);
        qInfo("set-up: the same with one join mistyped, %lld ms", timer.restart());
        return sound;
    }

    /// 3,000 tables: 64 shards of orders, the 100 tables that their columns name, and others with a foreign key each.
    static void createMall(lab::SqlClient &sql)
    {
        constexpr int shards = 64;
        constexpr int others = 3000 - shards - maxSecondaryTables;
        sql.exec("SET sql_log_bin = 0; CREATE DATABASE mall; USE mall");
        QStringList columns{"id INT PRIMARY KEY"};
        for (int side = 0; side < maxSecondaryTables; ++side) {
            sql.exec(QString("CREATE TABLE side%1x (id INT PRIMARY KEY, name TEXT)").arg(side));
            columns.append(QString("side%1x_id INT").arg(side));
        }
        for (int shard = 0; shard < shards; ++shard) {
            sql.exec(QString("CREATE TABLE orders_%1 (%2)").arg(shard).arg(columns.join(", ")));
        }
        for (int other = 0; other < others; ++other) {
            sql.exec(QString("CREATE TABLE other%1x (id INT PRIMARY KEY, a TEXT, b DATE, c INT, d INT, owner INT,"
                             " FOREIGN KEY (owner) REFERENCES side%2x (id))")
                         .arg(other)
                         .arg(other % maxSecondaryTables));
        }
    }

    /// Alibaba Cloud allows ten secondary tables and twenty sources.
    static QJsonObject largestVersion()
    {
        constexpr int secondaries = 10;
        constexpr int fieldsPerTable = 200;
        QJsonObject tables;
        QJsonArray sources;
        for (int table = 0; table <= secondaries; ++table) {
            const QString name = QString("table%1").arg(table);
            QJsonObject fields;
            QJsonArray mappings;
            for (int field = 0; field < fieldsPerTable; ++field) {
                const QString fieldName = QString("%1_field%2").arg(name).arg(field);
                const bool isJoin = table == 0 && field >= 1 && field <= secondaries;
                const QJsonArray joinWith = isJoin ? QJsonArray{QString("table%1").arg(field)} : QJsonArray();
                fields[fieldName] = QJsonObject{{"type", "INT"}, {"primaryKey", field == 0}, {"joinWith", joinWith}};
                mappings.append(QJsonObject{{QString("column%1").arg(field), fieldName}});
            }
            tables[name] = QJsonObject{{"primaryTable", table == 0}, {"fields", fields}};
            for (int source = 0; source < (table == 0 ? 10 : 1); ++source) {
                const QJsonObject parameters{{"instanceId", "rm-1"},
                                             {"dbName", "mall"},
                                             {"dbTableName", QString("%1_%2").arg(name).arg(source)}};
                sources.append(QJsonObject{
                    {"tableName", name}, {"type", "rds"}, {"fields", mappings}, {"parameters", parameters}});
            }
        }
        return {{"id", "7001"}, {"schema", QJsonObject{{"tables", tables}}}, {"dataSources", sources}};
    }

    QTemporaryDir m_folder;
};

JOINWATCH_SUITE(CommandsBench)

} // namespace joinwatch::test

#include "commands_bench.moc"
