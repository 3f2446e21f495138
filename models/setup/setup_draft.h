#pragma once

#include "models/import/imported_layout.h"
#include "models/setup/join_choices.h"

namespace joinwatch {

/// What was typed into the password fields. None of it is part of a pipeline.
struct TypedSecrets
{
    QString mysqlPassword;
    QString searchPassword;
    QString accessKeyId;
    QString accessKeySecret;
    bool keepInKeychain = false;
};

/// A pipeline while it is being set up. The dialog changes only what the user touches, so no setting is lost.
struct SetupDraft
{
    QString name;
    MysqlSettings mysql;
    JoinChoices joins;
    Limits limits;
    bool isEnforcedChosen = false; ///< Limits::enforced has been set against its default.
    /// The throttles as the file has them, until the moment of editing. Unset for a new pipeline.
    std::optional<EarlierLimits> limitsSoFar;
    bool limitsChangeNow = true; ///< Otherwise a new value corrects the file, and holds for the past too.
    Milliseconds clockOffset{};  ///< The server's clock, which dates that change, less this machine's.
    std::optional<SearchKind> searchKind;
    SearchSettings openSearch; ///< Both kinds are kept, so that a look at the other one loses nothing.
    SearchSettings alibaba{.kind = SearchKind::Alibaba, .probe = false};

    QString pasted; ///< A sync's configuration, to be imported. It is never saved.
    TypedSecrets secrets;
    bool hasKeychain = false;

    QString path; ///< Empty: a file in `defaultFolder`, called after the pipeline.
    QString defaultFolder;
    QString originalPath; ///< Empty for a new pipeline.
    QByteArray originalText;

    /// Leaves paths as they are written. Throws Error as parsePipeline() does.
    static SetupDraft ofFile(const QString &filePath, const QByteArray &text, Time now);

    /// Also moves Limits::enforced to the new kind's default, unless the user has chosen it.
    void setSearchKind(std::optional<SearchKind> kind);

    /// Replaces the tables, and takes the database and any index.
    void take(const ImportedLayout &layout);

    std::optional<SearchSettings> search() const;
    /// It may be incomplete: see mistake().
    Pipeline pipeline() const;
    QString filePath() const;
    /// The pipeline, under the notes of its import.
    QByteArray fileText() const;
    /// Why the file would be refused if it were saved now. Empty if it would not.
    QString mistake() const;
    /// The secret of the chosen search side as Secrets keeps it. Empty if none was typed.
    QString typedSearchSecret() const;
};

} // namespace joinwatch
