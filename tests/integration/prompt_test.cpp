#include "tests/lab/require.h"
#include "tests/support/alibaba_stand_in.h"
#include "tests/support/lab_command.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

#include <pty.h>
#include <unistd.h>
#include <utmp.h>

namespace joinwatch::test {
namespace {

/// The built program on a terminal of its own.
class ProgramOnTerminal
{
public:
    explicit ProgramOnTerminal(const QStringList &arguments)
    {
        if (openpty(&m_keyboard, &m_device, nullptr, nullptr, nullptr) != 0) {
            throw lab::LabError("No terminal could be opened.");
        }
        QProcessEnvironment environment;
        environment.insert("HOME", QDir::homePath());
        environment.insert("LANG", "C.UTF-8");
        m_process.setProcessEnvironment(environment);
        m_process.setChildProcessModifier([this] { login_tty(m_device); });
        m_process.start(JOINWATCH_BINARY, arguments);
    }

    ~ProgramOnTerminal()
    {
        close(m_keyboard);
        close(m_device);
    }

    Q_DISABLE_COPY_MOVE(ProgramOnTerminal)

    void type(const QByteArray &keys) const { QCOMPARE(write(m_keyboard, keys.constData(), keys.size()), keys.size()); }

    QString screen()
    {
        int waiting = 0;
        ioctl(m_keyboard, FIONREAD, &waiting);
        QByteArray bytes(waiting, Qt::Uninitialized);
        if (waiting > 0 && read(m_keyboard, bytes.data(), waiting) == waiting) {
            m_screen += bytes;
        }
        return m_screen;
    }

    [[nodiscard]] bool shows(const QString &text)
    {
        return QTest::qWaitFor([&] { return screen().contains(text); }, labPatienceMs);
    }

    [[nodiscard]] bool ends() const
    {
        return QTest::qWaitFor([this] { return m_process.state() == QProcess::NotRunning; }, labPatienceMs);
    }

    bool echoes() const
    {
        termios mode{};
        tcgetattr(m_device, &mode);
        return (mode.c_lflag & ECHO) != 0;
    }

    QProcess &process() { return m_process; }

private:
    int m_keyboard = -1;
    int m_device = -1;
    QByteArray m_screen;
    QProcess m_process;
};

} // namespace

/// The prompts of the commands, on a real pseudo-terminal.
class PromptTest : public QObject
{
    Q_OBJECT

private slots:
    void anAccessKeyIsTypedUnseen()
    {
        const AlibabaStandIn cloud;
        ProgramOnTerminal program({"import", "--region", "cn-hangzhou", "--endpoint", cloud.url()});
        QVERIFY(program.shows("its id, a colon and its secret"));
        program.type(QByteArray(AlibabaStandIn::accessKeyId) + ':' + AlibabaStandIn::accessKeySecret + '\n');

        QVERIFY(program.shows("shop_search"));
        QVERIFY(program.ends());
        QVERIFY(!program.screen().contains(AlibabaStandIn::accessKeySecret));
        QVERIFY(program.echoes());
    }

    void aPasswordIsAskedForOnceAndTypedUnseen()
    {
        const lab::MysqlServer server(lab::Flavour::MariaDb);
        const lab::Shop shop(server, {.items = 200, .sellers = 25, .brands = 2});
        const QString pipeline = QDir::home().filePath("prompted.toml");
        lab::writeFile(pipeline, shop.pipeline(server.port()).remove(QRegularExpression("password_env.*")).toUtf8());
        ProgramOnTerminal check({"check", pipeline, "--for", "1s", "--format", "json"});
        QVERIFY(check.shows("Password for mysql://monitor@127.0.0.1"));
        check.type(QByteArray(lab::MysqlServer::monitorPassword) + '\r');

        QVERIFY(check.shows(R"("status": "ok")"));
        QVERIFY(check.ends());
        QCOMPARE(check.screen().count("Password for"), 1);
        QVERIFY(!check.screen().contains(lab::MysqlServer::monitorPassword));
        QVERIFY(check.echoes());
    }

    void leavingThePromptRestoresTheTerminal_data()
    {
        QTest::addColumn<QByteArray>("keys");
        QTest::newRow("Ctrl+C") << QByteArray("half-typed\x03");
        QTest::newRow("Ctrl+D") << QByteArray("\x04");
        QTest::newRow("SIGTERM") << QByteArray();
    }

    void leavingThePromptRestoresTheTerminal()
    {
        QFETCH(QByteArray, keys);
        const AlibabaStandIn cloud;
        ProgramOnTerminal program({"import", "--region", "cn-hangzhou", "--endpoint", cloud.url()});
        QVERIFY(program.shows("its secret"));
        QVERIFY(!program.echoes());

        if (keys.isEmpty()) {
            program.process().terminate();
        } else {
            program.type(keys);
        }

        QVERIFY(program.ends());
        QVERIFY(program.echoes());
        QVERIFY(!program.screen().contains("half-typed"));
        QVERIFY(cloud.actions.isEmpty());
    }
};

JOINWATCH_SUITE(PromptTest)

} // namespace joinwatch::test

#include "prompt_test.moc"
