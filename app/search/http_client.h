#pragma once

#include "app/search/search_error.h"

#include <QMap>
#include <QObject>
#include <QTimer>
#include <QUrl>

#include <optional>

class QNetworkAccessManager;
class QNetworkReply;
class QNetworkRequest;
class QSslError;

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

/// Sends one request at a time, within limits of time and size, and follows no redirect.
class HttpClient : public QObject
{
    Q_OBJECT

public:
    using OnReply = std::function<void(const HttpReply &)>;

    static constexpr qint64 largestReply = 32'000'000;
    static constexpr Seconds defaultTimeout{5};

    HttpClient(TlsTrust trust, Milliseconds timeout, QObject *parent = nullptr);
    ~HttpClient() override;

    /// Replaces the request in flight, if any. `onReply` gets every HTTP status but redirects, and what it throws
    /// goes to `onFailure`. Throws Error when the request cannot be sent as safely as was asked.
    void send(const HttpRequest &request, OnReply onReply, OnFailure onFailure);
    /// Drops the request in flight without an answer.
    void cancel();

private:
    void applyTrust(QNetworkRequest &request) const;
    void checkCertificate(const QList<QSslError> &errors);
    void readBody();
    void complete();
    void fail(const QString &message, SearchError::Kind kind = SearchError::Kind::Passing);
    void fail(const SearchError &error);
    QString server() const;

    TlsTrust m_trust;
    QNetworkAccessManager *m_network;
    QTimer m_deadline{this};
    QNetworkReply *m_reply = nullptr;
    QByteArray m_body;
    std::optional<SearchError> m_certificateProblem;
    OnReply m_onReply;
    OnFailure m_onFailure;
};

} // namespace joinwatch
