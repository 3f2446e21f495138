#include "app/main/desktop.h"
#include "app/monitor/background_watch.h"
#include "tests/lab/machine.h"
#include "tests/lab/mysql_server.h"
#include "tests/support/dialog_driver.h"
#include "tests/support/suite.h"
#include "tests/ui/overview_driver.h"
#include "ui/setup/start_page.h"

#include <QAction>
#include <QApplication>
#include <QDir>
#include <QTcpServer>

namespace joinwatch::test {

/// The application's windows on real files and a real server.
class DesktopTest : public QObject
{
    Q_OBJECT

    static constexpr int patienceMs = 60'000;

    template <typename Window>
    static Window *shown()
    {
        for (QWidget *widget : QApplication::topLevelWidgets()) {
            if (auto *window = qobject_cast<Window *>(widget); window != nullptr && window->isVisible()) {
                return window;
            }
        }
        return nullptr;
    }

    static QStringList rows()
    {
        const auto *window = shown<PipelinesWindow>();
        return window != nullptr ? OverviewDriver::rowsOf(*window->findChild<OverviewTable *>()) : QStringList();
    }

    static QString fileOf(const QString &name) { return QDir(pipelinesFolder()).filePath(name + ".toml"); }

    static QString write(const QString &name, quint16 port, const QString &login)
    {
        lab::writeFile(fileOf(name), QString("name = '%1'\n[mysql]\nhost = '127.0.0.1'\nport = %2\n"
                                             "database = 'desk'\n%3\n[primary]\ntable = 'items'\n")
                                         .arg(name, QString::number(port), login)
                                         .toUtf8());
        return fileOf(name);
    }

    void start(const QStringList &sources)
    {
        Invocation invocation{.record = false};
        invocation.sources = sources;
        m_desktop.reset();
        m_desktop.emplace(invocation).start();
    }

    std::optional<FreshSettings> m_settings;
    std::optional<Desktop> m_desktop;

private slots:
    void init()
    {
        m_settings.emplace();
        QVERIFY(QDir().mkpath(pipelinesFolder()));
    }

    void cleanup()
    {
        m_desktop.reset();
        BackgroundWatch::waitForAll();
        QDir(pipelinesFolder()).removeRecursively();
    }

    void noPipelineHoldsUpAnother()
    {
        const lab::MysqlServer server(lab::Flavour::MariaDb);
        lab::SqlClient root = server.connect();
        root.exec("CREATE DATABASE desk");
        root.exec("CREATE TABLE desk.items (id INT PRIMARY KEY)");
        qputenv("DESK_PASSWORD", lab::MysqlServer::monitorPassword);
        const QString user = QString("user = '%1'\n").arg(lab::MysqlServer::monitorUser);
        QTcpServer silent;
        QVERIFY(silent.listen(QHostAddress::LocalHost));

        start({write("silent", silent.serverPort(), user), fileOf("absent"), write("locked", server.port(), user),
               write("well", server.port(), user + "password_env = 'DESK_PASSWORD'")});
        QTRY_VERIFY_WITH_TIMEOUT(rows().endsWith("OK well") && rows().contains("Needs a password locked"), patienceMs);
        QCOMPARE(rows().size(), 4);
        QCOMPARE(rows().front(), "Broken absent.toml");
        QCOMPARE(rows().filter("OK").size(), 1);
        QVERIFY(shown<PasswordPrompt>() == nullptr);
        shown<PipelinesWindow>()->showPipeline(QFileInfo(fileOf("locked")).canonicalFilePath());
        QTRY_VERIFY(shown<PasswordPrompt>() != nullptr);
    }

    void whatWasOpenReopensUntilItIsRemoved()
    {
        lab::writeFile(fileOf("a"), "nonsense");
        lab::writeFile(fileOf("b"), "nonsense");
        const QStringList both{"Broken a.toml", "Broken b.toml"};
        start({});
        QTRY_COMPARE(DialogDriver(*shown<StartPage>()).rows("Pipelines folder").size(), 2);
        DialogDriver(*shown<StartPage>()).click("Watch all");
        QTRY_COMPARE(rows(), both);
        QVERIFY(shown<StartPage>() == nullptr);

        shown<PipelinesWindow>()->close();
        start({});
        QTRY_COMPARE(rows(), both);

        for (qsizetype left = both.size(); left > 0; --left) {
            QCOMPARE(rows().size(), left);
            shown<PipelinesWindow>()->findChild<OverviewTable *>()->selectRow(0);
            shown<PipelinesWindow>()->sharedActions().stopWatching->trigger();
        }
        QVERIFY(shown<StartPage>() != nullptr && shown<PipelinesWindow>() == nullptr);
        start({});
        QVERIFY(shown<StartPage>() != nullptr);
    }
};

JOINWATCH_SUITE(DesktopTest)

} // namespace joinwatch::test

#include "desktop_test.moc"
