#include "ui/setup/settings_pages.h"

#include "models/core/error.h"
#include "models/core/text.h"
#include "ui/setup/settings_form.h"
#include "ui/theme/drawing.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QRegularExpression>

namespace joinwatch {
namespace {

QWidget *newPair(QBoxLayout::Direction direction, QWidget *first, QWidget *second)
{
    auto *page = new QWidget;
    auto *layout = new QBoxLayout(direction, page);
    layout->setContentsMargins({});
    layout->setSpacing(panelGap);
    layout->addWidget(first, 1);
    layout->addWidget(second, 1);
    return page;
}

std::optional<quint16> portIn(const QString &text)
{
    if (!text.isEmpty() && text.toUShort() == 0) {
        throw Error(Text::tr("This must be a number from 1 to 65535."));
    }
    return text.isEmpty() ? std::nullopt : std::optional(text.toUShort());
}

void addAddressFields(SettingsForm &form, MysqlSettings &mysql)
{
    QLineEdit *host = form.addText(Text::tr("Host"), mysql.host, Text::tr("As in ~/.my.cnf, or else localhost"));
    QLineEdit *port = form.addField(
        Text::tr("Port"), QStringLiteral("3306"),
        [&mysql] { return mysql.port ? QString::number(*mysql.port) : QString(); },
        [&mysql](const QString &text) { mysql.port = portIn(text); });

    // Consoles give the address as host:port.
    QObject::connect(host, &QLineEdit::editingFinished, port, [host, port, &mysql] {
        static const QRegularExpression withPort(QStringLiteral(R"(\A(?|([^:]+)|\[(.+)\]):(\d+)\z)"));
        if (const QRegularExpressionMatch match = withPort.match(mysql.host); match.hasMatch()) {
            mysql.host = match.captured(1);
            host->setText(mysql.host);
            port->selectAll();
            port->insert(match.captured(2));
        }
    });
}

SettingsForm *newServerForm(SetupDraft &draft)
{
    MysqlSettings &mysql = draft.mysql;
    auto *form = new SettingsForm(Text::tr("MySQL or MariaDB server"));
    addAddressFields(*form, mysql);
    form->addText(Text::tr("User"), mysql.user);
    form->addSecret(Text::tr("Password"), draft.secrets.mysqlPassword, Text::tr("Never written to the pipeline"))
        ->setObjectName(QStringLiteral("mysqlPassword"));
    addKeychainSwitch(*form, draft.secrets.keepInKeychain, draft.hasKeychain);
    form->addNote(Text::tr("JoinWatch only reads. The account needs SELECT on the watched tables, REPLICATION SLAVE "
                           "and REPLICATION CLIENT. The last step checks them, and shows the GRANT for any that is "
                           "missing."));
    return form;
}

SettingsForm *newLoginOptionsForm(MysqlSettings &mysql)
{
    auto *form = new SettingsForm(Text::tr("Only if you need them"));
    form->addFile(Text::tr("Option file"), mysql.optionFile, QStringLiteral("~/.my.cnf"));
    form->addText(Text::tr("Socket"), mysql.socket, Text::tr("In place of host and port"));
    form->addText(Text::tr("Password variable"), mysql.passwordEnv, Text::tr("Its name in the environment"));
    const QStringList modes{Text::tr("Verify, unless the server is local"), Text::tr("Verify"),
                            Text::tr("Pinned certificate"), Text::tr("Off")};
    form->addChoice(
        Text::tr("TLS"), modes, [&mysql] { return mysql.tls ? static_cast<int>(*mysql.tls) + 1 : 0; },
        [&mysql](int index) {
            mysql.tls = index == 0 ? std::nullopt : std::optional(static_cast<TlsMode>(index - 1));
        });
    form->addFile(Text::tr("CA certificate"), mysql.tlsCa, Text::tr("The system's"));
    form->addText(Text::tr("Pinned fingerprint"), mysql.tlsFingerprint, Text::tr("SHA-1 or SHA-256"));
    form->addFile(Text::tr("Client certificate"), mysql.tlsCert);
    form->addFile(Text::tr("Client key"), mysql.tlsKey);
    return form;
}

} // namespace

QWidget *newConnectPage(SetupDraft &draft)
{
    return newPair(QBoxLayout::LeftToRight, newServerForm(draft), newLoginOptionsForm(draft.mysql));
}

QWidget *newLimitsPage(SetupDraft &draft)
{
    constexpr double megabyte = 1e6;
    Limits &limits = draft.limits;
    auto *limitsForm = new SettingsForm(Text::tr("Sync limits"));
    limitsForm->addNumber(Text::tr("Combined changes, TPS"), limits.combinedTps);
    limitsForm->addNumber(Text::tr("Triggered writes, TPS"), limits.triggeredTps);
    if (draft.limitsSoFar) {
        limitsForm->addSwitch(Text::tr("A change to these two holds from now, not for the past"),
                              draft.limitsChangeNow);
    }
    limitsForm->addNumber(Text::tr("Fan-out N"), limits.fanout);
    limitsForm->addNumber(Text::tr("Source volume, MB/s"), limits.sourceBytesPerSecond, megabyte);
    limitsForm->addNumber(Text::tr("Engine writes, MB/s"), limits.engineBytesPerSecond, megabyte);
    limitsForm->addNumber(Text::tr("Writer's capacity, TPS"), limits.capacityTps,
                          Text::tr("Unknown: a range is assumed"));
    limitsForm->addSwitch(Text::tr("The sync really throttles at these limits"), limits.enforced);
    limitsForm->addNote(
        Text::tr("The defaults are Alibaba Cloud's; change them when a ticket has. If the sync does not "
                 "throttle, a limit gives at most a warning."));

    MysqlSettings &mysql = draft.mysql;
    auto *countingForm = new SettingsForm(Text::tr("Counting"));
    const QStringList methods{Text::tr("Binlog, or else counters"), Text::tr("Binlog only: exact"),
                              Text::tr("Counters only: estimated")};
    countingForm->addChoice(
        Text::tr("Method"), methods, [&mysql] { return static_cast<int>(mysql.method); },
        [&mysql](int index) { mysql.method = static_cast<Method>(index); });
    countingForm->addSwitch(Text::tr("Take a census of the fan-out of all keys"), mysql.census);
    countingForm->addNote(Text::tr("The census is a paced walk along each join's index, which yields when the server "
                                   "is busy. The fan-out histogram needs it; the rates do not."));

    auto *delayForm = new SettingsForm(Text::tr("How far search may be behind"));
    delayForm->addNumber(Text::tr("Warning after, s"), limits.delayWarningSeconds);
    delayForm->addNumber(Text::tr("Critical after, s"), limits.delayCriticalSeconds);
    delayForm->addNote(
        Text::tr("For measured and modelled delay alike. The index's refresh interval is allowed on top."));
    return newPair(QBoxLayout::LeftToRight, limitsForm, newPair(QBoxLayout::TopToBottom, delayForm, countingForm));
}

} // namespace joinwatch
