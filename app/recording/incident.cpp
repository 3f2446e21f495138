#include "app/recording/incident.h"

#include "app/recording/draft.h"
#include "app/recording/recording.h"
#include "app/recording/recording_writer.h"
#include "models/core/text.h"

#include <QRegularExpression>

#include <limits>

namespace joinwatch {
namespace {

std::vector<ChangeSample> changesWithin(const Timeline &timeline, TimeRange range)
{
    constexpr std::array fields{
        std::pair(Metric::Inserts, &TableCounts::inserts), std::pair(Metric::Updates, &TableCounts::updates),
        std::pair(Metric::Deletes, &TableCounts::deletes), std::pair(Metric::Triggered, &TableCounts::triggered),
        std::pair(Metric::Avoidable, &TableCounts::avoidable)};
    const std::vector<TableCounts> quiet(timeline.tableCount());

    std::vector<ChangeSample> changes;
    for (const qint64 bytes : timeline.values({Metric::BinlogBytes}, range)) {
        changes.push_back({range.from + Seconds(changes.size()), quiet, bytes});
    }
    for (int table = 0; table < timeline.tableCount(); ++table) {
        for (const auto &[metric, field] : fields) {
            const std::vector<qint64> counts = timeline.values({metric, table}, range);
            for (std::size_t second = 0; second < counts.size(); ++second) {
                changes[second].tables[table].*field = counts[second];
            }
        }
    }
    std::erase_if(changes,
                  [&](const ChangeSample &sample) { return sample.tables == quiet && sample.binlogBytes == 0; });
    return changes;
}

std::vector<DeliverySample> deliveriesWithin(const Timeline &timeline, TimeRange range)
{
    std::vector<DeliverySample> deliveries;
    for (Time time = range.from; time < range.to; time += Seconds(1)) {
        if (timeline.deliveryCoverage().at(time) != Quality::Gap) {
            deliveries.push_back({.range = {time, time + Seconds(1)},
                                  .delivered = timeline.at({Metric::Delivered}, time),
                                  .noOps = timeline.at({Metric::NoOps}, time)});
        }
    }
    return deliveries;
}

Update samplesWithin(const Timeline &timeline, TimeRange range)
{
    constexpr int all = std::numeric_limits<int>::max();
    Update samples{.changes = changesWithin(timeline, range),
                   .coverage = timeline.coverage().spans(range),
                   .deliveries = deliveriesWithin(timeline, range),
                   .delays = timeline.delays(Side::Primary, range),
                   .throttles = timeline.throttles(range),
                   .transactions = timeline.largestTransactions(range, all),
                   .events = timeline.events(range)};
    std::ranges::copy(timeline.delays(Side::Secondary, range), std::back_inserter(samples.delays));

    constexpr std::chrono::minutes minute{1};
    for (Time start = std::chrono::floor<std::chrono::minutes>(range.from); start < range.to; start += minute) {
        std::ranges::copy(timeline.hotKeys(overlap({start, start + minute}, range), all),
                          std::back_inserter(samples.keys));
    }
    return samples;
}

Update stateOf(const Observation &observation, TimeRange range)
{
    Update state{.mysql = observation.mysql, .search = observation.search, .lookBack = observation.lookBack};
    for (const std::optional<Census> &census : observation.censuses) {
        if (census) {
            state.censuses.push_back(*census);
        }
    }
    state.openTransactions = observation.openTransactions;
    std::erase_if(*state.openTransactions, [range](const OpenTransaction &open) { return open.started >= range.to; });
    return state;
}

/// Takes out what was said of a time before or after the range.
void dropOutsideNews(Update &state, const Observation &observation, TimeRange range)
{
    const TimeRange extent = observation.timeline.extent();
    if (range.from > extent.from) {
        state.lookBack.reset();
    }
    if (range.to < extent.to || observation.mysql.link == Link::Failed) {
        endWithoutProblems(state);
    }
}

void maskUserData(Update &update, KeyMask &mask)
{
    for (KeyLoad &load : update.keys) {
        load.key = mask(load.table, load.key);
    }
    for (Transaction &transaction : update.transactions) {
        transaction.statement = maskSql(transaction.statement);
    }
    if (update.openTransactions) {
        for (OpenTransaction &transaction : *update.openTransactions) {
            transaction.statement = maskSql(transaction.statement);
        }
    }
}

/// Matches the pipeline's user names, and the accounts and client addresses that MySQL's errors and GRANT advice quote.
QRegularExpression accountPatternOf(const Pipeline &pipeline)
{
    QStringList patterns{QStringLiteral(R"('[^']*'@'[^']*')"), QStringLiteral(R"(`(?:[^`]|``)*`@`[^`]*`)"),
                         QStringLiteral(R"((?<=Host '|User ')[^']+)"),
                         QStringLiteral(R"((?<=User )\S+(?= already has))")};
    const SearchSettings search = pipeline.search.value_or(SearchSettings());
    for (const QString &name : {pipeline.mysql.user, search.user, search.profile}) {
        if (!name.isEmpty()) {
            patterns.append(QStringLiteral(R"((?<!\w)%1(?!\w))").arg(QRegularExpression::escape(name)));
        }
    }
    return QRegularExpression(patterns.join(u'|'));
}

void maskAccounts(Update &update, const QRegularExpression &accounts)
{
    const auto mask = [&accounts](QString &message) {
        message.replace(accounts, QStringLiteral("?"));
    };
    for (Event &event : update.events) {
        mask(event.text);
    }
    for (Coverage &coverage : update.coverage) {
        mask(coverage.cause);
    }
    if (update.mysql) {
        mask(update.mysql->problem);
        std::ranges::for_each(update.mysql->advice, mask);
    }
    if (update.search) {
        mask(update.search->problem);
        mask(update.search->primaryNotMeasured);
        mask(update.search->secondaryNotMeasured);
    }
    if (update.lookBack) {
        mask(update.lookBack->note);
    }
}

Pipeline withoutLogins(Pipeline pipeline)
{
    pipeline.mysql = {.host = pipeline.mysql.host, .database = pipeline.mysql.database};
    if (auto &search = pipeline.search) {
        for (QString *setting : {&search->user, &search->passwordEnv, &search->tlsCa, &search->profile}) {
            setting->clear();
        }
    }
    return pipeline;
}

} // namespace

void retell(const Observation &observation, TimeRange range, const std::function<void(Update)> &onUpdate)
{
    constexpr std::chrono::hours hour{1};
    for (Time start = std::chrono::floor<std::chrono::hours>(range.from); start < range.to; start += hour) {
        onUpdate(samplesWithin(observation.timeline, overlap({start, start + hour}, range)));
    }
    onUpdate(stateOf(observation, range));
}

void saveIncident(const Observation &observation, TimeRange range, const QString &path, Masking masking)
{
    const TimeRange seen = observation.timeline.coverage().seenWithin(overlap(range, observation.timeline.extent()));
    if (seen.isEmpty()) {
        throw Error(Text::tr("Nothing was seen in this time range, so there is nothing to save."));
    }
    const WriteLock lock(path);
    writeThroughDraft(path, [&](const QString &draftPath) {
        RecordingWriter writer(draftPath, RecordingKind::Incident, withoutLogins(observation.pipeline));
        KeyMask mask;
        const QRegularExpression accounts = accountPatternOf(observation.pipeline);
        retell(observation, seen, [&](Update update) {
            dropOutsideNews(update, observation, seen);
            if (masking == Masking::Masked) {
                maskUserData(update, mask);
                maskAccounts(update, accounts);
            }
            writer.store(update);
        });
    });
}

} // namespace joinwatch
