#include "app/platform/socket.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

namespace joinwatch::platform {

Readiness waitForSocket(qintptr socket, Transfer transfer, std::chrono::milliseconds longest)
{
    pollfd waiting{.fd = static_cast<int>(socket),
                   .events = static_cast<short>(transfer == Transfer::Read ? POLLIN : POLLOUT)};
    const int ready = poll(&waiting, 1, static_cast<int>(longest.count()));
    if (ready == 0 || (ready < 0 && errno == EINTR)) {
        errno = ETIMEDOUT;
        return Readiness::NotYet;
    }
    return ready > 0 ? Readiness::Ready : Readiness::Failed;
}

SocketHold::SocketHold(qintptr socket)
    : m_duplicate(fcntl(static_cast<int>(socket), F_DUPFD_CLOEXEC, 0))
{}

SocketHold::~SocketHold()
{
    close(static_cast<int>(m_duplicate));
}

void SocketHold::endReads() const
{
    shutdown(static_cast<int>(m_duplicate), SHUT_RD);
}

} // namespace joinwatch::platform
