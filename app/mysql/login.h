#pragma once

#include "models/pipeline/pipeline.h"

namespace joinwatch {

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

    QString address() const { return socket.isEmpty() ? QStringLiteral("%1:%2").arg(host).arg(port) : socket; }
};

} // namespace joinwatch
