#pragma once

#include "app/mysql/login.h"

#include <QSslCertificate>

namespace joinwatch {

struct ServerCertificate
{
    QSslCertificate certificate; ///< Null when the server offers no TLS.
    QString distrust;            ///< Why Login::tlsCa does not vouch for it, whatever its name. Empty if it does.
    bool isForAnotherName = false;
};

/// Starts TLS with a server only to see its certificate, which Connector/C 3.3 does not show.
/// Sends no user name or password. Blocks, ends on the thread's interruption, and throws MysqlError.
ServerCertificate fetchServerCertificate(const Login &login);

} // namespace joinwatch
