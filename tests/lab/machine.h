#pragma once

#include <QString>

#include <stdexcept>

namespace joinwatch::lab {

/// The lab itself failed: a server did not start, or refused a statement.
class LabError : public std::runtime_error
{
public:
    explicit LabError(const QString &message)
        : std::runtime_error(message.toStdString())
    {}
};

/// The lab's folder in the user's cache.
QString cacheFolder();

/// Where the servers from conda-forge are installed. tests/setup.sh chooses the same folder.
QString serversFolder();

/// A loopback port that nothing listens on, and that no outgoing connection will take while its server is down.
quint16 freePort();

void writeFile(const QString &path, const QByteArray &content);

} // namespace joinwatch::lab
