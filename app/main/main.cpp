#include "app/commands/commands.h"
#include "app/commands/stopping.h"
#include "app/commands/terminal.h"
#include "app/main/desktop.h"
#include "app/main/drawn_commands.h"
#include "app/monitor/background_watch.h"
#include "app/platform/console.h"
#include "app/platform/system.h"
#include "models/core/text.h"

#include <QApplication>
#include <QLibraryInfo>
#include <QTranslator>

#include <cstdlib>

using namespace joinwatch;

namespace {

/// Installs JoinWatch's translation for the locale if there is one, and then Qt's own to match.
/// The overload of load() that takes a QLocale would give Chinese to those who list it second, after English.
void installTranslations()
{
    const auto install = [](const QString &name, const QString &folder) {
        auto *translator = new QTranslator(QCoreApplication::instance());
        return translator->load(name + u'_' + QLocale().name(), folder)
               && QCoreApplication::installTranslator(translator);
    };
    if (install(QStringLiteral("joinwatch"), QStringLiteral(":/translations"))) {
        install(QStringLiteral("qtbase"), QLibraryInfo::path(QLibraryInfo::TranslationsPath));
    }
}

/// Where the locale is not UTF-8, as under cron, newer versions of Qt choose one that is and say so in four lines.
std::unique_ptr<QCoreApplication> newQuietApplication(int &argc, char **argv)
{
    const QtMessageHandler usualHandler =
        qInstallMessageHandler([](QtMsgType, const QMessageLogContext &, const QString &) {});
    auto application = std::make_unique<QCoreApplication>(argc, argv);
    qInstallMessageHandler(usualHandler);
    return application;
}

/// Qt aborts when it finds no display, with advice to reinstall. This says what can be done instead.
void explainMissingDisplay(QtMsgType type, const QMessageLogContext &, const QString &message)
{
    static QString cause;
    if (cause.isEmpty()) {
        cause = message.simplified();
    }
    if (type == QtFatalMsg) {
        printMessage(Text::tr("There is no display to open the window on (%1). Use ssh -X, or a command that needs "
                              "none: check, ticket, screenshot or record.")
                         .arg(cause));
        std::_Exit(ExitUnknown);
    }
}

std::unique_ptr<QCoreApplication> newGuiApplication(Command command, char **argv)
{
    if (command != Command::Window) {
        qputenv("QT_QPA_PLATFORM", platform::pluginForDrawing);
        qunsetenv("QT_QPA_PLATFORMTHEME");
    }
    // The arguments are parsed already, and none of them is for Qt.
    static int programOnly = 1;
    const QtMessageHandler usualHandler = qInstallMessageHandler(explainMissingDisplay);
    auto application = std::make_unique<QApplication>(programOnly, argv);
    qInstallMessageHandler(usualHandler);
    return application;
}

ExitCode run(const Invocation &invocation)
{
    switch (invocation.command) {
    case Command::Window:
        return runDesktop(invocation);
    case Command::Check:
        return runCheck(invocation);
    case Command::Ticket:
        return runTicket(invocation);
    case Command::Screenshot:
        return runScreenshot(invocation);
    case Command::Report:
        return runReport(invocation);
    case Command::Record:
        return runRecord(invocation);
    case Command::Doctor:
        return runDoctorCommand(invocation);
    case Command::Import:
        return runImport(invocation);
    case Command::Verify:
        return runVerify(invocation);
    case Command::Plan:
        return runPlan(invocation);
    }
    Q_UNREACHABLE();
}

} // namespace

int main(int argc, char *argv[])
{
    platform::reportFailedWrites();
    QCoreApplication::setOrganizationName(QStringLiteral("joinwatch"));
    QCoreApplication::setApplicationName(QStringLiteral("joinwatch"));
    QCoreApplication::setApplicationVersion(QStringLiteral(JOINWATCH_VERSION));

    auto application = newQuietApplication(argc, argv);
    installTranslations();
    ExitCode code = ExitUnknown;
    try {
        const Invocation invocation = parseInvocation(QCoreApplication::arguments(), secondOf(localNow()));
        if (!invocation.reply.isEmpty()) {
            printResult(invocation.reply.toUtf8());
            return ExitOk;
        }
        if (QList{Command::Window, Command::Screenshot, Command::Report}.contains(invocation.command)) {
            application.reset();
            application = newGuiApplication(invocation.command, argv);
            installTranslations();
        }
        code = run(invocation);
    } catch (const std::exception &error) {
        printMessage(QString::fromUtf8(error.what()));
    }
    exitAtTheLatest(code);
    BackgroundWatch::waitForAll();
    return code;
}
