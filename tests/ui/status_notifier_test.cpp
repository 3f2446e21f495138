#include "models/views/overview.h"
#include "tests/support/suite.h"
#include "ui/window/status_notifier.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVirtualObject>
#include <QProcess>
#include <QScopeGuard>
#include <QTest>
#include <QWidget>

using namespace joinwatch;

/// Stands in for a desktop's notification service, and keeps the calls that reach it.
class NotificationService : public QDBusVirtualObject
{
    Q_OBJECT

public:
    QString introspect(const QString & /*path*/) const override { return {}; }

    bool handleMessage(const QDBusMessage &message, const QDBusConnection & /*connection*/) override
    {
        calls.append(message);
        return true;
    }

    QList<QDBusMessage> calls;
};

/// A suite of its own, since a process joins its session bus only once.
class StatusNotifierTest : public QObject
{
    Q_OBJECT

private slots:
    void notifiesADesktopThatHasNoTray()
    {
        QProcess daemon;
        daemon.start("dbus-daemon", {"--session", "--print-address"});
        const auto stopDaemon = qScopeGuard([&daemon] {
            daemon.terminate();
            daemon.waitForFinished();
        });
        QVERIFY2(daemon.waitForReadyRead(), qPrintable(daemon.errorString()));
        const QByteArray address = daemon.readLine().trimmed();
        qputenv("DBUS_SESSION_BUS_ADDRESS", address);

        NotificationService service;
        QDBusConnection desktop = QDBusConnection::connectToBus(QString::fromUtf8(address), "desktop");
        QVERIFY(desktop.registerVirtualObject("/org/freedesktop/Notifications", &service));
        QVERIFY(desktop.registerService("org.freedesktop.Notifications"));

        QWidget window;
        StatusNotifier notifier(&window);
        notifier.follow({.name = "shop", .status = Status::Ok});
        notifier.follow({.name = "shop", .status = Status::Critical, .headline = "Search is behind."});

        QTRY_COMPARE_WITH_TIMEOUT(service.calls.size(), 1, 30'000);
        const QDBusMessage call = service.calls.first();
        QCOMPARE(call.member(), "Notify");
        QCOMPARE(call.signature(), "susssasa{sv}i"); // As the Desktop Notifications Specification has it.
        QCOMPARE(call.arguments().at(3).toString(), "shop: Critical");
        QCOMPARE(call.arguments().at(4).toString(), "Search is behind.");
    }
};

JOINWATCH_SUITE(StatusNotifierTest)
#include "status_notifier_test.moc"
