#include "app/binlog/binlog_stream.h"
#include "app/mysql/server_state.h"
#include "models/causes/server_cause.h"
#include "tests/integration/counting/counting_fixture.h"
#include "tests/lab/tcp_proxy.h"
#include "tests/support/lab_command.h"
#include "tests/support/lab_login.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

#include <QFileInfo>

using namespace joinwatch;
using namespace joinwatch::test;

/// What is read when, and for whom.
class HistoryTest : public QObject
{
    Q_OBJECT

    static constexpr int bytesPerRound = 1'000'000;

    LabServers m_servers;
    lab::MysqlServer *m_server = nullptr;

    /// Each round gives seller 3 one more item and then touches it, so that N is the round's number.
    void fillOneFile(int rounds)
    {
        m_server->root().exec("CREATE DATABASE other; CREATE TABLE other.ballast (id INT PRIMARY KEY, data LONGBLOB)");
        const QString ballast = QString("BEGIN; INSERT INTO other.ballast VALUES (1, REPEAT('x', %1));"
                                        "DELETE FROM other.ballast; COMMIT;")
                                    .arg(bytesPerRound / 8);
        for (int round = 1; round <= rounds; ++round) {
            m_server->root().exec(ballast.repeated(4) + QString("INSERT INTO items VALUES (%1, 0, 3);").arg(100 + round)
                                  + "UPDATE sellers SET visits = visits + 1 WHERE id = 3");
        }
    }

    /// Of the last `rounds` of `all`.
    static qint64 writesOfLast(qint64 rounds, qint64 all) { return rounds * (2 * all - rounds + 1) / 2; }

    QString pipelineText(const QString &tables = smallShopTables) const
    {
        return QString("[mysql]\nhost = '127.0.0.1'\nport = %1\nuser = 'monitor'\npassword_env = '%2'\n"
                       "database = 'shop'\ncensus = false\n%3")
            .arg(QString::number(m_server->port()), lab::Shop::passwordVariable, tables);
    }

private slots:
    void initTestCase_data() { lab::addFlavourRows(); }

