#include "app/search/alibaba/credentials.h"

#include "app/search/search_error.h"
#include "models/core/text.h"

#include <QDir>
#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace joinwatch::alibaba {
namespace {

using namespace Qt::StringLiterals;

constexpr qint64 largestConfigFile = 1'000'000;

std::optional<Credentials> fromEnvironment(const QProcessEnvironment &environment)
{
    const Credentials credentials{environment.value(u"ALIBABA_CLOUD_ACCESS_KEY_ID"_s).trimmed(),
                                  environment.value(u"ALIBABA_CLOUD_ACCESS_KEY_SECRET"_s).trimmed(),
                                  environment.value(u"ALIBABA_CLOUD_SECURITY_TOKEN"_s).trimmed(),
                                  Text::tr("the ALIBABA_CLOUD_* variables")};
    if (credentials.accessKeyId.isEmpty() != credentials.accessKeySecret.isEmpty()) {
        throw Error(Text::tr("Only one of ALIBABA_CLOUD_ACCESS_KEY_ID and ALIBABA_CLOUD_ACCESS_KEY_SECRET is set."));
    }
    return credentials.accessKeyId.isEmpty() ? std::nullopt : std::optional(credentials);
}

QJsonObject readConfig(const QString &path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error(Text::tr("%1 cannot be read: %2.").arg(path, file.errorString()));
    }
    const QByteArray text = file.read(largestConfigFile + 1);
    if (text.size() > largestConfigFile) {
        throw Error(Text::tr("%1 is over the limit of 1 MB.").arg(path));
    }
    QJsonParseError fault;
    const QJsonDocument config = QJsonDocument::fromJson(text, &fault);
    if (fault.error != QJsonParseError::NoError) {
        const qsizetype line = text.left(fault.offset).count('\n') + 1;
        throw Error(
            Text::tr("%1, line %2, is not valid JSON: %3.").arg(path, QString::number(line), fault.errorString()));
    }
    return config.object();
}

/// An empty name means the current profile.
Credentials fromProfile(const QString &path, const QString &wanted)
{
    const QJsonObject config = readConfig(path);
    const QString name = wanted.isEmpty() ? config[u"current"].toString(u"default"_s) : wanted;
    for (const QJsonValue profile : config[u"profiles"].toArray()) {
        if (profile[u"name"].toString() != name) {
            continue;
        }
        const QString mode = profile[u"mode"].toString();
        const bool isTemporary = mode == u"StsToken";
        if (mode != u"AK" && !isTemporary) {
            throw Error(Text::tr("The profile “%1” in %2 has the mode \"%3\". JoinWatch reads only AK and StsToken "
                                 "profiles: name another, or put temporary keys in the ALIBABA_CLOUD_* variables.")
                            .arg(name, path, mode));
        }
        const Credentials credentials{profile[u"access_key_id"].toString().trimmed(),
                                      profile[u"access_key_secret"].toString().trimmed(),
                                      isTemporary ? profile[u"sts_token"].toString().trimmed() : QString(),
                                      Text::tr("the profile “%1”").arg(name)};
        if (credentials.accessKeyId.isEmpty() || credentials.accessKeySecret.isEmpty()
            || (isTemporary && credentials.securityToken.isEmpty())) {
            throw Error(Text::tr("The profile “%1” in %2 lacks its key id, its secret or its token.").arg(name, path));
        }
        return credentials;
    }
    throw Error(Text::tr("%1 has no profile named “%2”.").arg(path, name));
}

Credentials fromKeychain(const QString &text, const QString &whyNoProfile)
{
    if (text.isEmpty()) {
        const QString none = Text::tr("No Alibaba Cloud AccessKey was found. Set ALIBABA_CLOUD_ACCESS_KEY_ID and "
                                      "ALIBABA_CLOUD_ACCESS_KEY_SECRET, run `aliyun configure`, or enter one.");
        throw SearchError(whyNoProfile.isEmpty() ? none : whyNoProfile, SearchError::Kind::LoginRefused,
                          SearchError::Fault::Secret);
    }
    const Credentials credentials{text.section(u':', 0, 0).trimmed(), text.section(u':', 1).trimmed()};
    if (credentials.accessKeyId.isEmpty() || credentials.accessKeySecret.isEmpty()) {
        throw SearchError(Text::tr("Enter the Alibaba Cloud AccessKey as its id, a colon and its secret."),
                          SearchError::Kind::LoginRefused, SearchError::Fault::Secret);
    }
    return credentials;
}

} // namespace

CredentialPlaces CredentialPlaces::ofUser()
{
    return {QProcessEnvironment::systemEnvironment(), QDir::home().filePath(u".aliyun/config.json"_s)};
}

Credentials findCredentials(const QString &profile, const CredentialPlaces &places, const SecretProvider &keychain,
                            const std::stop_token &stop)
{
    if (!profile.isEmpty()) {
        return fromProfile(places.configFile, profile);
    }
    if (const std::optional<Credentials> credentials = fromEnvironment(places.environment)) {
        return *credentials;
    }

    QString whyNoProfile;
    if (places.environment.value(u"ALIBABA_CLOUD_CLI_PROFILE_DISABLED"_s).toLower() != u"true") {
        if (const QString chosen = places.environment.value(u"ALIBABA_CLOUD_PROFILE"_s); !chosen.isEmpty()) {
            return fromProfile(places.configFile, chosen);
        }
        // Nobody chose the current profile for this job, so a key kept for JoinWatch may stand in for an unusable one.
        try {
            if (QFile::exists(places.configFile)) {
                return fromProfile(places.configFile, {});
            }
        } catch (const Error &error) {
            whyNoProfile = error.message();
        }
    }
    return fromKeychain(keychain ? keychain(stop) : QString(), whyNoProfile);
}

} // namespace joinwatch::alibaba
