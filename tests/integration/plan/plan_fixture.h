#pragma once

#include "app/plan/pricing.h"
#include "app/plan/script.h"
#include "models/pipeline/pipeline_file.h"
#include "tests/integration/counting/counting_fixture.h"
#include "tests/support/lab_login.h"
#include "tests/support/mysql_client.h"
#include "tests/support/scenario.h"

namespace joinwatch::test {

/// `tables` holds the [primary] and [[secondary]] sections.
inline std::shared_ptr<const Price> priceOn(const lab::MysqlServer &server, const QString &tables,
                                            const QString &statement, const QString &database = "shop")
{
    const QString toml =
        QString("[mysql]\nhost = '127.0.0.1'\nuser = 'monitor'\ndatabase = '%1'\n").arg(database) + tables;
    return std::make_shared<const Price>(priceStatement(
        labLogin(server.port()), parsePipeline(toml.toUtf8(), {.fileName = "shop.toml"}), VettedStatement(statement)));
}

/// In chunks of a few rows, and with no pauses to wait out.
inline QByteArray hastyScriptOf(const std::shared_ptr<const Price> &price)
{
    Pipeline slow = Scenario::shop();
    slow.limits = {.combinedTps = 3, .triggeredTps = 12, .sourceBytesPerSecond = 100};
    Scenario idle(slow);
    idle.run(Seconds(10), {});
    ChangePlan plan = planChange(price, idle.analysis());
    for (Chunk &chunk : plan.paced ? std::span(plan.paced->chunks) : std::span<Chunk>()) {
        chunk.after = {};
    }
    return scriptOf(plan);
}

} // namespace joinwatch::test
