#include "app/commands/invocation.h"
#include "app/commands/quantities.h"
#include "app/commands/usage.h"
#include "models/core/error.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QProcess>
#include <QTest>

namespace joinwatch::test {

class InvocationTest : public QObject
{
    Q_OBJECT

private slots:
    void checkLooksBackAnHourAndWatchesFiveSeconds()
    {
        const Invocation invocation = parse("check shop.toml");
        QCOMPARE(invocation.command, Command::Check);
        QCOMPARE(invocation.source(), "shop.toml");
        QCOMPARE(invocation.watch.lookBack, Seconds(3600));
        QCOMPARE(invocation.watch.liveFor, Seconds(5));
        QCOMPARE(invocation.watch.byteBudget, 8'000'000'000);
        QCOMPARE(invocation.format, OutputFormat::Text);
        QCOMPARE(invocation.masking, Masking::Masked);
    }

    void theWindowAndRecordWatchUntilStopped()
    {
        QVERIFY(!parse("shop.toml").watch.liveFor);
        QVERIFY(!parse("record shop.toml --output shop.jwrec").watch.liveFor);
    }

    void nothingIsWatchedPastTheEnd()
    {
        QCOMPARE(parse("check shop.toml --to 2027-01-02T00:30Z").watch.liveFor, Seconds(0));
        QCOMPARE(parse("check shop.toml --to 2027-01-02T01:02Z").watch.liveFor, Seconds(120));
        QCOMPARE(parse("check shop.toml --to 2027-01-02T01:02Z --for 1m").watch.liveFor, Seconds(60));
    }

    void oneBinlogFlagTakesManyFiles_data()
    {
        QTest::addColumn<QString>("line");
        QTest::newRow("last") << "check shop.toml --binlog a b c";
        QTest::newRow("before an option") << "check shop.toml --binlog a b c --format json";
        QTest::newRow("before the pipeline") << "check --binlog a b c shop.toml";
        QTest::newRow("repeated") << "check shop.toml --binlog=a b --binlog c";
    }

    void oneBinlogFlagTakesManyFiles()
    {
        QFETCH(QString, line);
        QCOMPARE(parse(line).watch.binlogFiles, (QStringList{"a", "b", "c"}));
        QCOMPARE(parse(line).source(), "shop.toml");
    }

    void aTicketTakesItsChoices()
    {
        const Invocation invocation = parse("ticket a.jwrec --prefer primary --option cap --tps 1,200 --lang ZH");
        QCOMPARE(invocation.choice.prefer, Side::Primary);
        QCOMPARE(invocation.choice.option, TicketOption::Cap);
        QCOMPARE(invocation.choice.triggeredTps, 1200);
        QCOMPARE(invocation.language, Language::Chinese);
    }

    void durationsAndSizesHaveUnits()
    {
        const QMap<QString, int> seconds{{"0", 0},        {"0s", 0},      {"90s", 90},       {"15min", 900},
                                         {"1h30m", 5400}, {"1.5H", 5400}, {" 1h 5s ", 3605}, {"7d", 604'800}};
        for (const auto &[text, expected] : seconds.asKeyValueRange()) {
            QCOMPARE(parseDuration(text).count(), expected);
        }
        QCOMPARE(parseByteSize("500MB"), 500'000'000);
        QCOMPARE(parseByteSize("1.5 GiB"), 1'610'612'736);
        QCOMPARE(parseByteSize("64b"), 64);
    }

    void everySpellingOfAnInstantIsTheSame()
    {
        for (const char *text : {"2027-01-02T01:00:00Z", "2027-01-02t01:00:00.999z", "2027-1-2 1:00 UTC",
                                 "2027-01-02 09:00:00+08:00", "2027-01-02 09:00 +0800", "2027-01-02 09:00 UTC+8",
                                 "2027-01-01 21:30-03:30", "2027-01-02 09:00 Asia/Shanghai"}) {
            QCOMPARE(parseInstant(text), now);
        }
    }

    void aMistakeIsRefusedWithItsCause_data()
    {
        QTest::addColumn<QString>("cause");
        const auto row = [](const char *line, const QString &cause) {
            QTest::newRow(line) << cause;
        };
        row("chek shop.toml", "“chek” is not a command");
        row("check", "Usage: joinwatch check SOURCE");
        row("ticket a.toml b.toml", "“b.toml” is one argument too many");
        row("check a.toml --colour", "colour");
        row("check a.toml --output x", "--output is not an option of “joinwatch check”");
        row("check a.toml --format markdown", "text, json, csv, prometheus");
        row("check a.toml --format --unmask", "--format needs a value");
        row("check a.toml --for 5", "--for: “5” is not a duration");
        row("check a.toml --for -5s", "not a duration");
        row("check a.toml --for 500ms", "not a duration");
        row("check a.toml --for 0.5s", "whole number of seconds");
        row("check a.toml --look-back 99999999999999999999h", "longer than the limit");
        row("check a.toml --byte-budget 500", "Give it a unit");
        row("check a.toml --from 01:00", "not a date, time and zone");
        row("check a.toml --from 2027-01-02T01:00:00", "has no time zone");
        row("check a.toml --from 2027-02-30T01:00Z", "that exists");
        row("check a.toml --from 2027-01-02T01:00CST", "does not name one time zone");
        row("check a.toml --from \"2026-10-25 02:30 Europe/Berlin\"", "skipped or repeated");
        row("check a.toml --from \"2026-03-29 02:30 Europe/Berlin\"", "skipped or repeated");
        row("check a.toml --from 2027-01-02T00:00Z --look-back 1h", "Give one of them");
        row("check a.toml --from 2027-01-02T00:00Z --to 2027-01-02T08:00+08:00", "earlier than --to");
        row("check --binlog a b", "--binlog needs a pipeline");
        row("screenshot a.toml", "--output FILE");
        row("screenshot a.toml --output a.png --size big", "1920x1080");
        row("ticket a.toml --tps 0", "above zero");
        row("import --app shop", "--region REGION");
        row("import a.sql", "--server is missing");
        row("import a.sql --view v --server a.toml", "takes one of");
        row("import --region cn-hangzhou --server a.toml", "takes one of");
        row("verify a.toml --sample 10 --changed-since 1h", "Give one of them");
        row("verify a.toml --sample many", "--sample: “many” is not a whole number");
        row("plan a.toml", "--sql STATEMENT");
    }

    void aMistakeIsRefusedWithItsCause()
    {
        QFETCH(QString, cause);
        try {
            parse(QString::fromUtf8(QTest::currentDataTag()));
            QFAIL("It was accepted.");
        } catch (const Error &error) {
            QVERIFY2(error.message().contains(cause), error.what());
        }
    }

    void everyExampleOfTheHelpIsValid()
    {
        for (const CommandUsage &usage : commandUsages()) {
            for (const QString &example : usage.examples) {
                QVERIFY(parse(example.section('>', 0, 0)).reply.isEmpty());
                QVERIFY(parse(usage.name + " --help").reply.contains(example));
            }
        }
    }

    void everyOptionIsInTheManuals()
    {
        for (const char *name : {"../../docs/commands.md", "../../resources/packaging/joinwatch.1"}) {
            QFile file(QFINDTESTDATA(name));
            QVERIFY(file.open(QIODevice::ReadOnly));
            const QString text = QString::fromUtf8(file.readAll()).remove('\\');
            for (const OptionUsage &option : optionUsages()) {
                QVERIFY2(text.contains("--" + option.name), qPrintable(option.name));
            }
        }
    }

private:
    /// 2027-01-02T01:00:00Z
    static constexpr Time now{Seconds(1'798'851'600)};

    static Invocation parse(const QString &line)
    {
        return parseInvocation(QProcess::splitCommand("joinwatch " + line), now);
    }
};

JOINWATCH_SUITE(InvocationTest)

} // namespace joinwatch::test

#include "invocation_test.moc"
