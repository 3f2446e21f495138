#pragma once

#include "models/pipeline/pipeline.h"

namespace joinwatch {

/// How much of the server's certificate TlsMode::Verify checks. Only an option file lowers it.
enum class CertificateCheck {
    Identity,  ///< ssl-mode=VERIFY_IDENTITY: who signed it, and the host name in it.
    Authority, ///< ssl-mode=VERIFY_CA
    None,      ///< ssl-mode=REQUIRED
};

/// All that a connection needs, with option files, defaults and the password resolved.
struct Login
{
    QString host;
    quint16 port = 3306;
    QString socket; ///< Used in place of host and port.
    QString user;
    QString password;
    TlsMode tls = TlsMode::Verify;
    QString tlsCa;
    QString tlsFingerprint;
    QString tlsCert;
    QString tlsKey;
    CertificateCheck certificateCheck = CertificateCheck::Identity;

    QString address() const { return socket.isEmpty() ? QStringLiteral("%1:%2").arg(host).arg(port) : socket; }
};

} // namespace joinwatch
