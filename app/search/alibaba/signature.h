#pragma once

#include "app/search/alibaba/credentials.h"
#include "app/search/http_client.h"

namespace joinwatch::alibaba {

/// All that a signature covers. A body is covered through the header that holds its hash.
struct Call
{
    QByteArray method = "GET";
    QStringList path; ///< Its segments, not encoded.
    QMap<QString, QString> query;
    HttpHeaders headers;
};

/// The path and query, encoded exactly as they are signed.
QByteArray resourceOf(const Call &call);

/// The Authorization header for the management API and CloudMonitor (ACS3-HMAC-SHA256).
/// The call must hold its host and x-acs-* headers, x-acs-content-sha256 among them.
QByteArray acs3Authorization(const Call &call, const Credentials &credentials);

/// The Authorization header for the search API. The call must hold its date, content-type and x-opensearch-* headers.
QByteArray searchAuthorization(const Call &call, const Credentials &credentials);

} // namespace joinwatch::alibaba
