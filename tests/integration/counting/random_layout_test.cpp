#include "tests/integration/counting/counting_suite.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

using namespace joinwatch;
using namespace joinwatch::test;

/// Random trees of to-one, child and link tables with inner joins among them, all of whose rows come, go and move. The
/// truth is the documents in which the server's own SELECT shows a row, just before and just after its change.
class RandomLayoutTest : public CountingSuite
{
    Q_OBJECT

    static constexpr int tableCount = 6;
    static constexpr int sharedKeys = 4;

    /// Table n is called rn. Its key is `k`, and its parent's foreign key `fn`.
    struct Table
    {
        enum class Key { Number, Text, Pair };

        int parent = -1;
        bool isInner = false;
        bool isOneToMany = false;
        bool refersToParentsId = false;
        bool hasUniquePairs = false;
        bool isFiltered = false;
        Key key = Key::Number;
        qint64 triggered = 0;
    };

    QRandomGenerator m_random;
    std::vector<Table> m_tables;

    bool oneIn(int chances) { return m_random.bounded(chances) == 0; }

    void makeLayout()
    {
        m_tables = {{.isFiltered = oneIn(2)}};
        for (int index = 1; index < tableCount; ++index) {
            Table table{
                .parent = oneIn(2) ? index - 1 : m_random.bounded(index), .isInner = oneIn(3), .isOneToMany = oneIn(2)};
            table.refersToParentsId = table.isOneToMany && !oneIn(3);
            table.hasUniquePairs = table.isOneToMany && oneIn(2);
            table.isFiltered = oneIn(2);
            table.key = table.refersToParentsId ? Table::Key::Number : static_cast<Table::Key>(m_random.bounded(3));
            m_tables.push_back(table);
        }
    }

    std::vector<int> childrenOf(int parent) const
    {
        std::vector<int> children;
        for (int index = 1; index < tableCount; ++index) {
            if (m_tables[index].parent == parent) {
                children.push_back(index);
            }
        }
        return children;
    }

    int idCount(int index) const { return index == 0 ? 12 : m_tables[index].isOneToMany ? 24 : sharedKeys; }

    QStringList columnsOf(int join, const QString &name) const
    {
        return m_tables[join].key == Table::Key::Pair ? QStringList{name, name + "_more"} : QStringList{name};
    }
    QStringList keyOf(int join) const { return columnsOf(join, "k"); }
    QStringList foreignKeyOf(int join) const
    {
        return m_tables[join].refersToParentsId ? QStringList{"id"} : columnsOf(join, QString("f%1").arg(join));
    }

    QString definitionOf(int join, const QStringList &columns, const QString &index) const
    {
        const QString type = m_tables[join].key == Table::Key::Text ? " VARCHAR(9) COLLATE utf8mb4_general_ci" : " INT";
        return ", " + columns.join(type + ", ") + type + ", " + index + " (" + columns.join(", ") + ')';
    }

    QString creationOf(int index) const
    {
        const Table &table = m_tables[index];
        QString sql = QString("CREATE TABLE r%1 (id INT PRIMARY KEY, live INT, v INT NOT NULL DEFAULT 0").arg(index);
        if (index > 0) {
            sql += definitionOf(index, keyOf(index), table.isOneToMany ? "KEY" : "UNIQUE");
        }
        for (const int child : childrenOf(index)) {
            if (!m_tables[child].refersToParentsId) {
                sql += definitionOf(child, foreignKeyOf(child), "KEY");
                sql += table.hasUniquePairs ? ", UNIQUE (" + (keyOf(index) + foreignKeyOf(child)).join(", ") + ')' : "";
            }
        }
        return sql + ");";
    }

    QString pipeline() const
    {
        QString toml = "census = true\n";
        for (int index = 0; const Table &table : m_tables) {
            toml += index == 0
                        ? "[primary]\n"
                        : QString("[[secondary]]\nparent = 'r%1'\nforeign_key = ['%2']\nkey = ['%3']\ninner = %4\n")
                              .arg(table.parent)
                              .arg(foreignKeyOf(index).join("', '"), keyOf(index).join("', '"),
                                   table.isInner ? "true" : "false");
            toml += QString("table = 'r%1'\nfilter = '%2'\n").arg(index++).arg(table.isFiltered ? "live=1" : "");
        }
        return toml;
    }

    QString filterOf(int index) const
    {
        return m_tables[index].isFiltered ? QString("r%1.live = 1").arg(index) : "TRUE";
    }

    /// For after FROM, as a user would write it: the table and all that is joined below it.
    QString joinsFrom(int index) const
    {
        QString sql = QString("r%1").arg(index);
        for (const int child : childrenOf(index)) {
            sql += QString(" %1 JOIN (%2) ON %3")
                       .arg(m_tables[child].isInner ? "INNER" : "LEFT", joinsFrom(child), filterOf(child));
            for (qsizetype part = 0; part < keyOf(child).size(); ++part) {
                sql += QString(" AND r%1.%2 = r%3.%4")
                           .arg(index)
                           .arg(foreignKeyOf(child)[part])
                           .arg(child)
                           .arg(keyOf(child)[part]);
            }
        }
        return sql;
    }

