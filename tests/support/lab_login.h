#pragma once

#include "app/mysql/login.h"
#include "tests/lab/mysql_server.h"

namespace joinwatch::test {

/// The monitor account of the lab server, or proxy, on this port.
inline Login labLogin(quint16 port, TlsMode tls = TlsMode::Off)
{
    return {.host = lab::MysqlServer::host,
            .port = port,
            .user = lab::MysqlServer::monitorUser,
            .password = lab::MysqlServer::monitorPassword,
            .tls = tls};
}

} // namespace joinwatch::test
