#pragma once

#include "app/search/alibaba/credentials.h"
#include "app/search/http_client.h"

#include <QJsonObject>

namespace joinwatch::alibaba {

enum class Service { Management, CloudMonitor, Search };

/// Throws SearchError, naming the cause, unless the reply is a success. The three services each fail in their own way.
/// A message never quotes the server's: that can repeat the request, security token and searched keys included.
void checkReply(const HttpReply &reply, const QJsonObject &json, Service service, const SearchSettings &settings,
                const Credentials &credentials);

} // namespace joinwatch::alibaba