    QString assignmentsOf(int join, const QStringList &columns, int key)
    {
        switch (m_tables[join].key) {
        case Table::Key::Number:
            break;
        case Table::Key::Text:
            return QString(", %1 = '%2%3'").arg(columns[0], oneIn(2) ? "key" : "KEY").arg(key);
        case Table::Key::Pair:
            return QString(", %1 = %2, %3 = %4").arg(columns[0]).arg(key / 2).arg(columns[1]).arg(key % 2);
        }
        return QString(", %1 = %2").arg(columns[0]).arg(key);
    }

    /// An update leaves some of the keys as they are.
    QString randomValues(int index, bool isUpdate)
    {
        const Table &table = m_tables[index];
        QString sql = QString("v = v + 1, live = %1").arg(oneIn(8) ? 0 : 1);
        if (index > 0 && (!isUpdate || oneIn(4))) {
            const int keys = table.refersToParentsId ? idCount(table.parent) : sharedKeys;
            sql += assignmentsOf(index, keyOf(index), m_random.bounded(keys));
        }
        for (const int child : childrenOf(index)) {
            if (!m_tables[child].refersToParentsId && !oneIn(isUpdate ? 2 : 12)) {
                sql += assignmentsOf(child, foreignKeyOf(child), m_random.bounded(sharedKeys));
            }
        }
        return sql;
    }

    void changeRow(lab::SqlClient &client, int index)
    {
        const int id = m_random.bounded(idCount(index));
        const QString row = QString("r%1 WHERE id = %2").arg(index).arg(id);
        const auto documents = [&] {
            return client
                .value(QString("SELECT COALESCE(GROUP_CONCAT(DISTINCT r0.id), '') FROM %1 WHERE %2 AND r%3.id = %4")
                           .arg(joinsFrom(0), filterOf(0))
                           .arg(index)
                           .arg(id))
                .split(',', Qt::SkipEmptyParts);
        };
        QStringList holding = documents();
        const QString change =
            client.number("SELECT COUNT(*) FROM " + row) == 0
                ? QString("INSERT IGNORE r%1 SET id = %2, %3").arg(index).arg(id).arg(randomValues(index, false))
            : oneIn(5)
                ? "DELETE FROM " + row
                : "UPDATE IGNORE " + QString(row).replace("WHERE", "SET " + randomValues(index, true) + " WHERE");
        if (client.exec(change) > 0 && index > 0) {
            holding += documents();
            holding.removeDuplicates();
            m_tables[index].triggered += holding.size();
        }
    }

    void changeRows(lab::SqlClient &client, int transactions)
    {
        for (int transaction = 0; transaction < transactions; ++transaction) {
            client.exec("BEGIN");
            for (int rows = m_random.bounded(1, 8); rows > 0; --rows) {
                changeRow(client, m_random.bounded(tableCount));
            }
            client.exec("COMMIT");
        }
    }

private slots:
    void countsEqualTheServersOwnSelect_data()
    {
        QTest::addColumn<int>("seed");
        for (int seed = 0; seed < std::max(qEnvironmentVariableIntValue("JOINWATCH_SEEDS"), 4); ++seed) {
            QTest::addRow("seed %d", seed) << seed;
        }
    }

    void countsEqualTheServersOwnSelect()
    {
        QFETCH(int, seed);
        m_random.seed(2 * seed + static_cast<int>(m_flavour));
        makeLayout();
        QString sql;
        for (int index = 0; index < tableCount; ++index) {
            sql += creationOf(index);
            for (int id = 0; id < idCount(index) * 2; ++id) {
                sql += QString("INSERT IGNORE r%1 SET id = %2, %3;")
                           .arg(index)
                           .arg(id / 2)
                           .arg(randomValues(index, false));
            }
        }
        auto &server = m_servers.withShop(m_flavour, sql);
        lab::SqlClient client = server.connect("shop");

        // The later rounds meet what the live watch has cached, and its look-ups under way.
        Counted live(server, pipeline(), Counted::live());
        live.waitUntilLive();
        for (int round = 0; round < 3; ++round) {
            changeRows(client, 20);
            QTest::qWait(300);
        }
        Counted past(server, pipeline(), Counted::lookBack());
        for (const Counted *counted : {&live.finish(), &past.waitUntilFinished()}) {
            for (int index = 1; index < tableCount; ++index) {
                const qint64 triggered = counted->counts(QString("r%1").arg(index)).triggered;
                QVERIFY2(triggered == m_tables[index].triggered, qPrintable(QString("r%1: %2, not %3, in %4. %5")
                                                                                .arg(index)
                                                                                .arg(triggered)
                                                                                .arg(m_tables[index].triggered)
                                                                                .arg(joinsFrom(0), counted->notes())));
            }
            VERIFY_EXACT(*counted);
        }
    }
};

JOINWATCH_SUITE(RandomLayoutTest)
#include "random_layout_test.moc"
