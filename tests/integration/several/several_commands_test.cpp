#include "tests/lab/require.h"
#include "tests/lab/workload.h"
#include "tests/support/lab_command.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QJsonArray>
#include <QStandardPaths>

namespace joinwatch::test {

/// `check` and `record` with several pipelines. The first is always lab.toml.
class SeveralCommandsTest : public QObject
{
    Q_OBJECT

    const PrivateHome m_home;
    std::optional<QTemporaryDir> m_folder;
    std::optional<lab::MysqlServer> m_server;
    std::optional<lab::Shop> m_shop;

    QString shopText() const { return m_shop->pipeline(m_server->port()); }

    /// The shop under another name, with one more change to its text.
    QString variant(const QString &name, const QString &before = "name", const QString &after = "name") const
    {
        static const QRegularExpression nameLine("^name *=.*$", QRegularExpression::MultilineOption);
        const QString path = m_folder->filePath(name + ".toml");
        const QString text = "name = '" + name + "'\n" + shopText().remove(nameLine).replace(before, after);
        lab::writeFile(path, text.toUtf8());
        return path;
    }

    QString unfit() const { return variant("unfit", "\"brands\"", "\"makers\""); }
    QString differing() const { return variant("differing", "[primary]", "[primary]\nfilter = 'price>=0'"); }

private slots:
    void initTestCase()
    {
        m_server.emplace(lab::Flavour::MariaDb);
        m_shop.emplace(*m_server, lab::ShopSize{.items = 4000, .sellers = 500, .brands = 20});
    }

    void init() { m_folder.emplace(); }

    void checkReportsEachAndExitsWithTheWorst()
    {
        m_server->root().exec("UPDATE shop.sellers SET rating = rating + 1 WHERE id = 7");
        const QString down = variant("down", QString::number(m_server->port()), QString::number(lab::freePort()));
        const QStringList others{differing(), unfit(), down, m_folder->filePath("absent.toml"), "--for", "0s"};

        LabCommand json("check", shopText(), others + QStringList{"--format", "json"});
        const QJsonObject report = json.report();
        QCOMPARE(json.exitCode(), 3);
        QCOMPARE(report["status"], "unknown");
        const QJsonArray pipelines = report["pipelines"].toArray();
        QCOMPARE(pipelines.size(), 5);
        for (const int index : {0, 1}) {
            QCOMPARE(countedIn(pipelines[index].toObject()).triggered(), m_shop->tally().triggered());
            QVERIFY(pipelines[index]["complete"].toBool());
        }
        for (const int index : {2, 3, 4}) {
            QCOMPARE(pipelines[index]["status"], "unknown");
        }
        QVERIFY(json.messages().contains(QRegularExpression("unfit.toml: .*makers")));
        QVERIFY(pipelines[4]["error"].toString().contains("absent.toml"));

        LabCommand text("check", shopText(), others);
        QVERIFY(text.result().startsWith("UNKNOWN: " + unfit().toUtf8()));
    }

    void recordingsThatStoppedAtDifferentTimesCatchUpTogether()
    {
        const QString folder = m_folder->filePath("recordings/");
        const QString metrics = m_folder->filePath("all.prom");
        const QStringList output{"--output", folder, "--for", "1s"};
        {
            const lab::Workload workload(*m_shop, {.priceUpdates = 100, .listings = 5, .sellerUpdates = 25});
            QCOMPARE(LabCommand("record", shopText(), QStringList{differing()} + output).exitCode(), 0);
            QCOMPARE(LabCommand("record", shopText(), output).exitCode(), 0);
        }
        const QStringList others{differing(), variant("new"), unfit(), "--metrics-file", metrics};
        LabCommand all("record", shopText(), others + output);
        QCOMPARE(all.exitCode(), 3);
        QVERIFY(all.messages().contains(QRegularExpression("unfit: .*makers")));

        for (const QString name : {"lab", "differing", "new"}) {
            QProcess check;
            check.start(JOINWATCH_BINARY, {"check", folder + name + ".jwrec", "--format", "json"});
            QVERIFY(check.waitForFinished(labPatienceMs));
            const lab::Tally counted = countedIn(QJsonDocument::fromJson(check.readAllStandardOutput()).object());
            QCOMPARE(counted.combined(), m_shop->tally().combined());
            QCOMPARE(counted.triggered(), m_shop->tally().triggered());
        }

        QFile file(metrics);
        QVERIFY(file.open(QIODevice::ReadOnly));
        const QByteArray text = file.readAll();
        QCOMPARE(text.count("joinwatch_status{"), 4);
        QVERIFY(text.contains("joinwatch_status{pipeline=\"unfit\"} 3"));
        const QString promtool = QStandardPaths::findExecutable("promtool");
        LAB_REQUIRE(!promtool.isEmpty(), "promtool");
        QProcess lint;
        lint.setProcessChannelMode(QProcess::MergedChannels);
        lint.setStandardInputFile(metrics);
        lint.start(promtool, {"check", "metrics"});
        QVERIFY(lint.waitForFinished(labPatienceMs));
        QVERIFY2(lint.exitCode() == 0, lint.readAll().constData());
    }

    void aMistakeLeavesNoRecording()
    {
        const QString folder = m_folder->filePath("recordings");
        const auto complaintAbout = [&](const QStringList &arguments) {
            LabCommand record("record", shopText(), arguments);
            return record.exitCode() == 3 ? record.messages() : QString();
        };
        QVERIFY(complaintAbout({variant("Lab"), "--output", folder}).contains("would both be recorded"));
        QVERIFY(complaintAbout({differing(), "--output", folder + ".jwrec"}).contains("names a folder"));
        QVERIFY(complaintAbout({"--output", folder, "--webhook-env", "NOT_SET"}).contains("NOT_SET"));
        QVERIFY(QFile::copy(variant("one"), m_folder->filePath("two.toml")));
        QVERIFY(complaintAbout({variant("one"), m_folder->filePath("two.toml"), "--output", folder, "--metrics-file",
                                folder + ".prom"})
                    .contains("both named"));
        QCOMPARE(QDir(m_folder->path()).entryList({"recordings*"}), QStringList());
    }
};

JOINWATCH_SUITE(SeveralCommandsTest)

} // namespace joinwatch::test

#include "several_commands_test.moc"
