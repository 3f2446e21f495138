#pragma once

#include "tests/lab/http_client.h"

#include <QTemporaryDir>

#include <memory>

namespace joinwatch::lab {

class ChildProcess;

/// A throwaway single node on a loopback port, without TLS or login. It is ready when constructed.
/// JOINWATCH_LAB_OPENSEARCH chooses the version: 2.19 or 3.5 (the default).
class OpenSearchServer
{
public:
    OpenSearchServer();
    ~OpenSearchServer();
    Q_DISABLE_COPY_MOVE(OpenSearchServer)

    static bool isInstalled();

    /// Starts it again after kill(), on the same port and data.
    void start();
    void kill();

    quint16 port() const { return m_port; }
    QString url() const { return QString("http://127.0.0.1:%1").arg(m_port); }
    qint64 pid() const;

    /// Throws unless the status is 2xx. Use httpRequest() to see a failure.
    QJsonObject request(const QByteArray &method, const QByteArray &path, const QByteArray &body = {}) const;

private:
    void createHome() const;

    quint16 m_port;
    QTemporaryDir m_home;
    std::unique_ptr<ChildProcess> m_process;
};

} // namespace joinwatch::lab
