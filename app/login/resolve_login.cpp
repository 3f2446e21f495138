#include "app/login/resolve_login.h"

#include "app/login/option_file.h"
#include "app/mysql/connection.h"
#include "app/platform/system.h"
#include "models/core/text.h"

#include <QDir>
#include <QHostAddress>

#include <mariadb_version.h>

namespace joinwatch {
namespace {

using namespace Qt::StringLiterals;

QString firstGiven(const QStringList &candidates)
{
    const auto given = std::ranges::find_if_not(candidates, &QString::isEmpty);
    return given == candidates.end() ? QString() : *given;
}

bool isLocalhost(const QString &host)
{
    return host.compare(u"localhost", Qt::CaseInsensitive) == 0;
}

/// ~/.my.cnf, for a pipeline that does not name it. Unlike the client, this never lends one account's password to
/// another.
ClientOptions homeOptionsFor(const MysqlSettings &settings)
{
    const QString path = QDir::home().filePath(u".my.cnf"_s);
    if (!QFileInfo::exists(path)) {
        return {};
    }
    ClientOptions options = readClientOptions(path);
    const QString host = options.value(u"host"_s, settings.host);
    const bool bothLocal = isLoopbackHost(host) && (settings.host.isEmpty() || isLoopbackHost(settings.host));
    if (host.compare(settings.host, Qt::CaseInsensitive) != 0 && !bothLocal) {
        return {};
    }
    if (!settings.user.isEmpty() && options.value(u"user"_s, settings.user) != settings.user) {
        options.remove(u"password"_s);
    }
    return options;
}

ClientOptions optionsFor(const MysqlSettings &settings)
{
    if (!settings.optionFile.isEmpty() || (settings.host.isEmpty() && settings.socket.isEmpty())) {
        return readClientOptions(expandHome(settings.optionFile));
    }
    const bool isComplete = !settings.user.isEmpty() && !settings.passwordEnv.isEmpty();
    return isComplete ? ClientOptions() : homeOptionsFor(settings);
}

quint16 portFrom(const QString &text)
{
    const quint16 port = text.toUShort();
    if (port == 0) {
        throw Error(Text::tr("\"%1\", from the option file or MYSQL_TCP_PORT, is not a port number.").arg(text));
    }
    return port;
}

void resolveAddress(Login &login, const MysqlSettings &settings, const ClientOptions &options)
{
    const QString port = firstGiven({options[u"port"_s], qEnvironmentVariable("MYSQL_TCP_PORT")});
    login.host = firstGiven({settings.host, options[u"host"_s], qEnvironmentVariable("MYSQL_HOST"), u"localhost"_s});
    login.port = settings.port ? *settings.port : portFrom(firstGiven({port, QString::number(MARIADB_PORT)}));
    login.socket = expandHome(settings.socket);

    if (platform::isWindows && !login.socket.isEmpty()) {
        throw Error(
            Text::tr("On Windows, JoinWatch connects by TCP only. Give a host and port in place of the socket."));
    }

    // To the client on Unix, "localhost" means the socket, unless TCP is asked for.
    const bool wantsTcp =
        platform::isWindows || settings.port || options[u"protocol"_s].compare(u"tcp", Qt::CaseInsensitive) == 0;
    if (login.socket.isEmpty() && isLocalhost(login.host) && !wantsTcp) {
        const QString defaultSocket = QStringLiteral(MARIADB_UNIX_ADDR);
        const bool useDefault = port.isEmpty() && options[u"socket"_s].isEmpty() && QFileInfo::exists(defaultSocket);
        login.socket = firstGiven(
            {options[u"socket"_s], qEnvironmentVariable("MYSQL_UNIX_PORT"), useDefault ? defaultSocket : QString()});
    }
}

bool isSwitchedOn(const QString &value)
{
    return !QStringList{u"0"_s, u"off"_s, u"false"_s}.contains(value, Qt::CaseInsensitive);
}

/// The option file's ssl-mode, or the one that its older switches amount to.
QString sslModeOf(const ClientOptions &options, bool overSocket)
{
    if (options.contains(u"ssl-mode"_s)) {
        return options[u"ssl-mode"_s].toUpper();
    }
    if (options.contains(u"ssl"_s) && !isSwitchedOn(options[u"ssl"_s])) {
        return u"DISABLED"_s;
    }
    if (overSocket) {
        return u"PREFERRED"_s;
    }
    const bool hasAuthority = options.contains(u"ssl-ca"_s);
    const QString verify = options[u"ssl-verify-server-cert"_s];
    if (!verify.isEmpty() && isSwitchedOn(verify)) {
        return u"VERIFY_IDENTITY"_s;
    }
    if (hasAuthority) {
        return u"VERIFY_CA"_s;
    }
    if (options.contains(u"ssl"_s) || options.contains(u"ssl-cert"_s)) {
        return verify.isEmpty() ? u"VERIFY_IDENTITY"_s : u"REQUIRED"_s;
    }
    return u"PREFERRED"_s;
}

void applySslMode(Login &login, const QString &mode)
{
    login.tls = TlsMode::Verify;
    if (mode == u"DISABLED") {
        login.tls = TlsMode::Off;
    } else if (mode == u"PREFERRED") {
        // The client would fall back to plain text without a word, so the safe default stands in for it.
        login.tls = !login.socket.isEmpty() || isLoopbackHost(login.host) ? TlsMode::Off : TlsMode::Verify;
    } else if (mode == u"REQUIRED") {
        login.certificateCheck = CertificateCheck::None;
    } else if (mode == u"VERIFY_CA") {
        login.certificateCheck = CertificateCheck::Authority;
    } else if (mode != u"VERIFY_IDENTITY") {
        throw Error(Text::tr("The option file has ssl-mode=%1. Use DISABLED, PREFERRED, REQUIRED, VERIFY_CA or "
                             "VERIFY_IDENTITY.")
                        .arg(mode));
    }
}

void resolveTls(Login &login, const MysqlSettings &settings, const ClientOptions &options)
{
    login.tlsCa = expandHome(firstGiven({settings.tlsCa, options[u"ssl-ca"_s]}));
    login.tlsCert = expandHome(firstGiven({settings.tlsCert, options[u"ssl-cert"_s]}));
    login.tlsKey = expandHome(firstGiven({settings.tlsKey, options[u"ssl-key"_s]}));
    login.tlsFingerprint = settings.tlsFingerprint;
    if (settings.tls) {
        login.tls = *settings.tls;
    } else if (!settings.tlsFingerprint.isEmpty()) {
        login.tls = TlsMode::Pinned;
    } else if (!settings.tlsCa.isEmpty() || !settings.tlsCert.isEmpty()) {
        login.tls = TlsMode::Verify;
    } else {
        applySslMode(login, sslModeOf(options, !login.socket.isEmpty()));
    }
}

QString resolvePassword(const QString &account, const MysqlSettings &settings, const ClientOptions &options,
                        Secrets &secrets)
{
    if (const std::optional<QString> typed = secrets.remembered(account)) {
        return *typed;
    }
    if (!settings.passwordEnv.isEmpty()) {
        return passwordFromEnvironment(settings.passwordEnv);
    }
    if (options.contains(u"password"_s)) {
        return options[u"password"_s];
    }
    if (qEnvironmentVariableIsSet("MYSQL_PWD")) {
        return qEnvironmentVariable("MYSQL_PWD");
    }
    return secrets.find(account, mysqlInterruption()).value_or(QString());
}

Login loginWithoutPassword(const MysqlSettings &settings, const ClientOptions &options)
{
    Login login;
    resolveAddress(login, settings, options);
    resolveTls(login, settings, options);
    login.user = firstGiven({settings.user, options[u"user"_s], qEnvironmentVariable("USER"),
                             qEnvironmentVariable("LOGNAME"), qEnvironmentVariable("USERNAME")});
    return login;
}

} // namespace

Login resolveLogin(const MysqlSettings &settings, Secrets &secrets)
{
    const ClientOptions options = optionsFor(settings);
    Login login = loginWithoutPassword(settings, options);
    login.password = resolvePassword(accountOf(login), settings, options, secrets);
    return login;
}

QString resolveAccount(const MysqlSettings &settings)
{
    return accountOf(loginWithoutPassword(settings, optionsFor(settings)));
}

QString passwordFromEnvironment(const QString &variable)
{
    const QByteArray name = variable.toLocal8Bit();
    if (!qEnvironmentVariableIsSet(name.constData())) {
        throw Error(Text::tr("password_env names the environment variable %1, which is not set. Set it before "
                             "starting JoinWatch, or remove password_env to be asked for the password.")
                        .arg(variable));
    }
    return qEnvironmentVariable(name.constData());
}

bool isLoopbackHost(const QString &host)
{
    return isLocalhost(host) || QHostAddress(host).isLoopback();
}

QString expandHome(const QString &path)
{
    return path == u"~" || QDir::fromNativeSeparators(path).startsWith(u"~/") ? QDir::homePath() + path.mid(1) : path;
}

} // namespace joinwatch
