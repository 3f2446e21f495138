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

Finding explainMysqlError(const MysqlError &error)
{
    Finding finding{Level::Problem, Text::tr("Connection"), error.message()};
    if (error.isLoginRefused()) {
        finding.advice = Text::tr("Check the user and the password. If they are right, this shows from which hosts the "
                                  "account may log in, and whether it needs TLS or a client certificate:");
        finding.fix = QStringLiteral("SELECT user, host, plugin, ssl_type FROM mysql.user;");
    } else if (error.code() == secureTransportRequired) {
        finding.advice = Text::tr("In the pipeline, under [mysql]:");
        finding.fix = QStringLiteral("tls = \"verify\"");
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
    const QString verifySetting = QStringLiteral("tls = \"verify\"");
    const QString protocol =
        QString::fromUtf8(connection.rows("SHOW SESSION STATUS LIKE 'Ssl_version'").value(0).value(1));
    if (protocol.isEmpty()) {
        if (!login.socket.isEmpty() || isLoopbackHost(login.host)) {
            return {Level::Ok, topic, Text::tr("Off, on a connection within this machine.")};
        }
        return {Level::Warning, topic, Text::tr("Off, so every changed row crosses the network in plain text."),
                Text::tr("In the pipeline, under [mysql]:"), verifySetting};
    }
    if (login.tls == TlsMode::Pinned) {
        return {Level::Ok, topic, Text::tr("%1, with the pinned certificate.").arg(protocol)};
    }
    if (login.certificateCheck == CertificateCheck::None) {
        return {Level::Note, topic,
                Text::tr("%1, but the option file has the server's certificate go unchecked.").arg(protocol),
                Text::tr("In the pipeline, under [mysql]:"), verifySetting};
    }
    return {Level::Ok, topic, Text::tr("%1, with a verified certificate.").arg(protocol)};
}

} // namespace

Finding explainFailedLogin()
{
    try {
        throw;
    } catch (const TlsError &error) {
        Finding finding{Level::Problem, Text::tr("TLS"), error.message()};
        if (!error.fingerprint().isEmpty()) {
            finding.advice = Text::tr("On the server, `openssl x509 -noout -fingerprint -sha1 -in server-cert.pem` "
                                      "shows its fingerprint. If that is the same, set under [mysql]:");
            finding.fix = QStringLiteral("tls = \"pinned\"\ntls_fingerprint = \"%1\"").arg(error.fingerprint());
        }
        return finding;
    } catch (const MysqlError &error) {
        return explainMysqlError(error);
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
