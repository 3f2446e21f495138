#pragma once

#include "app/mysql/connection.h"

namespace joinwatch {

/// TLS could not be had as asked, so no user name or password was sent. Retrying does not help, and the server
/// counts each attempt towards max_connect_errors.
class TlsError : public MysqlError
{
public:
    TlsError(const QString &message, QString fingerprint);

    /// That of the certificate which the server showed, as tls_fingerprint takes it. Empty if it showed none.
    const QString &fingerprint() const { return m_fingerprint; }

private:
    QString m_fingerprint;
};

/// Sets a handle's options so that it refuses to log in without the TLS that `login` asks for.
void configureTls(st_mysql *handle, const Login &login);

/// Finds out why Connector/C refused, and throws the TlsError that says so and what to set.
/// A handshake that merely broke off is a plain MysqlError.
[[noreturn]] void throwTlsError(const Login &login, const QString &libraryMessage);

} // namespace joinwatch
