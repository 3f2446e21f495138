#include "models/views/captions.h"

#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"
#include "models/setup/finding.h"
#include "models/views/scene.h"

namespace joinwatch {
namespace {

QString methodCaption(Method method)
{
    if (method == Method::Auto) {
        return {};
    }
    return method == Method::Binlog ? Text::tr("binlog") : Text::tr("counters");
}

struct SourceState
{
    ConnectionState state = ConnectionState::Connecting;
    bool loginRefused = false;
    std::optional<PreciseTime> lastData;
    Seconds overdueAfter{};
};

SourceCaption sourceCaption(const QString &name, const SourceState &source, std::optional<PreciseTime> now)
{
    switch (source.state) {
    case ConnectionState::Connecting:
        return {joinWithDots({name, Text::tr("connecting…")}), Tone::Unknown};
    case ConnectionState::Failed:
        return {joinWithDots({name, source.loginRefused ? Text::tr("login refused") : Text::tr("failed, retrying")}),
                Tone::Critical};
    case ConnectionState::Ended:
        return {joinWithDots({name, Text::tr("not live")}), Tone::Neutral};
    case ConnectionState::Live:
        break;
    }
    if (!now) {
        return {name, Tone::Neutral};
    }
    if (!source.lastData) {
        return {joinWithDots({name, Text::tr("no data yet")}), Tone::Unknown};
    }
    const Milliseconds age = std::max(*now - *source.lastData, Milliseconds::zero());
    return {joinWithDots({name, Text::tr("%1 old").arg(formatDuration(age))}),
            age > source.overdueAfter ? Tone::Warning : Tone::Good};
}

void addLookBackNotices(std::vector<DashboardNotice> &notices, const Scene &scene)
{
    const LookBackProgress &lookBack = scene.observation->lookBack;
    if (lookBack.running) {
        const auto read = static_cast<double>(lookBack.bytesRead);
        const auto total = static_cast<double>(lookBack.bytesTotal);
        const QString text = total > 0 ? Text::tr("Reading history from the binlog: %1 of %2 MB.")
                                             .arg(formatMegabytes(read), formatMegabytes(total))
                                       : Text::tr("Reading history from the binlog.");
        notices.push_back(
            {text, Tone::Neutral, DashboardNotice::Action::CancelLookBack, std::min(read / std::max(total, 1.0), 1.0)});
        return;
    }
    const auto further =
        lookBack.hasOlderLog ? DashboardNotice::Action::LookFurtherBack : DashboardNotice::Action::None;
    if (scene.analysis.backlog.inherited) {
        notices.push_back({Text::tr("The backlog began before %1, so its cause is not in this history.")
                               .arg(formatClock(scene.analysis.backlog.since, scene.zone)),
                           Tone::Warning, further});
    }
    if (!lookBack.note.isEmpty() && lookBack.hasOlderLog) {
        notices.push_back({scene.quote(describe(lookBack.note)), Tone::Neutral, further});
    }
}

bool verdictQuotesSearch(const Scene &scene)
{
    const std::optional<SearchHealth> &search = scene.observation->search;
    return search && !search->problem.isEmpty() && scene.analysis.verdict.detail.contains(scene.quote(search->problem));
}

} // namespace

SourceCaption mysqlCaption(const Scene &scene)
{
    const MysqlHealth &health = scene.observation->mysql;
    const TimeRange seen = scene.observation->timeline.extent();
    const QString server =
        health.server.isEmpty() ? scene.observation->pipeline.mysql.host : scene.quote(health.server);
    const QString name = joinWithDots({("MySQL " + server).trimmed(), methodCaption(health.method)});
    const std::optional<PreciseTime> lastData = seen.isEmpty() ? std::nullopt : std::optional<PreciseTime>(seen.to);
    SourceCaption caption = sourceCaption(name, {health.state, health.loginRefused, lastData, Seconds(5)}, scene.now);
    if (caption.tone == Tone::Good && !health.problem.isEmpty()) {
        caption.tone = Tone::Warning;
    }
    caption.explanation = QStringList{caption.text, health.version, health.problem}.join(u'\n').trimmed();
    return caption;
}

SourceCaption searchCaption(const Scene &scene)
{
    const std::optional<SearchSettings> &settings = scene.observation->pipeline.search;
    if (!settings) {
        return {Text::tr("no search side"), Tone::Neutral,
                Text::tr("Add the search side to the pipeline to see delivered writes and freshness.")};
    }
    const SearchHealth health = scene.observation->search.value_or(SearchHealth());
    const bool isAlibaba = settings->kind == SearchKind::Alibaba;
    const ConnectionState state =
        scene.observation->mysql.state == ConnectionState::Ended ? ConnectionState::Ended : health.state;
    // Alibaba Cloud's calls are metered, so it is asked seldom.
    const Seconds overdueAfter(isAlibaba ? 600 : 10);
    SourceCaption caption = sourceCaption("OpenSearch " + (isAlibaba ? settings->app : settings->index),
                                          {state, health.loginRefused, health.lastReply, overdueAfter}, scene.now);
    QStringList lines{caption.text};
    if (health.documents) {
        lines << Text::tr("%1 documents").arg(formatExact(*health.documents));
    }
    caption.explanation = (lines << health.problem).join(u'\n').trimmed();
    return caption;
}

QString rangeCaption(const Scene &scene)
{
    const Analysis &analysis = scene.analysis;
    const QString range = scene.range.isEmpty() ? QString() : formatRange(scene.rangeOfFigures(), scene.zone);
    if (!analysis.hasData) {
        return joinWithDots({range, Text::tr("no data")});
    }
    const QString completeness = analysis.complete ? Text::tr("complete") : Text::tr("incomplete");
    return joinWithDots({range, methodCaption(analysis.method), labelOf(analysis.basis), completeness});
}

QString loadCaption(const Scene &scene)
{
    const MysqlHealth &health = scene.observation->mysql;
    if (health.state == ConnectionState::Ended || health.connections == 0) {
        return {};
    }
    const QString pattern = health.connections == 1 ? Text::tr("load on MySQL: %1 connection, %2 queries/s")
                                                    : Text::tr("load on MySQL: %1 connections, %2 queries/s");
    return pattern.arg(QString::number(health.connections), formatNumber(health.queriesPerSecond));
}

QString limitsCaption(const Scene &scene)
{
    const Limits &limits = scene.analysis.limits;
    const QString pattern =
        limits.enforced ? Text::tr("limits: combined %1, triggered %2, N %3, source %4, engine %5")
                        : Text::tr("limits, not enforced: combined %1, triggered %2, N %3, source %4, engine %5");
    return pattern.arg(formatAgainst(LimitKind::Combined, limits.combinedTps),
                       formatAgainst(LimitKind::Triggered, limits.triggeredTps),
                       formatAgainst(LimitKind::Fanout, limits.fanout),
                       formatAgainst(LimitKind::SourceBytes, limits.sourceBytesPerSecond),
                       formatAgainst(LimitKind::EngineBytes, limits.engineBytesPerSecond));
}

QString definitionWithEffect(const QString &definition, LimitKind limit)
{
    return definition + u'\n' + Text::tr("Over the limit: %1").arg(effectOf(limit));
}

QString labelOf(DashboardNotice::Action action)
{
    switch (action) {
    case DashboardNotice::Action::Dismiss:
        return Text::tr("Dismiss");
    case DashboardNotice::Action::CancelLookBack:
        return Text::tr("Cancel");
    case DashboardNotice::Action::LookFurtherBack:
        return Text::tr("Read further back");
    case DashboardNotice::Action::MysqlPassword:
    case DashboardNotice::Action::SearchPassword:
        return Text::tr("Enter password…");
    case DashboardNotice::Action::Doctor:
        return Text::tr("Check the set-up…");
    case DashboardNotice::Action::AllowPlainText:
        return Text::tr("Connect without TLS");
    case DashboardNotice::Action::None:
        break;
    }
    return {};
}

std::optional<DashboardNotice> remedyOf(const Scene &scene)
{
    using enum DashboardNotice::Action;
    const MysqlHealth &mysql = scene.observation->mysql;
    if (!scene.isPresent() || scene.analysis.verdict.diagnosis != Diagnosis::NoData) {
        return std::nullopt;
    }
    const DashboardNotice doctor{.text = Text::tr("Check the set-up. JoinWatch keeps trying, and recovers by itself."),
                                 .action = Doctor};
    if (mysql.state == ConnectionState::Failed) {
        if (mysql.loginRefused) {
            return DashboardNotice{.text = Text::tr("Enter the password for MySQL."), .action = MysqlPassword};
        }
        // Doing without TLS is for the user to weigh, so it is a notice with its warning.
        return mysql.needsPlainText ? std::nullopt : std::optional(doctor);
    }
    if (!verdictQuotesSearch(scene)) {
        return std::nullopt;
    }
    return scene.observation->search->loginRefused
               ? DashboardNotice{.text = Text::tr("Enter the password for search."), .action = SearchPassword}
               : doctor;
}

std::vector<DashboardNotice> noticesOf(const Scene &scene)
{
    using enum DashboardNotice::Action;
    const Observation &observation = *scene.observation;
    std::vector<DashboardNotice> notices;
    const bool hasRemedy = remedyOf(scene).has_value();
    if (observation.mysql.state == ConnectionState::Failed && !hasRemedy) {
        if (observation.mysql.loginRefused) {
            notices.push_back({Text::tr("MySQL refused the login."), Tone::Critical, MysqlPassword});
        } else if (observation.mysql.needsPlainText) {
            notices.push_back({plainTextWarning(), Tone::Warning, AllowPlainText});
        } else {
            notices.push_back({Text::tr("JoinWatch keeps trying, and recovers by itself."), Tone::Neutral, Doctor});
        }
    }
    addLookBackNotices(notices, scene);
    if (const auto &search = observation.search;
        search && !search->problem.isEmpty() && !(hasRemedy && verdictQuotesSearch(scene))) {
        notices.push_back(
            {scene.quote(search->problem), Tone::Warning, search->loginRefused ? SearchPassword : Doctor});
    }
    if (scene.isLatest() && !observation.openTransactions.empty()) {
        const auto largest = std::ranges::max(observation.openTransactions, {}, &OpenTransaction::rowsModified);
        notices.push_back({Text::tr("A transaction open since %1 has changed %2 rows and has not committed yet.")
                               .arg(formatClock(largest.started, scene.zone), formatExact(largest.rowsModified)),
                           Tone::Warning});
    }
    for (const QString &note : scene.analysis.notes + observation.mysql.advice) {
        const QString text = scene.quote(note);
        const bool isSaid =
            text == scene.analysis.verdict.detail || std::ranges::count(notices, text, &DashboardNotice::text) > 0;
        if (!isSaid) {
            const bool isStanding =
                note == describe(observation.lookBack.note) || observation.mysql.advice.contains(note);
            notices.push_back({text, Tone::Neutral, isStanding ? Dismiss : None});
        }
    }
    std::ranges::stable_partition(notices, &DashboardNotice::isPressing);
    std::ranges::stable_partition(notices, [](const DashboardNotice &notice) { return notice.tone == Tone::Critical; });
    return notices;
}

} // namespace joinwatch