    void init()
    {
        QFETCH_GLOBAL(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        m_server = &m_servers.withShop(flavour);
    }

    void aSlowLinkGetsTheEndOfALargeFileFirstAndCompressed()
    {
        constexpr int rounds = 140;
        fillOneFile(rounds);
        lab::TcpProxy proxy(m_server->port());
        proxy.setRoundTrip(Milliseconds(4));
        proxy.setBandwidth(10'000'000);

        Counted counted(proxy.port(), smallShopTables, Counted::lookBack());
        std::optional<qint64> firstOffset;
        connect(&counted.source(), &Source::updated, this, [&](const Update &update) {
            if (!firstOffset && !update.transactions.empty()) {
                firstOffset = update.transactions.front().position.section(':', -1).toLongLong();
            }
        });
        QCOMPARE(counted.waitUntilFinished().counts("sellers").updates, rounds);
        QCOMPARE(counted.counts("sellers").triggered, writesOfLast(rounds, rounds));
        VERIFY_EXACT(counted);
        QCOMPARE_GT(firstOffset.value_or(0), rounds * bytesPerRound / 4);
        QCOMPARE_LT(proxy.bytesToClients(), rounds * bytesPerRound / 5);
    }

    void aBudgetSmallerThanAFileTakesItsEnd()
    {
        constexpr int rounds = 30;
        fillOneFile(rounds);
        Counted counted(*m_server, smallShopTables, {.byteBudget = 8 * bytesPerRound});
        const LookBackProgress &progress = counted.observation().lookBack;
        counted.waitFor([&] { return progress.limitedByBudget && !progress.running; });
        const qint64 read = counted.counts("sellers").updates;
        QVERIFY2(read >= 4 && read <= 9, qPrintable(QString::number(read)));
        counted.waitFor([&] { return counted.counts("sellers").triggered == writesOfLast(read, rounds); });

        counted.source().seat().lookFurtherBack(secondOf(localNow()) - Seconds(3600), Watch::defaultByteBudget);
        counted.waitFor([&] { return counted.counts("sellers").triggered == writesOfLast(rounds, rounds); });
        counted.waitFor([&] { return !progress.running; });
        QCOMPARE(counted.finish().counts("sellers").updates, rounds);
        VERIFY_EXACT(counted);
    }

    void aLookBackThatLosesItsConnectionGoesOnWhereItWas()
    {
        constexpr int rounds = 12;
        fillOneFile(rounds);
        lab::TcpProxy proxy(m_server->port());
        proxy.setFilter([passed = qint64(0)](lab::TcpProxy::Direction, const QByteArray &bytes) mutable {
            const qint64 before = std::exchange(passed, passed + bytes.size());
            return before >= 5 * bytesPerRound || passed < 5 * bytesPerRound;
        });

        Counted counted(proxy.port(), smallShopTables, Counted::lookBack());
        QCOMPARE(counted.waitUntilFinished().counts("sellers").triggered, writesOfLast(rounds, rounds));
        VERIFY_EXACT(counted);
    }

    void theStatusSeesABurstThatTheRangeLeavesOut()
    {
        const PrivateHome home;
        m_server->root().exec("INSERT INTO items SELECT 100 + n, 0, 1 FROM " + numbersSql(1000));
        m_server->root().exec(QString("UPDATE sellers SET visits = visits + 1 WHERE id = 1;").repeated(300));
        for (int second = 0; second < 3; ++second) {
            awaitNextSecond();
        }

        LabCommand check("check", pipelineText(), {"--look-back", "1s", "--for", "0s", "--format", "json"});
        const QJsonObject report = check.report();
        QCOMPARE(report["totals"]["triggered"].toInt(-1), 0);
        QCOMPARE(report["status"].toString(), "critical");
        QVERIFY(report["complete"].toBool());
    }

    void anUnexpectedExceptionIsAFailureLikeAnyOther()
    {
        const Pipeline pipeline = parsePipeline(pipelineText().toUtf8(), {.fileName = "shop.toml"});
        const auto login = []() -> Login {
            throw std::out_of_range("no such row");
        };
        const Watch watch = Counted::lookBack();
        MysqlSource source(Seat::atNewWatch(pipeline, login, watch), watch);
        QString problem;
        connect(&source, &Source::updated, this,
                [&](const Update &update) { problem = update.mysql ? update.mysql->problem : problem; });
        source.start();
        QTRY_VERIFY_WITH_TIMEOUT(problem.contains("no such row"), labPatienceMs);
    }

    void finishingBeforeTheLookBackHasBegunCancelsIt()
    {
        m_server->root().exec("UPDATE sellers SET visits = 1");
        lab::TcpProxy proxy(m_server->port());
        proxy.freeze();
        Counted counted(proxy.port(), smallShopTables, {});
        counted.source().finish();
        proxy.thaw();
        QVERIFY(counted.waitUntilFinished().observation().lookBack.note.is(ServerCause::LookBackCancelled));
        QCOMPARE(counted.counts("sellers").updates, 0);
    }

    void twoLookBacksAtOnceLeaveEachOtherAlone()
    {
        fillOneFile(30); // More than the sockets hold, so that the server is still sending to the first.
        Connection connection(labLogin(m_server->port()));
        const QString file = readBinlogStatus(connection).file;
        const auto open = [&] {
            return std::make_unique<BinlogStream>(Connection(labLogin(m_server->port())), file, firstEventOffset,
                                                  BinlogStream::AtEnd::HangUp);
        };
        for (const auto &stream : std::array{open(), open()}) {
            qint64 bytes = 0;
            while (const LogEvent *event = stream->next()) {
                bytes += event->size;
            }
            QVERIFY(bytes > 30 * bytesPerRound);
        }
    }
};

JOINWATCH_SUITE(HistoryTest)
#include "history_test.moc"
