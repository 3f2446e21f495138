#include "app/login/resolve_login.h"
#include "app/main/plan_controller.h"
#include "tests/lab/mysql_server.h"
#include "tests/support/dialog_driver.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"
#include "ui/charts/time_chart.h"
#include "ui/plan/plan_dialog.h"
#include "ui/setup/notice.h"
#include "ui/window/main_window.h"

#include <QFileDialog>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QThreadPool>

namespace joinwatch {

/// The dialog with its real controller and a server.
class PlanFlowTest : public QObject
{
    Q_OBJECT

    static constexpr int patienceMs = 60'000;

    static bool says(const QWidget &dialog, const QString &words)
    {
        const auto isSaid = [&] {
            return std::ranges::any_of(dialog.findChildren<Notice *>(),
                                       [&](const Notice *notice) { return notice->text().contains(words); });
        };
        return QTest::qWaitFor(isSaid, patienceMs);
    }

    test::PrivateHome m_home;

private slots:
    void pricesCancelsAndSavesAScript()
    {
        lab::MysqlServer server(lab::Flavour::MariaDb);
        server.root().exec(
            "CREATE DATABASE shop; USE shop;"
            "CREATE TABLE sellers (id INT PRIMARY KEY, level INT) SELECT seq id, 0 level FROM seq_0_to_19;"
            "CREATE TABLE items (id INT PRIMARY KEY, seller_id INT, KEY (seller_id))"
            " SELECT seq id, seq % 20 seller_id FROM seq_1_to_15000");
        const Pipeline pipeline{
            .mysql = {.host = lab::MysqlServer::host,
                      .port = server.port(),
                      .user = lab::MysqlServer::monitorUser,
                      .database = "shop"},
            .roles = {{.table = "items"}, {.table = "sellers", .parent = 0, .foreignKey = {"seller_id"}}}};
        const auto secrets = std::make_shared<Secrets>();
        secrets->remember(resolveAccount(pipeline.mysql), lab::MysqlServer::monitorPassword);
        const Time now = secondOf(localNow());
        MainWindow window(pipeline, MainWindow::Origin::Live, [now] { return now; });
        Update idle;
        idle.coverage = {{{now - std::chrono::hours(2), now}, Quality::Measured}};
        idle.mysql = MysqlHealth{.state = ConnectionState::Live, .method = Method::Binlog};
        window.apply(idle);

        openPlan(window, secrets);
        PlanDialog &dialog = *window.findChild<PlanDialog *>();
        const test::DialogDriver user(dialog);
        const auto price = [&user](const QString &statement) {
            user.get<QPlainTextEdit>("Statement").setPlainText(statement);
            user.click("&Price it");
        };
        price("DROP TABLE sellers");
        QVERIFY(says(dialog, "DROP is refused"));

        price("DELETE FROM sellers WHERE (SELECT SUM(a.id ^ b.id ^ c.id) FROM items a, items b, items c)");
        user.click("Cancel");
        QVERIFY(QThreadPool::globalInstance()->waitForDone(patienceMs));
        QCoreApplication::processEvents();
        QVERIFY(says(dialog, "Cancelled."));

        price("UPDATE sellers SET level = 2");
        QVERIFY(says(dialog, "search would fall 15 s behind"));
        const Plot &plot = user.get<TimeChart>("Backlog, documents").plot();
        QCOMPARE(std::ranges::max(plot.traces.at(1).values), 14'000);

        const QTemporaryDir folder;
        user.click("&Save the paced script…");
        emit dialog.findChild<QFileDialog *>()->fileSelected(folder.filePath("paced.sql"));
        QVERIFY(says(dialog, "Saved"));
        QFile script(folder.filePath("paced.sql"));
        QVERIFY(script.open(QIODevice::ReadOnly));
        QCOMPARE(script.readAll().count("UPDATE sellers SET level = 2"), 20);

        user.get<QPlainTextEdit>("Statement").appendPlainText("WHERE id = 1");
        QVERIFY(!user.get<QPushButton>("&Save the paced script…").isEnabled());
        QCOMPARE(server.root().number("SELECT SUM(level) FROM shop.sellers"), 0);
    }
};

JOINWATCH_SUITE(PlanFlowTest)

} // namespace joinwatch

#include "plan_flow_test.moc"
