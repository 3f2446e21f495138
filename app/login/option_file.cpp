#include "app/login/option_file.h"

#include "app/login/option_text.h"
#include "app/platform/system.h"
#include "models/core/error.h"
#include "models/core/text.h"

#include <QFileInfo>
#include <QProcess>

namespace joinwatch {
namespace {

constexpr int parserTimeLimitMs = 10'000;

QStringList clientGroups()
{
    return {"client", "client-server", "client-mariadb", "mysql", "mariadb-client"};
}

QStringList runOptionParser(const QStringList &arguments)
{
    QProcess parser;
    parser.start(QStringLiteral("my_print_defaults"), arguments, QIODevice::ReadOnly);
    if (!parser.waitForStarted()) {
        throw Error(Text::tr("Option files are read with my_print_defaults, which is not installed. It comes with the "
                             "mysql client; on Debian, in mariadb-client-core."));
    }
    if (!parser.waitForFinished(parserTimeLimitMs)) {
        throw Error(Text::tr("The option file could not be read: my_print_defaults did not finish."));
    }
    // It skips a world-writable file with only a warning, and that file may be the one that asks for TLS.
    const QString complaint = QString::fromLocal8Bit(parser.readAllStandardError()).section(u'\n', 0, 0);
    if (parser.exitStatus() != QProcess::NormalExit || parser.exitCode() != 0 || !complaint.isEmpty()) {
        throw Error(Text::tr("The option file could not be read: %1").arg(complaint));
    }
    // A value can hold line breaks, so only a line that starts with two dashes starts an option.
    const QString printed = u'\n' + QString::fromUtf8(parser.readAllStandardOutput()) + QStringLiteral("--");
    return printed.split(QStringLiteral("\n--"), Qt::SkipEmptyParts);
}

ClientOptions byPlainName(const QStringList &listed)
{
    ClientOptions options;
    for (const QString &option : listed) {
        QString name = option.section(u'=', 0, 0).replace(u'_', u'-').toLower();
        if (name.startsWith(u"loose-")) {
            name = name.section(u'-', 1);
        }
        if (name.startsWith(u"skip-") || name.startsWith(u"disable-")) {
            options.insert(name.section(u'-', 1), QStringLiteral("0"));
        } else if (name.startsWith(u"enable-")) {
            options.insert(name.section(u'-', 1), QStringLiteral("1"));
        } else if (option.contains(u'=')) {
            options.insert(name, option.section(u'=', 1));
        } else if (name == u"password") {
            options.remove(name); // Alone, it means "ask me".
        } else {
            options.insert(name, QStringLiteral("1"));
        }
    }
    return options;
}

ClientOptions readWithClientsParser(const QString &path)
{
    QStringList arguments = clientGroups();
    if (!path.isEmpty()) {
        arguments.prepend(QStringLiteral("--defaults-file=") + path);
    }
    ClientOptions options = byPlainName(runOptionParser(arguments));
    // Oracle's build masks passwords unless given --show, which MariaDB's build refuses.
    if (options.value(QStringLiteral("password")) == u"*****") {
        arguments.insert(path.isEmpty() ? 0 : 1, QStringLiteral("--show"));
        options = byPlainName(runOptionParser(arguments));
    }
    return options;
}

ClientOptions readOnWindows(const QString &path)
{
    if (!path.isEmpty()) {
        return byPlainName(optionsInFile(path, clientGroups()));
    }
    const QString windows = qEnvironmentVariable("WINDIR");
    QStringList listed;
    for (const QString &file : QStringList{windows + "/my.ini", windows + "/my.cnf", "C:/my.ini", "C:/my.cnf"}) {
        if (QFileInfo::exists(file)) {
            listed += optionsInFile(file, clientGroups());
        }
    }
    return byPlainName(listed);
}

} // namespace

ClientOptions readClientOptions(const QString &path)
{
    return platform::isWindows ? readOnWindows(path) : readWithClientsParser(path);
}

} // namespace joinwatch
