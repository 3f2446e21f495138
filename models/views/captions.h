#pragma once

#include "models/analysis/status.h"
#include "models/views/tone.h"

#include <QString>

#include <optional>
#include <vector>

namespace joinwatch {

struct Scene;

struct SourceCaption
{
    QString text;
    Tone tone = Tone::Unknown;
    QString explanation;
};

/// Whether each source is live, and how old its data is.
SourceCaption mysqlCaption(const Scene &scene);
SourceCaption searchCaption(const Scene &scene);

/// The range with its zone, the method, and whether the counts are complete.
QString rangeCaption(const Scene &scene);
/// JoinWatch's own load on MySQL. Empty when it is not connected.
QString loadCaption(const Scene &scene);
QString limitsCaption(const Scene &scene);
/// Adds what happens over the limit.
QString definitionWithEffect(const QString &definition, LimitKind limit);

/// Something that the DBA should know beside the verdict, and may be able to act on.
struct DashboardNotice
{
    enum class Action {
        None,
        Dismiss,
        CancelLookBack,
        LookFurtherBack,
        MysqlPassword,
        SearchPassword,
        Doctor,
        AllowPlainText
    };

    QString text;
    Tone tone = Tone::Neutral;
    Action action = Action::None;
    std::optional<double> progress;

    /// It is a warning, or there is something to do about it. The others take no line until they are asked for.
    bool isPressing() const { return tone != Tone::Neutral || (action != Action::None && action != Action::Dismiss); }
    bool operator==(const DashboardNotice &) const = default;
};

/// For its button. Empty for None.
QString labelOf(DashboardNotice::Action action);

/// The thing to do now, where the verdict is that a source cannot be read.
std::optional<DashboardNotice> remedyOf(const Scene &scene);
/// The most pressing first. They do not repeat the remedy.
std::vector<DashboardNotice> noticesOf(const Scene &scene);

} // namespace joinwatch
