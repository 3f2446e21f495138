#include "tests/support/scenario.h"

namespace joinwatch::test {

Pipeline Scenario::shop()
{
    return {.name = "shop search",
            .mysql = {.database = "shop"},
            .roles = {{.table = "items"},
                      {.table = "sellers", .parent = 0, .foreignKey = {"seller_id"}},
                      {.table = "brands", .columns = {"name"}, .parent = 0, .foreignKey = {"brand_id"}}}};
}

Scenario::Scenario(const Pipeline &pipeline)
    : observation(pipeline)
{
    observation.mysql = {.state = ConnectionState::Live, .version = "MySQL 8.4.2", .method = Method::Binlog};
}

void Scenario::run(Seconds length, const Traffic &traffic)
{
    const TimeRange range{now, now + length};
    Update update{.coverage = {{range, traffic.quality, traffic.cause}}};
    for (; now < range.to; now += Seconds(1)) {
        const TableCounts ofSellers{.updates = traffic.triggered / 8, .triggered = traffic.triggered};
        update.changes.push_back({now, {{.updates = traffic.primary}, ofSellers}, traffic.binlogBytes});
        for (const int role : {items, sellers, brands}) {
            if (const std::optional<double> delay = role == items ? traffic.primaryDelay : traffic.secondaryDelay) {
                const auto age = std::chrono::round<Milliseconds>(FractionalSeconds(*delay));
                update.readings.push_back({.time = now + Seconds(1),
                                           .role = role,
                                           .arrived = {3, age + Seconds(1)},
                                           .waiting = {3, age},
                                           .delay = age});
            }
        }
    }
    if (traffic.delivered) {
        update.deliveries.push_back({range, *traffic.delivered * length.count()});
    }
    observation.apply(update);
}

void Scenario::commit(int table, qint64 rows, qint64 triggered, const QString &statement)
{
    ChangeSample sample{now, std::vector<TableCounts>(table + 1)};
    sample.tables[table] = {.updates = rows, .triggered = triggered};
    const Transaction transaction{.time = now,
                                  .position = QStringLiteral("binlog.000001:%1").arg((now - start).count()),
                                  .statement = statement,
                                  .parts = {{table, rows, triggered + (table == items ? rows : 0)}}};
    observation.apply({.changes = {sample}, .transactions = {transaction}});
    m_queue.push_back({now, table, transaction.parts.front().documents});
}

void Scenario::sync(Seconds length, const Traffic &traffic, qint64 speed, bool isWatched)
{
    for (const Time end = now + length; now < end;) {
        m_queue.push_back({now, items, traffic.primary});
        m_queue.push_back({now, sellers, traffic.triggered});
        qint64 written = 0;
        for (; !m_queue.empty() && written + m_queue.front().documents <= speed; m_queue.pop_front()) {
            written += m_queue.front().documents;
        }
        if (!m_queue.empty()) {
            m_queue.front().documents -= speed - written;
            written = speed;
        }
        Traffic seen = traffic;
        seen.delivered = isWatched ? std::optional(written) : std::nullopt;
        run(Seconds(1), seen);
        for (int role = items; isWatched && role <= brands; ++role) {
            const auto oldest = std::ranges::find_if(
                m_queue, [role](const Work &work) { return work.table == role && work.documents > 0; });
            const Seconds front = now - (m_queue.empty() ? now : m_queue.front().asked);
            JoinReading reading{.time = now, .role = role, .arrived = {3, front + Seconds(1)}, .compared = 100};
            if (oldest == m_queue.end()) {
                reading.delay = m_queue.empty() ? std::optional(Seconds(1)) : std::nullopt;
            } else {
                reading.waiting = {3, now - oldest->asked};
            }
            observation.apply({.readings = {reading}});
        }
    }
}

qint64 Scenario::queued() const
{
    qint64 documents = 0;
    for (const Work &work : m_queue) {
        documents += work.documents;
    }
    return documents;
}

Pipeline Scenario::selfHostedShop()
{
    Pipeline pipeline = shop();
    pipeline.search = SearchSettings{.url = "http://localhost:9200", .index = "items"};
    pipeline.limits.enforced = false;
    return pipeline;
}

Scenario Scenario::brandsJob(const Pipeline &pipeline)
{
    const Traffic steady{.primary = 400, .triggered = 200};
    Scenario scenario(pipeline);
    scenario.run(std::chrono::minutes(40), steady);
    scenario.commit(brands, 6000, 2'700'000, "UPDATE brands SET name = 'Secret Label' WHERE id <= 6000");
    scenario.run(std::chrono::minutes(20), steady);
    return scenario;
}

} // namespace joinwatch::test
