#include "app/recording/recording.h"
#include "tests/lab/require.h"
#include "tests/lab/tcp_proxy.h"
#include "tests/support/http_stand_in.h"
#include "tests/support/lab_command.h"
#include "tests/support/suite.h"

namespace joinwatch::test {

/// SIGINT and SIGTERM while the servers are frozen. The benchmark `commands` times the same.
class StoppingTest : public QObject
{
    Q_OBJECT

    /// Generous for a busy machine, and still short of the 5 s and more after which JoinWatch gives a server up.
    static constexpr int soonMs = 4000;

private slots:
    void initTestCase()
    {
        m_server.emplace(lab::Flavour::MariaDb);
        m_shop.emplace(*m_server, lab::ShopSize{.items = 2000, .sellers = 250, .brands = 20});
    }

    void cleanupTestCase() { m_server.reset(); }

    void aWatchingCommandGivesItsResultWithoutWaitingForFrozenServers_data()
    {
        QTest::addColumn<int>("signalNumber");
        QTest::addColumn<QString>("resultFile");
        QTest::newRow("check --for 10m") << SIGINT << "";
        QTest::newRow("ticket --for 10m") << SIGTERM << "";
        QTest::newRow("screenshot --for 10m --output shot.svg") << SIGINT << "shot.svg";
        QTest::newRow("record --output shop.jwrec") << SIGTERM << "shop.jwrec";
    }

    void aWatchingCommandGivesItsResultWithoutWaitingForFrozenServers()
    {
        QFETCH(int, signalNumber);
        QFETCH(QString, resultFile);
        lab::TcpProxy proxy(m_server->port());
        const HttpStandIn silentSearch;
        QStringList arguments = QString(QTest::currentDataTag()).split(' ');
        const QString name = arguments.takeFirst();
        LabCommand command(name, m_shop->pipeline(proxy.port(), silentSearch.url()), arguments);
        QVERIFY(becomesWatchedThrough(proxy));
        const auto isResumable = [&] {
            const QString path = command.filePath(resultFile);
            return QFile::exists(path) && readRecording(path).state.checkpoint;
        };
        QTRY_VERIFY_WITH_TIMEOUT(name != "record" || isResumable(), labPatienceMs);

        proxy.freeze();
        command.sendSignal(signalNumber);

        QVERIFY(command.endsWithin(soonMs));
        QVERIFY(command.exitCode() >= 0);
        QVERIFY(resultFile.isEmpty() ? !command.result().isEmpty() : QFile::exists(command.filePath(resultFile)));
        if (name == "record") {
            QCOMPARE(command.exitCode(), 0);
            QVERIFY(isResumable());
        }
    }

    void whatWasCountedIsKeptAndALongSilenceIsUnknown()
    {
        lab::TcpProxy proxy(m_server->port());
        m_server->root().exec("UPDATE shop.items SET price = price + 1 WHERE id <= 7");
        LabCommand check("check", m_shop->pipeline(proxy.port()), {"--for", "10m", "--format", "json"});
        QVERIFY(becomesWatchedThrough(proxy));
        awaitSettling();

        // Too long for a healthy server, and too short for JoinWatch to have given the connection up.
        proxy.freeze();
        QTest::qWait(6000);
        check.sendSignal(SIGINT);

        QCOMPARE(check.exitCode(), 3);
        const QJsonObject report = check.report();
        QCOMPARE(report["totals"]["combined"].toInteger(), 7);
        QCOMPARE(report["complete"].toBool(true), false);
    }

    void doctorEndsInTheMiddleOfALogin()
    {
        lab::TcpProxy proxy(m_server->port());
        proxy.freeze();
        LabCommand doctor("doctor", m_shop->pipeline(proxy.port()), {});
        QTRY_VERIFY_WITH_TIMEOUT(proxy.acceptedConnections() > 0, labPatienceMs);
        doctor.sendSignal(SIGINT);
        QVERIFY(doctor.endsWithin(soonMs));
    }

private:
    /// The server may still list the reader of an earlier test.
    bool becomesWatchedThrough(const lab::TcpProxy &proxy)
    {
        return QTest::qWaitFor([&proxy] { return proxy.openConnections() >= 2; }, labPatienceMs)
               && becomesWatched(*m_server);
    }

    std::optional<lab::MysqlServer> m_server;
    std::optional<lab::Shop> m_shop;
};

JOINWATCH_SUITE(StoppingTest)

} // namespace joinwatch::test

#include "stopping_test.moc"
