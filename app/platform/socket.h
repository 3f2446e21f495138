#pragma once

#include <QtGlobal>

#include <chrono>

namespace joinwatch::platform {

enum class Transfer { Read, Write };
enum class Readiness { Ready, NotYet, Failed };

/// Unless the socket is ready, errno says why. It may give NotYet before the time is up.
Readiness waitForSocket(qintptr socket, Transfer transfer, std::chrono::milliseconds longest);

/// A hold on a socket that stays valid when its owner closes it, and its number is reused.
class SocketHold
{
public:
    explicit SocketHold(qintptr socket);
    ~SocketHold();
    Q_DISABLE_COPY_MOVE(SocketHold)

    /// Ends the read that another thread is blocked in, and all later ones.
    void endReads() const;

private:
    qintptr m_duplicate;
};

} // namespace joinwatch::platform
