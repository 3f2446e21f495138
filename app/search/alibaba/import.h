#pragma once

#include "app/search/alibaba/application.h"
#include "app/search/secret_provider.h"

namespace joinwatch::alibaba {

/// A pipeline for the user to confirm. Alibaba Cloud does not say how to reach the database, so the [mysql] section
/// holds only the database's name.
struct Import
{
    Pipeline pipeline;
    QStringList notes; ///< Whole sentences: what was guessed, left out, or is still to be filled in.
};

/// The pipeline file, with the notes as comments at its top.
QByteArray fileOf(const Import &imported);

/// Throws Error when the primary table does not come from MySQL.
Import importOf(const Schema &schema, const SearchSettings &settings);

// These block until they have an answer or `stop`, and throw Error.
// Of `settings` they use the region, profile, endpoint and, to import, the app. For `keychain`, see searchSecretOf().
QStringList listApplications(const SearchSettings &settings, const SecretProvider &keychain,
                             const std::stop_token &stop = {});
Import importApplication(const SearchSettings &settings, const SecretProvider &keychain,
                         const std::stop_token &stop = {});

} // namespace joinwatch::alibaba
