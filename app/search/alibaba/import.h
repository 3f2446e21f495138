#pragma once

#include "app/search/alibaba/application.h"
#include "app/search/secret_provider.h"
#include "models/import/imported_layout.h"

namespace joinwatch::alibaba {

// Alibaba Cloud does not say how to reach the database, so a layout's [mysql] section holds only the database's name.

/// Throws Error when the primary table does not come from MySQL.
ImportedLayout importOf(const Schema &schema, const SearchSettings &settings);

// These block until they have an answer or `stop`, and throw Error.
// Of `settings` they use the region, profile, endpoint and, to import, the app. For `keychain`, see searchSecretOf().
QStringList listApplications(const SearchSettings &settings, const SecretProvider &keychain,
                             const std::stop_token &stop = {});
ImportedLayout importApplication(const SearchSettings &settings, const SecretProvider &keychain,
                                 const std::stop_token &stop = {});

} // namespace joinwatch::alibaba
