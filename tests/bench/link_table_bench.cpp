#include "tests/bench/timed_run.h"
#include "tests/lab/machine.h"
#include "tests/lab/require.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>

using namespace joinwatch;

/// The look-back through a link table of 10 million rows, beside that of a plain join with a primary table as large.
class LinkTableBench : public QObject
{
    Q_OBJECT

    static constexpr int items = 2'000'000;
    static constexpr int linksPerItem = 5;
    static constexpr int tags = 50'000;
    static constexpr int rounds = 2000;
    static constexpr int changesPerRound = 100;

    test::PrivateHome m_home;
    QTemporaryDir m_folder;
    std::optional<lab::MysqlServer> m_server;

    /// Each round changes scattered rows of the churning table, and then one tag. Returns the documents of the tags.
    qint64 churn(const std::function<QString(const QString &someItems)> &change, const QString &documentsOfTag)
    {
        lab::SqlClient &root = m_server->root();
        m_server->resetBinlog();
        qint64 documents = 0;
        for (qint64 round = 0; round < rounds; ++round) {
            root.exec(change(QString("(SELECT 1 + (%1 + seq) * 104729 % %2 id FROM seq_1_to_%3) some_items")
                                 .arg(round * changesPerRound)
                                 .arg(items)
                                 .arg(changesPerRound)));
            const qint64 tag = 1 + round * 7919 % tags;
            root.exec(QString("UPDATE tags SET visits = visits + 1 WHERE id = %1").arg(tag));
            documents += root.number(documentsOfTag.arg(tag));
        }
        root.exec("DO SLEEP(2)");
        return documents;
    }

    test::TimedRun check(const QString &name, const QString &tables, qint64 triggered)
    {
        const QString path = m_folder.filePath("bench.toml");
        lab::writeFile(path, QString("[mysql]\nhost = '127.0.0.1'\nport = %1\nuser = 'monitor'\ndatabase = 'shop'\n"
                                     "password_env = 'BENCH_PASSWORD'\ncensus = false\n%2")
                                 .arg(m_server->port())
                                 .arg(tables)
                                 .toUtf8());
        const auto run = test::bestOf(3, {JOINWATCH_BINARY, "check", path, "--for", "0s", "--format", "json"},
                                      m_server->pid(), true);
        const qint64 counted = run.report["totals"]["triggered"].toInteger();
        qInfo("%-40s %.2f s, %d MB, %lld documents. Processor time: JoinWatch %.2f s, the server %.2f s",
              qPrintable(name), run.seconds, run.megabytes, counted, run.ownCpuSeconds, run.serverCpuSeconds);
        if (counted != triggered || run.report["complete"] != true) {
            QTest::qFail(qPrintable(QString("Expected %1 documents, all measured.").arg(triggered)), __FILE__,
                         __LINE__);
        }
        return run;
    }

private slots:
    void initTestCase()
    {
        m_server.emplace(lab::Flavour::MariaDb,
                         QStringList{"--innodb-buffer-pool-size=2G", "--innodb-log-file-size=1G"});
        // Every item has five tags, and every tag 200 items.
        m_server->root().exec(QString(R"(
            CREATE DATABASE shop; USE shop; SET sql_log_bin = 0, unique_checks = 0, foreign_key_checks = 0;
            CREATE TABLE items (id INT PRIMARY KEY, visits INT);
            CREATE TABLE tags (id INT PRIMARY KEY, visits INT);
            CREATE TABLE item_tags (item_id INT, tag_id INT, PRIMARY KEY (item_id, tag_id));
            INSERT INTO items SELECT seq, 0 FROM seq_1_to_%1;
            INSERT INTO tags SELECT seq, 0 FROM seq_1_to_%2;
            INSERT INTO item_tags SELECT 1 + seq DIV %3, 1 + seq DIV %3 * 31 MOD (%2 DIV %3) + seq MOD %3 * (%2 DIV %3)
                FROM seq_0_to_%4;
            ALTER TABLE item_tags ADD KEY (tag_id); ANALYZE TABLE items, tags, item_tags;
            SET sql_log_bin = 1, unique_checks = 1)")
                                  .arg(items)
                                  .arg(tags)
                                  .arg(linksPerItem)
                                  .arg(items * linksPerItem - 1));
        qputenv("BENCH_PASSWORD", lab::MysqlServer::monitorPassword);
    }

    void besideAPlainJoin()
    {
        constexpr qint64 changes = qint64{rounds} * changesPerRound;
        const QString linksOfTag = "SELECT COUNT(*) FROM item_tags WHERE tag_id = %1";
        const QString linksAsPrimary = "[primary]\ntable = 'item_tags'\n"
                                       "[[secondary]]\ntable = 'items'\nforeign_key = 'item_id'\n"
                                       "[[secondary]]\ntable = 'tags'\nforeign_key = 'tag_id'\n";
        const QString throughLinks = "[primary]\ntable = 'items'\n"
                                     "[[secondary]]\ntable = 'item_tags'\nforeign_key = 'id'\nkey = 'item_id'\n"
                                     "[[secondary]]\ntable = 'tags'\nparent = 'item_tags'\nforeign_key = 'tag_id'\n";

        qint64 ofTags = churn(
            [](const QString &someItems) { return "UPDATE items JOIN " + someItems + " USING (id) SET visits = 1"; },
            linksOfTag);
        const test::TimedRun plain =
            check("plain joins, as many secondary changes", linksAsPrimary, ofTags + changes * linksPerItem);

        // In turn: a sixth link, one link fewer, and a link to another tag. An item's first tag is among the first
        // fifth.
        int round = 0;
        const auto relink = [&round](const QString &someItems) {
            const QString links = "item_tags JOIN " + someItems + " ON item_id = id";
            const QString firstTag = QString(" WHERE tag_id <= %1").arg(tags / linksPerItem);
            const QString nextTag = QString("1 + tag_id MOD %1").arg(tags / linksPerItem);
            const QString statements[] = {"INSERT INTO item_tags SELECT id, " + nextTag + " FROM " + links + firstTag,
                                          "DELETE item_tags FROM " + links + firstTag,
                                          "UPDATE " + links + " SET tag_id = " + nextTag + firstTag};
            return statements[round++ % 3];
        };
        ofTags = churn(relink, linksOfTag);
        const test::TimedRun sameLog = check("plain joins, the same log", linksAsPrimary, ofTags);
        const test::TimedRun linked = check("through the link table", throughLinks, ofTags + changes);
        qInfo("%.1fx the time for as many secondary changes, %.1fx that for the same log",
              linked.seconds / plain.seconds, linked.seconds / sameLog.seconds);
    }
};

JOINWATCH_SUITE(LinkTableBench)
#include "link_table_bench.moc"
