#include "app/watch/counter_watch.h"

#include "models/causes/server_cause.h"
#include "models/core/text.h"

#include <cmath>

namespace joinwatch {
namespace {

constexpr Milliseconds longestNap{100};
/// Over a longer time between polls, a mean would hide too much.
constexpr Seconds longestSpread{10};

/// The share of one second when a count is spread evenly over several.
qint64 shareOf(qint64 count, qint64 second, qint64 seconds)
{
    return count * (second + 1) / seconds - count * second / seconds;
}

} // namespace

QString counterObstacle(Connection &connection, const ServerSettings &settings)
{
    if (!settings.hasPerformanceSchema) {
        return Text::tr("There are no row counters to estimate from, since performance_schema is off.");
    }
    try {
        const QByteArray isOn =
            connection.value("SELECT (SELECT ENABLED FROM performance_schema.setup_instruments WHERE NAME "
                             "= 'wait/io/table/sql/handler')"
                             " = 'YES' AND (SELECT ENABLED FROM performance_schema.setup_consumers"
                             " WHERE NAME = 'global_instrumentation') = 'YES'");
        if (isOn != "1") {
            return Text::tr("The row counters are off. Enable the instrument wait/io/table/sql/handler and the "
                            "consumer global_instrumentation in performance_schema.");
        }
    } catch (const MysqlError &error) {
        if (!error.isPermissionDenied()) {
            throw;
        }
        return Text::tr("To estimate from row counters, run: %1")
            .arg(grantStatement(connection, "SELECT", "performance_schema.*"));
    }
    return {};
}

CounterWatch::CounterWatch(Roster &roster, HealthBoard &health, const Watch &watch, const QString &reason)
    : m_roster(roster)
    , m_server(roster.server())
    , m_health(health)
    , m_end(watch.liveFor == Seconds::zero() ? secondOf(m_server.now()) : endOfWatch(watch, m_server.now()))
    , m_cause(ServerCause::RowCounters, {reason})
    , m_lastPoll(secondOf(m_server.now()))
{
    if (m_end && *m_end <= m_lastPoll) {
        throw Error(
            Text::tr("Row counters have no history, so there is nothing to report without --for. %1").arg(reason));
    }
    for (Cohort &cohort : roster.cohorts()) {
        add(cohort);
    }
}

void CounterWatch::add(Cohort &cohort)
{
    for (WatchedPipeline &pipeline : cohort.subscribers) {
        m_parts.push_back(
            {.pipeline = &pipeline, .unreportedDocuments = std::vector<double>(pipeline.pipeline().tables().size())});
    }
    cohort.subscribers.publish({.lookBack = LookBackProgress{.isOff = true}});
}

void CounterWatch::followRoster()
{
    m_roster.gather();
    if (m_roster.hasAnyToAdmit()) {
        for (Cohort *cohort : m_roster.admit()) {
            add(*cohort);
        }
    }
    std::erase_if(m_parts, [](const Part &part) { return part.pipeline->isClosed(); });
}

CounterWatch::Counters CounterWatch::readCounters(Connection &connection, const Part &part)
{
    const std::shared_ptr<const JoinPlan> plan = part.pipeline->plan();
    QByteArrayList conditions;
    for (int role = 0; role < std::ssize(plan->roles); ++role) {
        conditions.append(patternCondition(plan->pipeline.patternOf(role), "OBJECT_SCHEMA", "OBJECT_NAME"));
    }
    Counters counters;
    for (const QByteArrayList &row :
         connection.rows("SELECT OBJECT_SCHEMA, OBJECT_NAME, COUNT_INSERT, COUNT_UPDATE, COUNT_DELETE"
                         " FROM performance_schema.table_io_waits_summary_by_table WHERE "
                         + conditions.join(" OR "))) {
        const std::vector<int> roles = plan->rolesOf(QString::fromUtf8(row[0]), QString::fromUtf8(row[1]));
        if (!roles.empty()) {
            counters[{row[0], row[1]}] = {plan->pipeline.tableOf(roles.front()),
                                          {row[2].toLongLong(), row[3].toLongLong(), row[4].toLongLong()}};
        }
    }
    return counters;
}

void CounterWatch::report(Part &part, const Counters &counters, TimeRange range) const
{
    const Pipeline &pipeline = part.pipeline->pipeline();
    std::vector<TableCounts> counts(part.unreportedDocuments.size());
    for (const auto &[name, counter] : counters) {
        const TableCounts &now = counter.rows;
        TableCounts before = part.last->contains(name) ? part.last->at(name).rows : TableCounts();
        if (now.inserts < before.inserts || now.updates < before.updates || now.deletes < before.deletes) {
            before = {}; // A copying ALTER TABLE, or a TRUNCATE of the summary, has reset them.
        }
        counts[counter.table] +=
            {now.inserts - before.inserts, now.updates - before.updates, now.deletes - before.deletes};
    }
    for (int role = 1; role < std::ssize(pipeline.roles); ++role) {
        const int table = pipeline.tableOf(role);
        part.unreportedDocuments[table] += static_cast<double>(counts[table].rows())
                                           * part.pipeline->statistics().of(part.pipeline->plan(), role)->meanFanout;
        const qint64 documents = std::llround(part.unreportedDocuments[table]);
        counts[table].triggered += documents;
        part.unreportedDocuments[table] -= static_cast<double>(documents);
    }

    Update update{.coverage = {{range, Quality::Estimated, m_cause}}};
    const qint64 seconds = range.length().count();
    for (qint64 second = 0; second < seconds; ++second) {
        ChangeSample &sample = update.changes.emplace_back(ChangeSample{.time = range.from + Seconds(second)});
        for (const TableCounts &total : counts) {
            sample.tables.push_back({shareOf(total.inserts, second, seconds), shareOf(total.updates, second, seconds),
                                     shareOf(total.deletes, second, seconds),
                                     shareOf(total.triggered, second, seconds)});
        }
    }
    part.pipeline->publish(std::move(update));
}

void CounterWatch::run(const std::atomic<bool> &finishNow)
{
    // Across a lost connection the counters may have been reset and have grown again, so start afresh.
    std::optional<Time> polled;
    while (!finishNow && polled.value_or(Time()) < m_end.value_or(Time::max())) {
        followRoster();
        m_health.tick();
        if (secondOf(m_server.now()) > polled) {
            std::vector<Counters> counters;
            m_server.foreground().use([&](Connection &connection) {
                m_server.synchroniseClock(connection);
                for (const Part &part : m_parts) {
                    counters.push_back(readCounters(connection, part));
                }
            });
            const TimeRange range{m_lastPoll, std::max(m_lastPoll, secondOf(m_server.now()))};
            if (polled && range.isEmpty()) {
                continue;
            }
            for (size_t index = 0; index < m_parts.size(); ++index) {
                Part &part = m_parts[index];
                if (polled && part.last && range.length() <= longestSpread) {
                    report(part, counters[index], range);
                } else if (!range.isEmpty() && part.last) {
                    part.pipeline->publish({.coverage = {{range, Quality::Gap, {ServerCause::RowCountersUnread}}}});
                }
                part.last = std::move(counters[index]);
            }
            polled = m_lastPoll = range.to;
        }
        const Milliseconds untilNextSecond = m_lastPoll + Seconds(1) - m_server.now();
        if (!m_server.sleep(std::clamp(untilNextSecond, Milliseconds(1), longestNap))) {
            return;
        }
    }
}

void CounterWatch::abandon(const Cause &cause)
{
    const Time end = std::max(std::chrono::ceil<Seconds>(m_server.now()), m_lastPoll);
    m_roster.publish({.coverage = {{{m_lastPoll, end}, Quality::Gap, cause}}});
}

} // namespace joinwatch
