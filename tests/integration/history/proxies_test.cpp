#include "tests/integration/counting/counting_fixture.h"
#include "tests/lab/tcp_proxy.h"
#include "tests/support/suite.h"

#include <QtEndian>

using namespace joinwatch;
using namespace joinwatch::test;

/// Stand-ins for what cloud proxies and ProxySQL do to the protocol.
class ProxiesTest : public QObject
{
    Q_OBJECT

    static constexpr qsizetype commandAt = 4;
    static constexpr char queryCommand = 0x03;
    static constexpr char dumpCommand = 0x12;

    LabServers m_primaries;
    LabServers m_readNodes;

    static bool isCommand(lab::TcpProxy::Direction direction, const QByteArray &packet, char command)
    {
        return direction == lab::TcpProxy::ToServer && packet.size() > commandAt && packet[commandAt - 1] == 0
               && packet[commandAt] == command;
    }

    /// Has the read node answer each query that begins so. The primary is only made to repeat that answer.
    static lab::TcpProxy::Filter splitter(const lab::MysqlServer &readNode, const QByteArray &beginning)
    {
        const auto client = std::make_shared<lab::SqlClient>(readNode.connect());
        return [client, beginning](lab::TcpProxy::Direction direction, QByteArray &packet) {
            if (!isCommand(direction, packet, queryCommand) || !packet.sliced(commandAt + 1).startsWith(beginning)) {
                return true;
            }
            QByteArrayList selects;
            for (const QStringList &row : client->rows(QString::fromUtf8(packet.sliced(commandAt + 1)))) {
                QByteArrayList fields;
                for (const QString &field : row) {
                    fields.append(field.isNull() ? QByteArray("NULL") : "_utf8mb4 x'" + field.toUtf8().toHex() + '\'');
                }
                selects.append("SELECT " + fields.join(", "));
            }
            const QByteArray body =
                queryCommand + (selects.isEmpty() ? "SELECT 1 LIMIT 0" : selects.join(" UNION ALL "));
            packet = QByteArray(commandAt, 0) + body;
            qToLittleEndian(static_cast<quint32>(body.size()), packet.data());
            return true;
        };
    }

    /// It has not yet heard of half of seller 1's items.
    lab::MysqlServer &laggingNode()
    {
        return m_readNodes.withShop(lab::Flavour::MariaDb, smallShopSql + "DELETE FROM items WHERE id <= 5");
    }

private slots:
    void lookUpsStayOnThePrimaryWhereAHintCanKeepThem()
    {
        lab::MysqlServer &primary = m_primaries.withShop(lab::Flavour::MariaDb);
        primary.root().exec("UPDATE sellers SET visits = 1 WHERE id = 1");
        lab::TcpProxy proxy(primary.port());
        proxy.setFilter(splitter(laggingNode(), "SELECT"));

        Counted counted(proxy.port(), smallShopTables, Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().counts("sellers").triggered, 10);
        VERIFY_EXACT(counted);
    }

    void anEndpointThatSplitsReadsAnywayIsRefused()
    {
        lab::TcpProxy proxy(m_primaries.withShop(lab::Flavour::MariaDb).port());
        proxy.setFilter(splitter(laggingNode(), "/*FORCE_MASTER*/ SELECT"));

        Counted counted(proxy.port(), smallShopTables, Counted::lookBack());
        QVERIFY2(counted.waitUntilFinished().notes().contains("more than one server"), qPrintable(counted.notes()));
        QCOMPARE(counted.observation().mysql.state, ConnectionState::Failed);
    }

    void aProxyThatDropsTheStreamIsNamed()
    {
        lab::TcpProxy proxy(m_primaries.withShop(lab::Flavour::MariaDb).port());
        proxy.setFilter([](lab::TcpProxy::Direction direction, const QByteArray &packet) {
            return !isCommand(direction, packet, dumpCommand);
        });

        Counted counted(proxy.port(), smallShopTables, {.liveFor = Seconds(1)});
        QVERIFY2(counted.waitUntilFinished().notes().contains("primary endpoint"), qPrintable(counted.notes()));
        QCOMPARE(counted.observation().mysql.state, ConnectionState::Failed);
    }
};

JOINWATCH_SUITE(ProxiesTest)
#include "proxies_test.moc"
