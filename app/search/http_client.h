#pragma once

#include "app/search/search_error.h"

#include <QCoreApplication>
#include <QMap>
#include <QUrl>

#include <memory>
#include <stop_token>

class QNetworkAccessManager;

namespace joinwatch {

/// By lower-case name.
using HttpHeaders = QMap<QByteArray, QByteArray>;

struct HttpRequest
{
    QByteArray method = "GET";
    QUrl url;
    HttpHeaders headers;
    QByteArray body;
};

struct HttpReply
{
    int status = 0;
    HttpHeaders headers;
    QByteArray body;
};

/// Whom to trust over HTTPS. With neither set, the system's certificate authorities.
struct TlsTrust
{
    QString caFile;
    QString fingerprint; ///< SHA-256 of the server's certificate, in hex. Replaces every other check.
};

/// Sends one request at a time, within limits of time and size, and follows no redirect. For the thread that made it.
class HttpClient
{
    Q_DECLARE_TR_FUNCTIONS(joinwatch::HttpClient)

public:
    static constexpr qint64 largestReply = 32'000'000;
    static constexpr Seconds defaultTimeout{5};

    HttpClient(TlsTrust trust, Milliseconds timeout, std::stop_token stop);
    ~HttpClient();
    Q_DISABLE_COPY_MOVE(HttpClient)

    /// Blocks, and returns every HTTP status but redirects. Throws Error, at once when `stop` is requested, and
    /// before anything is sent if it cannot be sent as safely as was asked.
    HttpReply send(const HttpRequest &request);
    /// Blocks for that long, or until `stop`.
    void pause(Milliseconds duration) const;

private:
    class Exchange;

    TlsTrust m_trust;
    Milliseconds m_timeout;
    std::stop_token m_stop;
    std::unique_ptr<QNetworkAccessManager> m_network;
};

} // namespace joinwatch
