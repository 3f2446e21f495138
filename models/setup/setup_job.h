#pragma once

#include "models/setup/finding.h"
#include "models/setup/schema_outline.h"
#include "models/setup/setup_draft.h"

#include <QMetaType>

#include <map>
#include <variant>

namespace joinwatch {

/// Work that the set-up dialog has done for it, since it needs a server or a file.
enum class SetupJob {
    Connect,
    ReadSchema,
    MeasureJoins,
    ReadPasted,
    ListIndexes,
    LearnFields,
    ListApplications,
    Import,
    Check,
    Save
};

struct SetupRequest
{
    SetupJob job = SetupJob::Connect;
    int ticket = 0; ///< A later request for the same job makes this one stale.
    SetupDraft draft;
    bool mayReplace = false; ///< The user has agreed to a SaveQuestion.
};

struct SetupFailure
{
    QString message;
    QString fingerprint; ///< Of a certificate that could be pinned.
    bool loginRefused = false;
    bool needsAuthority = false; ///< Its authority's file would do better than a pin.
    bool needsPlainText = false; ///< The server offers no TLS.
};

struct ServerOutline
{
    QString description; ///< "MySQL 8.4.2 at db-1:3306"
    QStringList databases;
};

struct IndexList
{
    QStringList names;
};

struct LearnedFields
{
    std::vector<QMap<QString, QString>> byRole; ///< Column to field, which is empty if none fits.
    QString obstacle;                           ///< Why nothing could be compared.
};

struct ApplicationList
{
    QStringList names;
};

/// Nothing was saved, because something in the file would be lost.
struct SaveQuestion
{
    QString text;
};

struct SavedPipeline
{
    QString path;
};

struct SetupAnswer
{
    /// The facts are by SetupDraft::joins, ticked or not.
    using Result = std::variant<SetupFailure, ServerOutline, SchemaOutline, std::vector<JoinFacts>, IndexList,
                                LearnedFields, ApplicationList, ImportedLayout, Findings, SaveQuestion, SavedPipeline>;

    SetupJob job = SetupJob::Connect;
    int ticket = 0;
    Result result;
    std::map<QString, QString> acceptedSecrets; ///< By account: the typed one that the job has logged in with.
};

} // namespace joinwatch

Q_DECLARE_METATYPE(joinwatch::SetupRequest)
