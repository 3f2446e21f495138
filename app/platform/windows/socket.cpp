#include "app/platform/socket.h"

#include <winsock2.h>

#include <cerrno>

namespace joinwatch::platform {
namespace {

/// Connector/C looks for a socket's error in both places.
Readiness withError(Readiness readiness, int error)
{
    WSASetLastError(error);
    errno = error;
    return readiness;
}

SOCKET duplicateOf(SOCKET socket)
{
    WSAPROTOCOL_INFOW protocol{};
    if (WSADuplicateSocketW(socket, GetCurrentProcessId(), &protocol) != 0) {
        return INVALID_SOCKET;
    }
    return WSASocketW(FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO, &protocol, 0,
                      WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
}

} // namespace

// WSAPoll would not report a refused connection before Windows 10 2004.
Readiness waitForSocket(qintptr socket, Transfer transfer, std::chrono::milliseconds longest)
{
    fd_set ready{.fd_count = 1, .fd_array = {static_cast<SOCKET>(socket)}};
    fd_set failed = ready;
    timeval limit{.tv_sec = static_cast<long>(longest.count() / 1000),
                  .tv_usec = static_cast<long>(longest.count() % 1000 * 1000)};
    const bool isRead = transfer == Transfer::Read;
    const int found = select(0, isRead ? &ready : nullptr, isRead ? nullptr : &ready, &failed, &limit);
    if (found == SOCKET_ERROR) {
        return withError(Readiness::Failed, WSAGetLastError());
    }
    if (found == 0) {
        return withError(Readiness::NotYet, WSAETIMEDOUT);
    }
    if (failed.fd_count > 0) {
        int error = 0;
        int size = sizeof error;
        getsockopt(socket, SOL_SOCKET, SO_ERROR, reinterpret_cast<char *>(&error), &size);
        return withError(Readiness::Failed, error);
    }
    return Readiness::Ready;
}

SocketHold::SocketHold(qintptr socket)
    : m_duplicate(static_cast<qintptr>(duplicateOf(socket)))
{}

SocketHold::~SocketHold()
{
    closesocket(m_duplicate);
}

void SocketHold::endReads() const
{
    // On Windows, this fails later reads but does not wake one that is waiting.
    shutdown(m_duplicate, SD_RECEIVE);
    CancelIoEx(reinterpret_cast<HANDLE>(m_duplicate), nullptr);
}

} // namespace joinwatch::platform
