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
    observation.mysql = {.link = Link::Live, .version = "MySQL 8.4.2", .method = Method::Binlog};
}

void Scenario::run(Seconds length, const Traffic &traffic)
{
    const TimeRange range{now, now + length};
    Update update{.coverage = {{range, traffic.quality, traffic.cause}}};
    for (; now < range.to; now += Seconds(1)) {
        const TableCounts ofSellers{.updates = traffic.triggered / 8, .triggered = traffic.triggered};
        update.changes.push_back({now, {{.updates = traffic.primary}, ofSellers}, traffic.binlogBytes});
        if (traffic.primaryDelay) {
            update.delays.push_back({now, Side::Primary, FractionalSeconds(*traffic.primaryDelay)});
        }
        if (traffic.secondaryDelay) {
            update.delays.push_back({now, Side::Secondary, FractionalSeconds(*traffic.secondaryDelay)});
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
