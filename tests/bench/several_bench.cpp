#include "tests/bench/process_usage.h"
#include "tests/lab/require.h"
#include "tests/lab/workload.h"
#include "tests/support/lab_command.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

#include <QDeadlineTimer>

namespace joinwatch::test {

/// What twenty pipelines on one server cost beside one. Both recorders run at once, so they see the same load.
class SeveralBench : public QObject
{
    Q_OBJECT

    static constexpr int pipelines = 20;
    static constexpr Seconds history{15};
    static constexpr Seconds watched{45};

    enum class Kind { Copies, SameTables, OwnTables };

    static QString pipelineText(const lab::Shop &shop, Kind kind, int number)
    {
        QString text = QString("name = 'index %1'\n[mysql]\nhost = '127.0.0.1'\nport = %2\nuser = 'monitor'\n"
                               "password_env = '%3'\ndatabase = 'shop'\n[primary]\ntable = '%4'\n")
                           .arg(number)
                           .arg(shop.server().port())
                           .arg(lab::Shop::passwordVariable,
                                kind == Kind::OwnTables && number > 0 ? QString("offers%1").arg(number) : "items");
        if (kind == Kind::SameTables && number > 0) {
            text += QString("filter = 'brand_id!=%1'\n").arg(number);
        }
        text += "[[secondary]]\ntable = 'sellers'\nforeign_key = 'seller_id'\n";
        if (kind == Kind::Copies || number % 2 == 0) {
            text += "[[secondary]]\ntable = 'brands'\nforeign_key = 'brand_id'\n";
        }
        return text;
    }

    static void compare(Kind kind)
    {
        const PrivateHome home;
        lab::MysqlServer server(lab::Flavour::MySql);
        const lab::Shop shop(server);
        QString offerUpdates;
        for (int number = 1; number < pipelines && kind == Kind::OwnTables; ++number) {
            server.root().exec(QString("CREATE TABLE shop.offers%1 LIKE shop.items;"
                                       "INSERT INTO shop.offers%1 SELECT * FROM shop.items WHERE id <= 10000")
                                   .arg(number));
            offerUpdates += QString("UPDATE shop.offers%1 SET price = price + 1 WHERE id <= 5;").arg(number);
        }
        server.resetBinlog();
        const lab::Workload workload(shop, lab::calm);
        const auto keepBusy = [&](Seconds duration) {
            for (const QDeadlineTimer end(duration); !end.hasExpired(); QTest::qWait(200)) {
                server.root().exec(offerUpdates + "DO 0");
            }
        };
        keepBusy(history);

        const QTemporaryDir folder;
        const QStringList outputs{"--output", "recordings/", "--metrics-file", "status.prom"};
        QStringList others;
        for (int number = 1; number < pipelines; ++number) {
            others.append(folder.filePath(QString("%1.toml").arg(number)));
            lab::writeFile(others.back(), pipelineText(shop, kind, number).toUtf8());
        }
        LabCommand one("record", pipelineText(shop, kind, 0), outputs);
        LabCommand all("record", pipelineText(shop, kind, 0), others + outputs);
        keepBusy(watched);

        const qint64 streams = server.root().number(
            "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE command LIKE 'Binlog Dump%'");
        const double secondsOfOne = cpuSecondsOf(one.pid());
        const double secondsOfAll = cpuSecondsOf(all.pid());
        const double megabytesOfOne = peakMegabytesOf(one.pid());
        const double megabytesOfAll = peakMegabytesOf(all.pid());
        qInfo("One: %.2f s, %.0f MB. Twenty: %lld stream, %.2f s (%.1f times), %.0f MB (%.1f times).", secondsOfOne,
              megabytesOfOne, streams - 1, secondsOfAll, secondsOfAll / secondsOfOne, megabytesOfAll,
              megabytesOfAll / megabytesOfOne);
        QCOMPARE(streams, 2);
        for (LabCommand *record : {&one, &all}) {
            record->sendSignal(SIGTERM);
            QCOMPARE(record->exitCode(), 0);
        }
    }

private slots:
    void init() { LAB_REQUIRE_MYSQL(lab::Flavour::MySql); }

    /// The same tables and joins, as for one index in several regions.
    void copies() { compare(Kind::Copies); }
    /// Each has a filter of its own, so every row is judged twenty times and no N is the same for two.
    void sameTables() { compare(Kind::SameTables); }
    /// Each has a primary table of its own that changes too, and all join the same sellers.
    void ownTables() { compare(Kind::OwnTables); }
};

JOINWATCH_SUITE(SeveralBench)

} // namespace joinwatch::test

#include "several_bench.moc"
