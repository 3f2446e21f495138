#include "app/mysql/blind_spot.h"
#include "app/mysql/connection.h"
#include "models/causes/blind_spot_cause.h"
#include "tests/integration/counting/counting_fixture.h"
#include "tests/lab/machine.h"
#include "tests/lab/require.h"
#include "tests/lab/tcp_proxy.h"
#include "tests/support/lab_login.h"
#include "tests/support/suite.h"

#include <QFileInfo>
#include <QRegularExpression>

using namespace joinwatch;
using namespace joinwatch::test;

/// A real cluster of two MariaDB nodes, of which only the first has log_slave_updates.
class GaleraTest : public QObject
{
    Q_OBJECT

    static constexpr auto provider = "/usr/lib/galera/libgalera_smm.so";

    static QStringList nodeOptions(quint16 groupPort, const QString &cluster)
    {
        const QString listening = QString("gmcast.listen_addr=tcp://127.0.0.1:%1;ist.recv_addr=127.0.0.1:%2;"
                                          "ist.recv_bind=127.0.0.1;gcache.size=8M")
                                      .arg(groupPort)
                                      .arg(lab::freePort());
        return {"--wsrep-on=ON",
                QString("--wsrep-provider=") + provider,
                "--wsrep-provider-options=" + listening,
                "--wsrep-cluster-address=gcomm://" + cluster,
                QString("--wsrep-node-address=127.0.0.1:%1").arg(groupPort),
                "--wsrep-sst-method=lab",
                "--innodb-autoinc-lock-mode=2"};
    }

    /// No older MariaDB can be installed beside this one, so a proxy rewrites the version.
    static std::optional<BlindSpot> blindSpotAsOldMariaDb(const lab::MysqlServer &node)
    {
        lab::TcpProxy proxy(node.port());
        proxy.setFilter([version = node.connect().value("SELECT VERSION()").section('-', 0, 0).toLatin1()](
                            lab::TcpProxy::Direction, QByteArray &bytes) {
            bytes.replace(version, "10.3." + QByteArray("9").rightJustified(version.size() - 5, '0'));
            return true;
        });
        Connection connection(labLogin(proxy.port()));
        const Pipeline pipeline{.mysql = {.database = "shop"}, .roles = {{.table = "items"}}};
        return findBlindSpot(connection, pipeline, readSettings(connection));
    }

    std::optional<lab::MysqlServer> m_withSetting;
    std::optional<lab::MysqlServer> m_withoutSetting;

private slots:
    void initTestCase()
    {
        LAB_REQUIRE(QFileInfo::exists(provider), "galera-4");
        const QString scripts = QFileInfo(QFINDTESTDATA("fixtures/wsrep_sst_lab")).absolutePath();
        qputenv("PATH", scripts.toLocal8Bit() + ':' + qgetenv("PATH"));
        const quint16 groupPort = lab::freePort();
        m_withSetting.emplace(lab::Flavour::MariaDb, nodeOptions(groupPort, {}) << "--log-slave-updates=ON");
        m_withoutSetting.emplace(lab::Flavour::MariaDb,
                                 nodeOptions(lab::freePort(), QString("127.0.0.1:%1").arg(groupPort)));
    }

    void cleanupTestCase()
    {
        m_withoutSetting.reset();
        m_withSetting.reset();
    }

    void eachNodeCountsTheWritesOfBoth()
    {
        m_withoutSetting->root().exec("CREATE DATABASE shop; USE shop;" + smallShopSql
                                      + "UPDATE sellers SET visits = 1");
        m_withSetting->root().exec("SET wsrep_sync_wait = 15; USE shop; UPDATE sellers SET visits = 2 WHERE id = 1");
        m_withoutSetting->root().exec("SET wsrep_sync_wait = 15; SELECT COUNT(*) FROM sellers");

        for (const lab::MysqlServer *node : {&*m_withSetting, &*m_withoutSetting}) {
            Counted counted(*node, smallShopTables, {.liveFor = Seconds(1)});
            QCOMPARE(counted.waitUntilFinished().counts("sellers").triggered, 13 + 10);
            QCOMPARE(counted.observation().mysql.problem, QString());
        }
    }

    void anOlderNodeWithoutTheSettingIsABlindSpot()
    {
        QVERIFY(!blindSpotAsOldMariaDb(*m_withSetting));
        const std::optional<BlindSpot> blindSpot = blindSpotAsOldMariaDb(*m_withoutSetting);
        QVERIFY(blindSpot && blindSpot->coversHistory && blindSpot->cause.is(BlindSpotCause::GaleraNodeDoesNotLog));
    }
};

JOINWATCH_SUITE(GaleraTest)
#include "galera_test.moc"
