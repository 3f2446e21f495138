#include "models/setup/setup_draft.h"

#include "models/core/error.h"
#include "models/core/text.h"
#include "models/pipeline/pipeline_file.h"
#include "models/pipeline/pipeline_keys.h"

#include <QRegularExpression>

namespace joinwatch {

SetupDraft SetupDraft::ofFile(const QString &filePath, const QByteArray &text, Time now)
{
    const Pipeline pipeline = parsePipeline(text, {.fileName = filePath});
    SetupDraft draft{.name = pipeline.name,
                     .mysql = pipeline.mysql,
                     .joins = choicesOf(pipeline.roles),
                     .limits = pipeline.limits,
                     .limitsSoFar = EarlierLimits{now, pipeline.limits.combinedTps, pipeline.limits.triggeredTps},
                     .path = filePath,
                     .originalPath = filePath,
                     .originalText = text};
    if (pipeline.search) {
        draft.searchKind = pipeline.search->kind;
        (draft.searchKind == SearchKind::Alibaba ? draft.alibaba : draft.openSearch) = *pipeline.search;
    }
    return draft;
}

void SetupDraft::setSearchKind(std::optional<SearchKind> kind)
{
    isEnforcedChosen |= limits.enforced != keys::enforcedByDefault(search());
    searchKind = kind;
    if (!isEnforcedChosen) {
        limits.enforced = keys::enforcedByDefault(search());
    }
}

void SetupDraft::take(const ImportedLayout &layout)
{
    joins = choicesOf(layout.pipeline.roles);
    joins.front().notes = layout.notes;
    mysql.database = layout.pipeline.mysql.database;
    name = name.isEmpty() ? layout.pipeline.name : name;
    openSearch.index = layout.index.isEmpty() ? openSearch.index : layout.index;
}

std::optional<SearchSettings> SetupDraft::search() const
{
    if (!searchKind) {
        return std::nullopt;
    }
    return searchKind == SearchKind::Alibaba ? alibaba : openSearch;
}

Pipeline SetupDraft::pipeline() const
{
    const QString primary = joins.empty() ? QString() : joins.front().role.table;
    Limits dated = limits;
    // A change that the file dates in the future is still to come, so it is simply corrected.
    if (limitsSoFar && limitsChangeNow && (dated.earlier.empty() || dated.earlier.back().until < limitsSoFar->until)
        && *limitsSoFar != EarlierLimits{limitsSoFar->until, limits.combinedTps, limits.triggeredTps}) {
        dated.earlier.push_back(*limitsSoFar);
    }
    return {.name = name.isEmpty() ? (mysql.database + u' ' + primary).trimmed() : name,
            .mysql = mysql,
            .roles = chosenRoles(joins),
            .limits = dated,
            .search = search()};
}

QString SetupDraft::filePath() const
{
    static const QRegularExpression separators(QStringLiteral(R"([^\p{L}\p{N}]+)"));
    if (!path.isEmpty()) {
        return path;
    }
    const QString words = pipeline().name.toLower().split(separators, Qt::SkipEmptyParts).join(u'-');
    return defaultFolder + u'/' + (words.isEmpty() ? QStringLiteral("pipeline") : words) + ".toml";
}

QByteArray SetupDraft::fileText() const
{
    return fileOf({pipeline(), joins.empty() ? QStringList() : joins.front().notes});
}

QString SetupDraft::mistake() const
{
    if (joins.empty()) {
        return Text::tr("Pick the primary table first.");
    }
    try {
        parsePipeline(writePipeline(pipeline()), {});
        return {};
    } catch (const Error &error) {
        // It starts with the line of a file that the user has not seen.
        return error.message().section(QStringLiteral(": "), 1);
    }
}

QString SetupDraft::typedSearchSecret() const
{
    if (searchKind == SearchKind::Alibaba) {
        return secrets.accessKeySecret.isEmpty() ? QString() : secrets.accessKeyId + u':' + secrets.accessKeySecret;
    }
    return searchKind ? secrets.searchPassword : QString();
}

} // namespace joinwatch
