#include "tests/lab/machine.h"
#include "tests/lab/require.h"
#include "tests/lab/tcp_proxy.h"
#include "tests/support/suite.h"

#include <QTcpServer>
#include <QTcpSocket>
#include <QTest>

using namespace joinwatch;

/// Other tests draw conclusions from these properties of the lab.
class LabServersTest : public QObject
{
    Q_OBJECT

private slots:
    void commitsSurviveAKill_data() { lab::addFlavourRows(); }
    void commitsSurviveAKill()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer server(flavour);
        server.root().exec("CREATE DATABASE d; CREATE TABLE d.t (a TEXT, b TEXT); INSERT INTO d.t VALUES ('', NULL)");

        server.kill();
        QVERIFY_THROWS_EXCEPTION(lab::LabError, server.connect());
        server.start();

        const QStringList row = server.root().rows("SELECT a, b FROM d.t").value(0);
        QCOMPARE(row.size(), 2);
        QVERIFY(!row[0].isNull());
        QVERIFY(row[1].isNull());
        QCOMPARE(server.root().number("SELECT COUNT(*) FROM information_schema.user_privileges "
                                      "WHERE grantee LIKE '%monitor%'"),
                 3);
    }

    void theProxyHoldsBytesWhileFrozenAndCutsConnections()
    {
        QTcpServer target;
        QVERIFY(target.listen(QHostAddress::LocalHost));
        lab::TcpProxy proxy(target.serverPort());
        QTcpSocket client;
        client.connectToHost(QHostAddress::LocalHost, proxy.port());
        QTRY_VERIFY(target.hasPendingConnections());
        QTcpSocket *accepted = target.nextPendingConnection();

        proxy.freeze();
        const QByteArray message(3'000'000, 'x');
        client.write(message);
        client.flush();
        QVERIFY(!accepted->waitForReadyRead(200));
        proxy.thaw();
        QTRY_COMPARE(accepted->bytesAvailable(), message.size());

        proxy.cut();
        QCOMPARE(proxy.openConnections(), 0);
        QTRY_COMPARE(client.state(), QAbstractSocket::UnconnectedState);
    }
};

JOINWATCH_SUITE(LabServersTest)
#include "lab_servers_test.moc"
