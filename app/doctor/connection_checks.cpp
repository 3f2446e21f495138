#include "app/doctor/checks.h"
#include "app/login/resolve_login.h"
#include "app/mysql/tls.h"
#include "models/core/format.h"
#include "models/core/text.h"

#include <errmsg.h>
#include <mysqld_error.h>

namespace joinwatch::doctor {
namespace {

constexpr unsigned secureTransportRequired = 3159;

/// Prescribes only what can work with the certificate that the server shows.
Finding withTlsFix(Finding finding, const TlsRemedy &remedy)
{
    switch (remedy.kind) {
    case TlsRemedy::Kind::None:
        break;
    case TlsRemedy::Kind::PlainText:
        finding.advice =
            Text::tr("Every changed row then crosses the network in plain text. To agree, set under [mysql]:");
        finding.fix = tomlSetting("tls", "off");
        break;
    case TlsRemedy::Kind::Verify:
        finding.advice = Text::tr("In the pipeline, under [mysql]:");
        finding.fix = tomlSetting("tls", "verify");
        break;
    case TlsRemedy::Kind::Authority:
        finding.advice = Text::tr("Save the authority's certificate as ca.pem beside the pipeline. A cloud console "
                                  "offers it for download. Then set under [mysql]:");
        finding.fix = tomlSetting("tls", "verify") + u'\n' + tomlSetting("tls_ca", "ca.pem");
        break;
    case TlsRemedy::Kind::Pin:
        finding.advice = Text::tr("On the server, `openssl x509 -noout -fingerprint -sha1 -in server-cert.pem` "
                                  "shows its fingerprint. If that is the same, set under [mysql]:");
        finding.fix = tomlSetting("tls", "pinned") + u'\n' + tomlSetting("tls_fingerprint", remedy.fingerprint);
        break;
    }
    return finding;
}

/// For a login that has not looked at the server's certificate.
TlsRemedy remedyIfReachable(const Login &login)
{
    try {
        return login.socket.isEmpty() ? findTlsRemedy(login) : TlsRemedy();
    } catch (const MysqlError &) {
        return {}; // The finding stands without a fix.
    }
}

Finding checkPlainText(const Login &login)
{
    const QString topic = Text::tr("TLS");
    if (!login.socket.isEmpty() || isLoopbackHost(login.host)) {
        return {Level::Ok, topic, Text::tr("Off, on a connection within this machine.")};
    }
    const QString text = Text::tr("Off, so every changed row crosses the network in plain text.");
    const TlsRemedy remedy = remedyIfReachable(login);
    if (remedy.kind == TlsRemedy::Kind::PlainText) {
        return {Level::Note, topic, text,
                Text::tr("The server offers no TLS, and turning it on restarts a cloud instance. Outside a network "
                         "that you trust, use an SSH tunnel.")};
    }
    return withTlsFix({Level::Warning, topic, text}, remedy);
}

Finding explainMysqlError(const MysqlError &error, const Login &login)
{
    Finding finding{Level::Problem, Text::tr("Connection"), error.message()};
    if (error.isLoginRefused()) {
        finding.advice = Text::tr("Check the user and the password. If they are right, this shows from which hosts the "
                                  "account may log in, and whether it needs TLS or a client certificate:");
        finding.fix = QStringLiteral("SELECT user, host, plugin, ssl_type FROM mysql.user;");
    } else if (error.code() == secureTransportRequired) {
        finding = withTlsFix(finding, remedyIfReachable(login));
    } else if (error.code() == ER_HOST_IS_BLOCKED) {
        finding.advice = Text::tr("As an administrator, run:");
        finding.fix = QStringLiteral("TRUNCATE TABLE performance_schema.host_cache;");
    } else if (error.code() == CR_CONNECTION_ERROR || error.code() == CR_CONN_HOST_ERROR
               || error.code() == CR_UNKNOWN_HOST) {
        finding.advice = Text::tr("Check host, port or socket under [mysql], that the server runs, and that its "
                                  "firewall or allow list admits this machine. Otherwise, use an SSH tunnel.");
    }
    return finding;
}

Finding checkTls(Connection &connection, const Login &login)
{
    const QString topic = Text::tr("TLS");
    const QString protocol =
        QString::fromUtf8(connection.rows("SHOW SESSION STATUS LIKE 'Ssl_version'").value(0).value(1));
    if (protocol.isEmpty()) {
        return checkPlainText(login);
    }
    if (login.tls == TlsMode::Pinned) {
        return {Level::Ok, topic, Text::tr("%1, with the pinned certificate.").arg(protocol)};
    }
    if (login.certificateCheck == CertificateCheck::None) {
        const QString text = Text::tr("%1, but the option file has the server's certificate go unchecked.");
        Login checking = login;
        checking.certificateCheck = CertificateCheck::Identity;
        return withTlsFix({Level::Note, topic, text.arg(protocol)}, remedyIfReachable(checking));
    }
    return {Level::Ok, topic, Text::tr("%1, with a verified certificate.").arg(protocol)};
}

} // namespace

Finding explainFailedLogin(const Login &login)
{
    try {
        throw;
    } catch (const TlsError &error) {
        return withTlsFix({Level::Problem, Text::tr("TLS"), error.message()}, error.remedy());
    } catch (const MysqlError &error) {
        return explainMysqlError(error, login);
    } catch (const Error &error) {
        return {Level::Problem, Text::tr("Connection"), error.message()};
    }
}

Findings checkConnection(Connection &connection, const Login &login)
{
    const QString reached = Text::tr("%1 at %2, as %3.").arg(connection.version().text(), login.address(), login.user);
    return {{Level::Ok, Text::tr("Connection"), reached}, checkTls(connection, login)};
}

Findings checkClock(Connection &connection)
{
    constexpr Seconds tolerated{2};
    // A slow answer makes the server seem behind, so the greater of two readings is the better one.
    const Milliseconds first = readClockOffset(connection);
    const Milliseconds offset = std::max(first, readClockOffset(connection));
    if (std::chrono::abs(offset) <= tolerated) {
        return {{Level::Ok, Text::tr("Clock"), Text::tr("The server's clock agrees with this machine's.")}};
    }
    const QString text = offset > Seconds::zero() ? Text::tr("The server's clock is %1 ahead of this machine's.")
                                                  : Text::tr("The server's clock is %1 behind this machine's.");
    return {{Level::Note, Text::tr("Clock"), text.arg(formatDuration(std::chrono::abs(offset))),
             Text::tr("JoinWatch goes by the server's clock, so its times will differ from other tools'. On the "
                      "machine that is wrong, run:"),
             QString::fromLatin1(setClockCommand)}};
}

} // namespace joinwatch::doctor
