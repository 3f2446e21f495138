#include "tests/lab/machine.h"
#include "tests/lab/require.h"
#include "tests/lab/tcp_proxy.h"
#include "tests/support/suite.h"

#include <QElapsedTimer>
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

    void theProxyIsNoFasterThanTheLinkThatItStandsFor()
    {
        QTcpServer target;
        QVERIFY(target.listen(QHostAddress::LocalHost));
        lab::TcpProxy proxy(target.serverPort());
        proxy.setRoundTrip(std::chrono::milliseconds(100));
        proxy.setBandwidth(10'000'000);
        QTcpSocket client;
        QElapsedTimer timer;
        timer.start();
        client.connectToHost(QHostAddress::LocalHost, proxy.port());
        QTRY_VERIFY(target.hasPendingConnections());
        QTcpSocket *accepted = target.nextPendingConnection();

        accepted->write("x");
        QTRY_COMPARE(client.bytesAvailable(), 1);
        client.readAll();
        QCOMPARE_GE(timer.restart(), 199);

        const QByteArray message(3'000'000, 'x');
        accepted->write(message);
        accepted->disconnectFromHost();
        QTRY_COMPARE_WITH_TIMEOUT(client.bytesAvailable(), message.size(), 60'000);
        QCOMPARE_GE(timer.elapsed(), 349);
    }
};

JOINWATCH_SUITE(LabServersTest)
#include "lab_servers_test.moc"
