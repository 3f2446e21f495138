#pragma once

#include "app/search/http_client.h"

class QDateTime;

namespace joinwatch::opensearch {

struct AwsKey
{
    QByteArray id;
    QByteArray secret;
    QByteArray sessionToken; ///< For temporary keys.

    /// From AWS_ACCESS_KEY_ID and its companions. It never asks a metadata service. Throws SearchError.
    static AwsKey fromEnvironment();
};

/// Adds the headers of Amazon's Signature Version 4, for a domain or, going by the host, a serverless collection.
void signForAws(HttpRequest &request, const AwsKey &key, const QString &region, const QDateTime &now);

} // namespace joinwatch::opensearch
