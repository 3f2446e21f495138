#include "models/timeline/observation.h"

namespace joinwatch {

Observation::Observation(Pipeline watched)
    : pipeline(std::move(watched))
    , timeline(static_cast<int>(pipeline.tables().size()))
    , censuses(pipeline.roles.size())
{}

void Observation::apply(const Update &update)
{
    timeline.apply(update);
    for (const Census &census : update.censuses) {
        if (census.role >= 0 && census.role < std::ssize(censuses)) {
            censuses[census.role] = census;
        }
    }
    if (update.mysql) {
        // A source that lost its server no longer names a method, but what it counted was counted with one.
        const Method earlier = mysql.method;
        mysql = *update.mysql;
        if (mysql.method == Method::Auto) {
            mysql.method = earlier;
        }
    }
    if (update.search) {
        search = update.search;
    }
    if (update.lookBack) {
        lookBack = *update.lookBack;
    }
    if (update.openTransactions) {
        openTransactions = *update.openTransactions;
    }
}

} // namespace joinwatch
