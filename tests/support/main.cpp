#include "app/platform/system.h"
#include "tests/support/private_home.h"
#include "tests/support/suite.h"

#include <QFileInfo>
#include <QStandardPaths>
#include <QTest>

#ifdef QT_WIDGETS_LIB
#include <QApplication>
#endif

#include <map>

namespace joinwatch::test {
namespace {

std::map<QString, SuiteFactory> &suites()
{
    static std::map<QString, SuiteFactory> byName;
    return byName;
}

} // namespace

bool registerSuite(const char *sourceFile, SuiteFactory factory)
{
    const QString name = QFileInfo(QString::fromUtf8(sourceFile)).baseName().section('_', 0, -2);
    return suites().emplace(name, factory).second;
}

} // namespace joinwatch::test

int main(int argc, char *argv[])
{
    const joinwatch::test::PrivateHome home;
#ifdef QT_WIDGETS_LIB
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", joinwatch::platform::pluginForDrawing);
    }
    const QApplication application(argc, argv);
#else
    const QCoreApplication application(argc, argv);
#endif
    QStandardPaths::setTestModeEnabled(true);

    QStringList arguments = QCoreApplication::arguments();
    const auto &suites = joinwatch::test::suites();
    const auto suite = suites.find(arguments.value(1));
    if (suite == suites.end()) {
        qWarning("Name a suite:");
        for (const auto &[name, factory] : suites) {
            qWarning("  %s", qPrintable(name));
        }
        return 2;
    }
    arguments.removeAt(1);
    return QTest::qExec(suite->second().get(), arguments);
}
