#include "app/login/option_file.h"

#include "models/core/error.h"
#include "models/core/text.h"

#include <QProcess>

namespace joinwatch {
namespace {

constexpr int parserTimeLimitMs = 10'000;

QString runOptionParser(const QStringList &arguments)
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
    return QString::fromUtf8(parser.readAllStandardOutput());
}

ClientOptions parsePrintedOptions(const QString &printed)
{
    ClientOptions options;
    // A value can hold line breaks, so only a line that starts with two dashes starts an option.
    const QString separator = QStringLiteral("\n--");
    const QStringList lines = (u'\n' + printed + separator.mid(1)).split(separator, Qt::SkipEmptyParts);
    for (const QString &option : lines) {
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

} // namespace

ClientOptions readClientOptions(const QString &path)
{
    QStringList arguments{QStringLiteral("client"), QStringLiteral("client-server"), QStringLiteral("client-mariadb"),
                          QStringLiteral("mysql"), QStringLiteral("mariadb-client")};
    if (!path.isEmpty()) {
        arguments.prepend(QStringLiteral("--defaults-file=") + path);
    }
    ClientOptions options = parsePrintedOptions(runOptionParser(arguments));
    // Oracle's build masks passwords unless given --show, which MariaDB's build refuses.
    if (options.value(QStringLiteral("password")) == u"*****") {
        arguments.insert(path.isEmpty() ? 0 : 1, QStringLiteral("--show"));
        options = parsePrintedOptions(runOptionParser(arguments));
    }
    return options;
}

} // namespace joinwatch
