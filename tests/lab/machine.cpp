#include "tests/lab/machine.h"

#include <QDir>
#include <QFile>
#include <QRandomGenerator>
#include <QTcpServer>

#include <unistd.h>

namespace joinwatch::lab {

QString cacheFolder()
{
    // Root's home is closed to the unprivileged user that OpenSearch runs as.
    if (geteuid() == 0) {
        return "/var/cache/joinwatch-lab";
    }
    // Not QStandardPaths, which points elsewhere during tests.
    return qEnvironmentVariable("XDG_CACHE_HOME", QDir::homePath() + "/.cache") + "/joinwatch-lab";
}

QString serversFolder()
{
    return qEnvironmentVariable("JOINWATCH_LAB_SERVERS", cacheFolder());
}

quint16 freePort()
{
    constexpr int firstPort = 12000;
    constexpr int firstEphemeralPort = 32768;
    for (int attempt = 0; attempt < 100; ++attempt) {
        const auto port = static_cast<quint16>(QRandomGenerator::system()->bounded(firstPort, firstEphemeralPort));
        if (QTcpServer().listen(QHostAddress::LocalHost, port)) {
            return port;
        }
    }
    throw LabError("No loopback port is free.");
}

void writeFile(const QString &path, const QByteArray &content)
{
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size()) {
        throw LabError(QString("Cannot write %1: %2").arg(path, file.errorString()));
    }
}

} // namespace joinwatch::lab
