#include "tests/support/synthetic_incident.h"

#include <cmath>
#include <random>

namespace joinwatch::test {

SyntheticIncident::SyntheticIncident(const QStringList &tables)
    : pipeline{.name = "shop search",
               .mysql = {.host = "db-prod-1", .database = "shop"},
               .search = SearchSettings{.kind = SearchKind::Alibaba, .region = "cn-hangzhou", .app = "items"}}
{
    for (int index = 0; index < tables.size(); ++index) {
        const int parent = index >= 7 ? index - 3 : 0;
        pipeline.roles.push_back({.table = tables[index],
                                  .columns = {"name"},
                                  .parent = index == 0 ? -1 : parent,
                                  .foreignKey = {"ref_id"}});
    }
}

Update SyntheticIncident::calm(TimeRange range) const
{
    Update update;
    std::minstd_rand random(range.from.time_since_epoch().count());
    const auto noise = [&](int span) {
        return static_cast<qint64>(random() % span);
    };
    for (Time time = range.from; time < range.to; time += Seconds(1)) {
        const double wave = std::sin(static_cast<double>(time.time_since_epoch().count()) / 200);
        ChangeSample sample{time, std::vector<TableCounts>(pipeline.roles.size()), 280'000 + noise(40'000)};
        sample.tables[0] = {.inserts = 20, .updates = 350 + std::lround(30 * wave) + noise(60)};
        sample.tables[1] = {.updates = 31, .triggered = 170 + noise(60), .avoidable = 24};
        for (size_t table = 3; table < sample.tables.size(); ++table) {
            sample.tables[table] = {.updates = 1 + noise(12), .triggered = noise(90) / static_cast<qint64>(table - 2)};
        }
        update.changes.push_back(sample);
    }
    update.coverage = {{range}};
    update.mysql = MysqlHealth{.state = ConnectionState::Live,
                               .server = "db-prod-1",
                               .version = "MySQL 8.4.2",
                               .method = Method::Binlog,
                               .connections = 2,
                               .queriesPerSecond = 1.1};
    update.search = SearchHealth{
        .state = ConnectionState::Live, .lastReply = range.to, .documents = 1'000'000, .bytes = 900'000'000};
    return update;
}

Update SyntheticIncident::bulkUpdate(Time time) const
{
    Update update;
    ChangeSample sample{time, std::vector<TableCounts>(pipeline.roles.size()), 900'000};
    sample.tables[2] = {.updates = 6'000, .triggered = 2'700'000, .avoidable = 2'700'000};
    update.changes = {sample};
    update.keys = {{time, 2, secretKey, 1, 91'000}, {time, 2, "4711", 1, 38'500}, {time, 1, "88", 12, 9'600}};
    update.transactions = {{.time = time,
                            .gtid = "3e11fa47-71ca-11e1-9e33-c80aa9429562:90211",
                            .position = "binlog.000012:4711",
                            .thread = 5120,
                            .statement = QStringLiteral("UPDATE brands SET owner = '%1'").arg(secretLiteral),
                            .parts = {{2, 6'000, 2'700'000}}}};
    return update;
}

Update SyntheticIncident::history(Seconds length) const
{
    Update update = calm({end - length, end});
    const Update bulk = bulkUpdate(burst);
    update.changes.push_back(bulk.changes.front());
    update.keys = bulk.keys;
    update.transactions = bulk.transactions;
    update.events = {{burst - Seconds(300), EventKind::SchemaChange, pipeline.roles[2].table + " was altered."}};

    for (Time time = end - length; time < end; time += Seconds(1)) {
        const Seconds behind = std::max(time - burst, Seconds(1));
        update.deliveries.push_back({{time, time + Seconds(1)}, time < burst ? 600 : 1'400});
        // As from the probe, a calm reading stands for five seconds.
        const Seconds period(time < burst ? 5 : 1);
        for (int role = 0; role < std::ssize(pipeline.roles) && time.time_since_epoch() % period == Seconds(); ++role) {
            const Milliseconds age = role == 0 ? Milliseconds(1200) : behind;
            update.readings.push_back({time, role, period, {3, age + Seconds(1)}, {3, age}, {}, age});
        }
    }
    for (int role = 1; role < std::ssize(pipeline.roles); ++role) {
        Census census{role, true, 1, 1'000'000, 125'000 * role};
        census.frequencies = {{1, 18'000}, {5, 60'000}, {8, 46'000}};
        if (role == 2) {
            census.secondaryRows = 2'222;
            census.frequencies = {{1, 12}, {4, 90}, {9, 140}, {60, 1'100}, {450, 810}, {4'000, 9}, {91'000, 1}};
        }
        update.censuses.push_back(census);
    }
    return update;
}

Observation SyntheticIncident::observation(Seconds length) const
{
    Observation observation(pipeline);
    observation.apply(history(length));
    return observation;
}

QStringList manyLongNames()
{
    return {"商品主表_华东一区_按月分片_*",
            "卖家基础信息与信用评级明细表",
            "品牌授权及商标注册信息历史表",
            "商品类目属性多级映射关系表",
            "仓库库存实时快照_含在途数量",
            "promotion_campaign_eligibility_rules",
            "物流承运商时效与运费模板表",
            "仓库所在行政区划代码表",
            "促销活动预算审批流水表",
            "承运商资质",
            "regions"};
}

} // namespace joinwatch::test
