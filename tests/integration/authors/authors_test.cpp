#include "tests/integration/counting/counting_fixture.h"
#include "tests/support/suite.h"

#include <mysql.h>

using namespace joinwatch;
using namespace joinwatch::test;
using namespace std::chrono_literals;

/// Who is named for a large transaction, and who must not be.
class AuthorsTest : public QObject
{
    Q_OBJECT

    /// A client with an account, an address and a program of its own.
    class Job
    {
    public:
        Job(const lab::MysqlServer &server, const char *user)
            : m_mysql(mysql_init(nullptr), mysql_close)
        {
            mysql_options(m_mysql.get(), MYSQL_OPT_BIND, "127.0.0.7");
            mysql_optionsv(m_mysql.get(), MYSQL_OPT_CONNECT_ATTR_ADD, "program_name", "reprice.py");
            require(
                mysql_real_connect(m_mysql.get(), lab::MysqlServer::host, user, "", "shop", server.port(), nullptr, 0)
                != nullptr);
        }

        void run(const QByteArray &sql) { require(mysql_query(m_mysql.get(), sql.constData()) == 0); }
        void ping() { require(mysql_ping(m_mysql.get()) == 0); }
        unsigned long thread() const { return mysql_thread_id(m_mysql.get()); }

    private:
        void require(bool hasWorked) const
        {
            if (!hasWorked) {
                qFatal("%s", mysql_error(m_mysql.get()));
            }
        }

        std::unique_ptr<MYSQL, void (*)(MYSQL *)> m_mysql;
    };

    static constexpr auto reprice = "UPDATE items SET price = price + 1";
    static constexpr auto smallerJob = "UPDATE items SET price = price + 1 WHERE id <= 200";

    /// 1,500 items, and accounts for two jobs.
    static lab::MysqlServer &shopOn(LabServers &servers, lab::Flavour flavour)
    {
        lab::MysqlServer &server = servers.withShop(
            flavour, smallShopSql + "INSERT INTO items (id, seller_id) SELECT n + 14, 1 FROM " + numbersSql(1486)
                         + "; CREATE USER IF NOT EXISTS batch, web; GRANT ALL ON shop.* TO batch, web;"
                           "GRANT PROCESS ON *.* TO monitor");
        awaitUptime(server);
        return server;
    }

    /// In a server's first seconds, a transaction cannot be told from the last of its previous run.
    static void awaitUptime(lab::MysqlServer &server)
    {
        QTRY_VERIFY_WITH_TIMEOUT(server.root().rows("SHOW GLOBAL STATUS LIKE 'Uptime'").first().last().toInt() > 3,
                                 countingPatienceMs);
    }

    static QString batchOn(lab::Flavour flavour)
    {
        // MariaDB has performance_schema off.
        return flavour == lab::Flavour::MySql ? "batch@127.0.0.7 (reprice.py)" : "batch@127.0.0.7";
    }

    /// Of each transaction, the largest first.
    static QStringList authorsIn(const Counted &counted)
    {
        QStringList authors;
        for (const Transaction &transaction : counted.timeline().largestTransactions(Counted::always(), 10)) {
            authors.append(transaction.author ? describe(transaction.author) : "unknown");
        }
        return authors;
    }

    static QStringList authorsInHistory(const lab::MysqlServer &server)
    {
        return authorsIn(Counted(server, smallShopTables, Counted::lookBack()).waitUntilFinished());
    }

    /// Until the watch has looked at the server in a later second than this one's next.
    static void awaitALaterLook(lab::MysqlServer &server, const Counted &counted, Job &job)
    {
        const auto rowsOpen = [&counted] {
            const std::vector<OpenTransaction> &open = counted.observation().openTransactions;
            return open.empty() ? 0 : open.front().rowsModified;
        };
        counted.waitFor([&] { return rowsOpen() > 0; });
        const qint64 before = rowsOpen();
        server.connect().exec("DO SLEEP(2)");
        job.run("UPDATE items SET price = price + 1 WHERE id = 1");
        counted.waitFor([&] { return rowsOpen() > before; });
    }

