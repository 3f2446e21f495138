#include "app/mysql/connection.h"
#include "app/setup/sql_import.h"
#include "models/pipeline/pipeline_file.h"
#include "tests/integration/counting/counting_fixture.h"
#include "tests/integration/import/corpus.h"
#include "tests/support/error_message.h"
#include "tests/support/lab_login.h"
#include "tests/support/suite.h"

namespace joinwatch::test {

/// Layouts in the styles that people publish, imported with no edit and counted against their own SELECT.
class ImportLayoutsTest : public QObject
{
    Q_OBJECT

    static ImportedLayout imported(Connection &connection, const QString &text)
    {
        return importConfig(connection, readSyncConfig(text.toUtf8(), {}), {.database = "shop"});
    }

    static QString tablesOf(const ImportedLayout &layout)
    {
        const QString file = writePipeline(layout.pipeline);
        return file.sliced(file.indexOf("[primary]"));
    }

    /// The tables whose count is not the SELECT's, with both figures. An avoidable write changes no document.
    static QStringList miscounted(const CorpusLayout &layout, const Counted &counted)
    {
        const Pipeline &pipeline = counted.observation().pipeline;
        QStringList tables = pipeline.tables() + layout.truth.keys();
        tables.removeDuplicates();
        QStringList wrong;
        for (const QString &table : std::as_const(tables)) {
            const TableCounts counts = pipeline.tables().contains(table) ? counted.counts(table) : TableCounts();
            const CorpusLayout::Truth truth = layout.truth.value(table);
            const bool isPrimary = table == pipeline.primary().table;
            qint64 expected = isPrimary ? truth.otherDocuments : truth.documents;
            qint64 found = counts.triggered - counts.avoidable;
            if (isPrimary && pipeline.countsAvoidablePrimaryUpdates()) {
                // The sync also handles the primary rows that an inner join then drops.
                const bool dropsRows = std::ranges::any_of(
                    pipeline.roles, [](const Role &role) { return role.parent == 0 && role.inner; });
                expected = truth.changes;
                found = std::min(counts.rows() - counts.avoidable, dropsRows ? expected : counts.rows());
            }
            if (found != expected) {
                wrong.append(QString("%1: %2, not %3").arg(table).arg(found).arg(expected));
            }
        }
        return wrong;
    }

    LabServers m_servers;
    std::vector<CorpusLayout> m_layouts;
    lab::MysqlServer *m_server = nullptr;

private slots:
    void initTestCase()
    {
        m_layouts = readCorpus("layouts.txt");
        std::ranges::copy(readCorpus("later_layouts.txt"), std::back_inserter(m_layouts));
        m_server = &m_servers.withShop(lab::Flavour::MariaDb, corpusFile("schema.sql"));
        lab::SqlClient client = m_server->connect("shop");
        fillCorpusTables(client);
        m_server->resetBinlog();
        changeCorpusTables(client, m_layouts);
        awaitNextSecond();
    }

    void mostLayoutsAreExpectedToCountRight()
    {
        const auto right = std::ranges::count(m_layouts, QString(), &CorpusLayout::knownMiss);
        QCOMPARE_GE(std::ssize(m_layouts), 40);
        QCOMPARE_GE(right * 100, std::ssize(m_layouts) * 85);
    }

    void countsAsItsSelectDoes_data()
    {
        QTest::addColumn<size_t>("index");
        for (size_t index = 0; index < m_layouts.size(); ++index) {
            QTest::newRow(qPrintable(m_layouts[index].name)) << index;
        }
    }
    void countsAsItsSelectDoes()
    {
        QFETCH(size_t, index);
        const CorpusLayout &layout = m_layouts[index];
        QVERIFY(
            std::ranges::any_of(layout.truth, [](const CorpusLayout::Truth &truth) { return truth.documents > 0; }));
        Connection connection(labLogin(m_server->port()));

        ImportedLayout result;
        QCOMPARE(errorMessageOf([&] { result = imported(connection, layout.text); }), "");
        Counted counted(*m_server, tablesOf(result), Counted::lookBack());
        const QStringList wrong = miscounted(layout, counted.waitUntilFinished());

        QVERIFY2(wrong.isEmpty() == layout.knownMiss.isEmpty(), qPrintable(wrong.join("; ") + '\n' + fileOf(result)));
    }

    /// The server prints a view in its own way, with other parentheses, joins and operators than it was given.
    void aViewImportsAsItsSelectDoes_data() { lab::addFlavourRows(); }
    void aViewImportsAsItsSelectDoes()
    {
        QFETCH(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        lab::MysqlServer &server = m_servers.withShop(flavour, corpusFile("schema.sql"));
        server.root().exec("GRANT SHOW VIEW ON *.* TO monitor");
        Connection connection(labLogin(server.port()));
        QStringList differences;
        for (const CorpusLayout &layout : m_layouts) {
            if (server.version() < 80000 && layout.select.startsWith("WITH")) {
                continue;
            }
            server.root().exec("CREATE OR REPLACE VIEW documents AS " + layout.select);
            const QString ofView = tablesOf(importView(connection, "documents", {.database = "shop"}));
            const QString ofText = tablesOf(imported(connection, layout.select));
            if (ofView != ofText) {
                differences.append(layout.name);
                qWarning().noquote() << layout.name << ofView << "instead of" << ofText;
            }
        }
        QCOMPARE(differences, QStringList());
    }
};

JOINWATCH_SUITE(ImportLayoutsTest)

} // namespace joinwatch::test

#include "import_layouts_test.moc"
