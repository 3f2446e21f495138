#pragma once

#include "tests/lab/mysql_server.h"

#include <QProcess>

namespace joinwatch::test {

/// The server's own command-line client, running a script as root.
class MysqlClient
{
public:
    MysqlClient(const lab::MysqlServer &server, const QByteArray &script)
    {
        m_process.start(server.flavour() == lab::Flavour::MySql ? lab::MysqlServer::toolPath("mysql") : "mariadb",
                        {"--no-defaults", "--user=root", "--socket=" + server.socketPath()});
        m_process.write(script);
        m_process.closeWriteChannel();
    }

    /// Also feeds it, so call it until it gives true.
    bool endsWithin(int patienceMs)
    {
        return m_process.waitForFinished(patienceMs) || m_process.state() == QProcess::NotRunning;
    }

    /// Waits for the end. Empty if all went well.
    QString errors()
    {
        const bool succeeds =
            endsWithin(60'000) && m_process.error() != QProcess::FailedToStart && m_process.exitCode() == 0;
        return succeeds ? QString()
                        : m_process.errorString() + ": " + QString::fromUtf8(m_process.readAllStandardError());
    }

private:
    QProcess m_process;
};

} // namespace joinwatch::test
