#include "models/pipeline/pipeline_file.h"
#include "tests/integration/counting/counting_fixture.h"
#include "tests/lab/machine.h"
#include "tests/support/error_message.h"
#include "tests/support/suite.h"

#include <QProcess>

namespace joinwatch::test {

/// `joinwatch import --server`, as a user runs it.
class ImportCommandTest : public QObject
{
    Q_OBJECT

    struct Run
    {
        int exitCode = 0;
        QByteArray result;
        QString messages;
    };

    Run run(const QStringList &arguments) const
    {
        QProcess process;
        process.setWorkingDirectory(m_folder.path());
        process.start(JOINWATCH_BINARY, QStringList{"import", "--server", "server.toml"} + arguments);
        process.waitForFinished(countingPatienceMs);
        return {process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
    }

    QTemporaryDir m_folder;
    LabServers m_servers;
    lab::MysqlServer *m_server = nullptr;

private slots:
    void initTestCase()
    {
        m_server = &m_servers.withShop(lab::Flavour::MariaDb,
                                       smallShopSql
                                           + "CREATE VIEW documents AS SELECT i.id, s.name AS seller FROM items i"
                                             " JOIN sellers s ON s.id = i.seller_id");
        qputenv("IMPORT_PASSWORD", lab::MysqlServer::monitorPassword);
        lab::writeFile(m_folder.filePath("server.toml"),
                       "[mysql]\nhost = '127.0.0.1'\nuser = 'monitor'\npassword_env = 'IMPORT_PASSWORD'\n"
                       "database = 'shop'\nport = "
                           + QByteArray::number(m_server->port()) + "\n[search]\nurl = 'https://search.invalid'\n");
    }

    void carriesTheServersOverAndRunsNoneOfTheSql()
    {
        lab::writeFile(m_folder.filePath("sync.conf"),
                       "input { jdbc { jdbc_password => 'Tr0ub4dor' statement_filepath => '/opt/sync/items.sql' } }\n"
                       "output { elasticsearch { index => 'goods' document_id => '%{id}' } }");
        lab::writeFile(m_folder.filePath("items.sql"),
                       "SELECT i.id, s.name AS marker FROM items i\nJOIN sellers s ON s.id = i.seller_id\n"
                       "WHERE i.price > :sql_last_value");
        m_server->root().exec("SET GLOBAL log_output = 'TABLE', general_log = ON");

        const Run imported = run({"sync.conf"});

        QCOMPARE(imported.exitCode, 0);
        const Pipeline pipeline = parsePipeline(imported.result, {});
        QCOMPARE(pipeline.tables(), QStringList({"items", "sellers"}));
        QCOMPARE(pipeline.mysql.port, m_server->port());
        QCOMPARE(pipeline.search.value_or(SearchSettings()).index, "goods");
        QVERIFY_MENTIONS(imported.result, "# Line 2: Warning");
        QVERIFY_MENTIONS(imported.messages, "Line 2: Warning");
        QVERIFY(!(imported.messages + imported.result).contains("Tr0ub4dor"));
        const QString asked =
            "SELECT COUNT(*) FROM mysql.general_log WHERE user_host LIKE 'monitor%' AND argument LIKE ";
        QVERIFY(m_server->root().number(asked + "'%information_schema%'") > 0);
        QCOMPARE(m_server->root().number(asked + "'%marker%'"), 0);
    }

    void aViewNeedsShowView()
    {
        const Run refused = run({"--view", "documents"});
        QCOMPARE(refused.exitCode, 3);
        QVERIFY_MENTIONS(refused.messages, "SHOW VIEW");
        QVERIFY_MENTIONS(run({"--view", "items"}).messages, "There is no view shop.items");

        m_server->root().exec("GRANT SHOW VIEW ON *.* TO monitor");
        QCOMPARE(parsePipeline(run({"--view", "shop.documents"}).result, {}).roles.at(1).fieldOf("name"), "seller");
    }

    void aMistakeNamesItsFileAndPrintsNoPipeline()
    {
        lab::writeFile(m_folder.filePath("wrong.sql"), "SELECT id\nFROM itmes");
        const Run refused = run({"wrong.sql"});
        QCOMPARE(refused.exitCode, 3);
        QVERIFY_MENTIONS(refused.messages, "wrong.sql: Line 2: There is no table shop.itmes");
        QCOMPARE(refused.result, "");
    }
};

JOINWATCH_SUITE(ImportCommandTest)

} // namespace joinwatch::test

#include "import_command_test.moc"