    LabServers m_servers;

private slots:
    void namesAJobThatStaysConnectedAndWhatItUpdated_data() { lab::addFlavourRows(); }
    void namesAJobThatStaysConnectedAndWhatItUpdated()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer &server = shopOn(m_servers, flavour);
        Job bystander(server, "web");
        Job job(server, "batch");
        bystander.run("BEGIN");
        bystander.run("UPDATE items SET price = 7");
        Counted counted(server, smallShopTables, Counted::live());
        counted.waitFor([&] { return !counted.observation().openTransactions.empty(); });

        job.run("UPDATE sellers SET id = id, name = 'east', visits = 9 WHERE id = 1");
        QTRY_COMPARE_WITH_TIMEOUT(authorsIn(counted), QStringList{batchOn(flavour)}, countingPatienceMs);
        const Transaction named = counted.timeline().largestTransactions(Counted::always(), 1).front();
        QCOMPARE(columnsOf(named, 1), QStringList({"name", "visits"}));
    }

    void namesAJobThatWasSeenOpenAndDisconnectsAtItsCommit_data() { lab::addFlavourRows(); }
    void namesAJobThatWasSeenOpenAndDisconnectsAtItsCommit()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer &server = shopOn(m_servers, flavour);
        Job bystander(server, "web");
        bystander.run("BEGIN");
        bystander.run("UPDATE sellers SET visits = 1 WHERE id = 3");
        std::optional<Job> job(std::in_place, server, "batch");
        job->run("BEGIN");
        job->run("UPDATE items SET seller_id = 2 WHERE id = 1");
        job->run(reprice);
        Counted counted(server, smallShopTables, Counted::live());
        awaitALaterLook(server, counted, *job);
        QCOMPARE(describe(counted.observation().openTransactions.at(0).author), batchOn(flavour));

        job->run("COMMIT");
        job.reset();
        QTRY_COMPARE_WITH_TIMEOUT(authorsIn(counted), QStringList{batchOn(flavour)}, countingPatienceMs);
        const Transaction named = counted.timeline().largestTransactions(Counted::always(), 1).front();
        QCOMPARE(columnsOf(named, 0), QStringList({"seller_id", "price"}));
    }

    void doesNotTakeTheDefinerOfATriggerForTheClient_data() { lab::addFlavourRows(); }
    void doesNotTakeTheDefinerOfATriggerForTheClient()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer &server = shopOn(m_servers, flavour);
        server.root().exec("CREATE TRIGGER shop.slow AFTER UPDATE ON shop.items FOR EACH ROW"
                           " SET @got = IF(NEW.id = 1500, GET_LOCK('gate', 90), 0); DO GET_LOCK('gate', 90)");
        Job job(server, "batch");
        const std::jthread running([&job] { job.run(reprice); });
        Counted counted(server, smallShopTables, Counted::live());
        const std::vector<OpenTransaction> &open = counted.observation().openTransactions;
        counted.waitFor([&] { return !open.empty() && open.front().rowsModified == 1500; });
        const QString whileInTrigger = describe(open.front().author);
        server.root().exec("DO RELEASE_LOCK('gate')");
        QCOMPARE(whileInTrigger, flavour == lab::Flavour::MySql ? batchOn(flavour) : QString());
        QTRY_COMPARE_WITH_TIMEOUT(authorsIn(counted), QStringList{batchOn(flavour)}, countingPatienceMs);
    }

    void aPingDoesNotPassForTheStatementAfterIt()
    {
        lab::MysqlServer &server = shopOn(m_servers, lab::Flavour::MariaDb);
        Job bystander(server, "web");
        std::optional<Job> job(std::in_place, server, "batch");
        bystander.ping();
        job->run(reprice);
        job.reset();
        Job slowJob(server, "batch");
        slowJob.run(smallerJob + QByteArray(" AND (id > 1 OR SLEEP(1.5) = 0)"));

        const QString asShown =
            server.root().value("SELECT QUERY_ID FROM information_schema.PROCESSLIST WHERE USER = 'web'");
        QVERIFY(std::ranges::any_of(server.root().rows("SHOW BINLOG EVENTS"), [&asShown](const QStringList &event) {
            return event.last() == "COMMIT /* xid=" + asShown + " */";
        }));
        QCOMPARE(authorsInHistory(server), QStringList({"unknown", "batch@127.0.0.7"}));
    }

    void aThreadIdFromBeforeARestartIsNotBlamed()
    {
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        lab::MysqlServer &server = shopOn(m_servers, lab::Flavour::MySql);
        std::optional<Job> job(std::in_place, server, "batch");
        while (job->thread() < 20) {
            job.emplace(server, "batch");
        }
        job->run(reprice);
        server.restart();
        std::optional<Job> heir(std::in_place, server, "web");
        while (heir->thread() < job->thread()) {
            heir.emplace(server, "web");
        }
        QCOMPARE(heir->thread(), job->thread());
        awaitUptime(server);
        heir->run(smallerJob);
        QCOMPARE(authorsInHistory(server), QStringList({"unknown", "web@127.0.0.7 (reprice.py)"}));
    }

    void aThreadIdFromAnotherServerIsNotBlamed()
    {
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        lab::MysqlServer &server = shopOn(m_servers, lab::Flavour::MySql);
        if (server.version() < 80000) {
            QSKIP("MySQL 5.7 does not log when a transaction was first committed.");
        }
        Job bystander(server, "web");
        // As mysqlbinlog's output does.
        server.connect("shop").exec(
            QString("SET pseudo_thread_id = %1, original_commit_timestamp = 1700000000000000; %2")
                .arg(bystander.thread())
                .arg(reprice));
        bystander.run(smallerJob);
        QCOMPARE(authorsInHistory(server), QStringList({"unknown", "web@127.0.0.7 (reprice.py)"}));
    }

    void aReplicasOwnConnectionIsNotBlamed()
    {
        LabServers replicas({"--log-slave-updates"});
        lab::MysqlServer &replica = shopOn(replicas, lab::Flavour::MariaDb);
        lab::MysqlServer &primary = shopOn(m_servers, lab::Flavour::MariaDb);
        replica.replicateFrom(primary);
        Job bystander(replica, "web");
        // A savepoint is logged with its thread id.
        primary.connect("shop").exec(
            QString("SET pseudo_thread_id = %1; BEGIN; %2; SAVEPOINT s; COMMIT").arg(bystander.thread()).arg(reprice));
        QTRY_COMPARE_WITH_TIMEOUT(replica.root().number("SELECT MIN(price) FROM shop.items"), 1, countingPatienceMs);
        for (const char *sql : {"BEGIN", smallerJob, "SAVEPOINT s", "COMMIT"}) {
            bystander.run(sql);
        }
        QCOMPARE(authorsInHistory(replica), QStringList({"unknown", "web@127.0.0.7"}));
    }

    void makesDoWithTheGrantsThatItHas_data()
    {
        QTest::addColumn<QString>("grant");
        QTest::addColumn<QString>("author");
        QTest::newRow("none") << "USAGE ON *.*" << "unknown";
        QTest::newRow("process") << "PROCESS ON *.*" << "batch@127.0.0.7";
        QTest::newRow("performance_schema") << "SELECT ON performance_schema.*" << "batch@127.0.0.7 (reprice.py)";
    }

    void makesDoWithTheGrantsThatItHas()
    {
        QFETCH(QString, grant);
        QFETCH(QString, author);
        LAB_REQUIRE_MYSQL(lab::Flavour::MySql);
        lab::MysqlServer &server = shopOn(m_servers, lab::Flavour::MySql);
        server.root().exec(QString("DROP USER IF EXISTS modest; CREATE USER modest IDENTIFIED BY '%1';"
                                   "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO modest;"
                                   "GRANT SELECT ON shop.* TO modest; GRANT %2 TO modest")
                               .arg(lab::MysqlServer::monitorPassword, grant));
        Job job(server, "batch");
        job.run(reprice);
        Counted counted(server, smallShopTables, Counted::lookBack(), "modest");
        QCOMPARE(authorsIn(counted.waitUntilFinished()), QStringList{author});
        QCOMPARE(counted.observation().mysql.problem, QString());
        QCOMPARE(counted.observation().mysql.advice, QStringList());
    }
};

JOINWATCH_SUITE(AuthorsTest)
#include "authors_test.moc"
