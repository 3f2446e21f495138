#pragma once

#include "app/binlog/transaction_reader.h"

namespace joinwatch::test {

/// The tables of seed.sql. It leaves out the last column of sellers, as RDS hides the row id that it adds.
inline std::shared_ptr<const JoinPlan> samplePlan()
{
    using enum ColumnKind;
    const auto column = [](const char *name, ColumnKind kind) {
        return ColumnSchema{.name = name, .kind = kind, .isUnsigned = true, .charset = "utf8mb4", .labels = {"a", "b"}};
    };
    const TableSchema items{.database = "shop",
                            .name = "items",
                            .columns = {column("id", Integer), column("seller_id", Integer), column("kind", Text),
                                        column("price", Decimal), column("weight", Float), column("made", DateTime),
                                        column("seen", DateTime), column("changed", Timestamp),
                                        column("takes", TimeOfDay), column("size", Enum), column("flags", Set),
                                        column("bits", Integer), column("code", Binary), column("tags", Other)}};
    const TableSchema sellers{.database = "shop",
                              .name = "sellers",
                              .columns = {column("id", Integer), column("name", Text), column("story", Text)}};
    const std::vector<PlannedCondition> filter{
        {.condition = {"kind", Comparison::NotEqual, "draft"}, .constant = "draft"},
        {.condition = {"price", Comparison::Less, "100"}, .constant = "100"},
        {.condition = {"seen", Comparison::Greater, "2000-01-01"}, .constant = "2000-01-01 00:00:00.000000"}};

    auto plan = std::make_shared<JoinPlan>();
    plan->pipeline.mysql.database = "shop";
    plan->pipeline.roles = {{.table = "items"}, {.table = "sellers", .parent = 0, .foreignKey = {"seller_id"}}};
    plan->roles = {{.tables = {items}, .key = {"id"}, .filter = filter}, {.tables = {sellers}, .key = {"id"}}};
    return plan;
}

/// Reads the bytes of a binlog file. Stops at damage that a file reader would stop at.
inline Batch readSampleLog(Bytes log)
{
    static const std::shared_ptr<const JoinPlan> plan = samplePlan();
    TransactionReader reader({.planAfter = [](PreciseTime) { return plan; },
                              .compareOnServer = [](const Value &, const PlannedCondition &) { return false; },
                              .now = [] { return PreciseTime(Seconds(std::numeric_limits<quint32>::max())); },
                              .samplesRows = true});
    EventChecker checker;
    const QString name = "sample.000001";
    try {
        for (ByteReader rest(log.substr(std::min<size_t>(firstEventOffset, log.size()))); !rest.atEnd();) {
            const quint64 offset = log.size() - rest.rest().size();
            const Bytes header = ByteReader(rest).take(LogEvent::headerSize);
            // A copy of exactly the event's size lets AddressSanitizer see a read past its end.
            const Bytes whole = rest.take(LogEvent::sizeFromHeader(header));
            const std::vector<char> copy(whole.begin(), whole.end());
            LogEvent event{.start = {1, offset}};
            checker.check(Bytes(copy.data(), copy.size()), event);
            reader.consume(event, name);
        }
    } catch (const DamagedLog &) {
        return reader.takeBatch();
    }
    return reader.takeBatch();
}

} // namespace joinwatch::test
