#pragma once

#include "app/mysql/connection.h"

namespace joinwatch {

/// The safest setting that works with what a server shows.
struct TlsRemedy
{
    enum class Kind {
        None,      ///< It offers no TLS to a login that is set up to expect it, which may be an attack.
        PlainText, ///< It offers no TLS.
        Verify,
        Authority, ///< It names the host, so its authority's file is all that is missing. That outlasts a renewal.
        Pin,       ///< No authority can vouch for it under this host name, or it has replaced a pinned one.
    };

    Kind kind = Kind::None;
    QString fingerprint; ///< Of its certificate, as tls_fingerprint takes it.
};

/// Looks at the server's certificate. Blocks, and throws MysqlError.
TlsRemedy findTlsRemedy(const Login &login);

/// TLS could not be had as asked, so no user name or password was sent. Retrying does not help, and the server
/// counts each attempt towards max_connect_errors.
class TlsError : public MysqlError
{
public:
    TlsError(const QString &message, TlsRemedy remedy);

    const TlsRemedy &remedy() const { return m_remedy; }

private:
    TlsRemedy m_remedy;
};

/// Whether the login failed only because the server offers no TLS.
bool needsPlainText(const Error &error);

/// Sets a handle's options so that it refuses to log in without the TLS that `login` asks for.
void configureTls(st_mysql *handle, const Login &login);

/// Finds out why Connector/C refused, and throws the TlsError that says so and what to set.
/// A handshake that merely broke off is a plain MysqlError.
[[noreturn]] void throwTlsError(const Login &login, const QString &libraryMessage);

} // namespace joinwatch
